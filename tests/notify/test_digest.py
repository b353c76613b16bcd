from hypothesis import given
from hypothesis import strategies as st

from sidecar.notify.digest import MAX_NOTICES, Notice, Outbox

START = 1_800_000_000


def notice(agent, now):
    return Notice(type="escalated", about={"agent": str(agent), "queue": "q"}, first=now, last=now)


def sent(arrivals, seconds, outbox=None):
    """The second and the count of each message, with a receiver that takes each at once."""
    outbox, messages = outbox or Outbox(), []
    for second in range(seconds):
        for _ in range(arrivals(second)):
            outbox.add("escalation", notice("a", START + second), START + second, 60)
        if outbox.seal(START + second, 60):
            messages.append((second, outbox.sealed.count))
            outbox.delivered(START + second)
    return messages


def test_ten_thousand_in_a_minute_make_two_messages():
    assert sent(lambda second: 200 if second < 50 else 0, 600) == [(2, 600), (62, 9400)]


def test_a_lasting_flood_slows_to_a_message_in_sixteen_minutes_and_calm_resets_that():
    times = [second for second, _ in sent(lambda second: second < 2800 or second in (9000, 9010), 9200)]
    assert times == [2, 62, 182, 422, 902, 1862, 2822, 9002, 9062]


@given(st.lists(st.one_of(st.sampled_from(["seal", "deliver", "restart"]), st.integers(1, 70)), max_size=20))
def test_all_is_told_once_whatever_the_outages_and_restarts_and_a_sealed_digest_never_changes(steps):
    outbox, now, added, told, sealed = Outbox(), START, 0, 0, None
    for step in [*steps, "deliver", "seal", "deliver"]:
        now += 1000
        if step == "seal" and outbox.seal(now, 60):
            sealed = outbox.sealed.to_bytes()
        elif step == "deliver" and outbox.sealed:
            assert outbox.sealed.to_bytes() == sealed
            assert len(outbox.sealed.notices) <= MAX_NOTICES
            told += outbox.sealed.count
            outbox.delivered(now)
        elif step == "restart":
            outbox = Outbox.model_validate_json(outbox.to_bytes())
        elif isinstance(step, int):
            added += step
            for agent in range(step):
                outbox.add("escalation", notice(agent, now), now, 60)
    assert told == added
