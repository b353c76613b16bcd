from sidecar.conversations.settings import ConversationSettings
from sidecar.events.verdict import TurnRef
from sidecar.service.conversations.marks import TurnMark
from sidecar.service.conversations.store import Caps, Store


def store(open=10, closed=10, **limits):
    return Store(ConversationSettings(**limits), {"runs": 600}, Caps(open, closed))


def mark(name, number, tenant=None, **fields):
    turn = TurnRef(event_id=f"{name}-{number}", time=number, **fields)
    return TurnMark(group="g", chain="runs", tenant=tenant, agent="a", conversation=name, turn=turn)


def test_each_new_turn_puts_the_end_off_and_a_repeat_does_not():
    it = store()
    for number, now in ((1, 0), (2, 100), (1, 500)):
        it.add(mark("c", number), now)
    assert it.take_due("runs", 699) is None
    assert it.take_due("runs", 700).coverage.closed_by == "idle"
    assert it.take_due("runs", 700) is None


def test_tenants_that_share_an_id_do_not_share_a_conversation():
    it = store()
    it.add(mark("c", 1, "ours"), 0)
    it.add(mark("c", 2, "theirs"), 0)
    assert it.counts["open"] == 2


def test_one_that_goes_on_after_its_end_waits_again():
    it = store()
    it.add(mark("c", 1, end=True), 0)
    taken = it.take_due("runs", 1)
    it.add(mark("c", 2), 2)
    it.settle(taken, "first")
    assert it.take_due("runs", 601) is None
    again = it.take_due("runs", 602)
    assert (again.standing, len(again.roster.turns)) == ("first", 2)


def test_past_the_cap_the_quietest_closes_early_and_says_so():
    it = store(open=2)
    for now, name in enumerate("abc"):
        it.add(mark(name, 1), now)
    taken = it.take_due("runs", 0)
    assert taken.conversation == "a"
    assert "closed early" in taken.coverage.caveat()
    assert it.take_due("runs", 10) is None


def test_a_long_conversation_keeps_its_latest_turns_that_fit():
    it = store(max_bytes=250)
    for number in (4, 1, 2, 3):
        it.add(mark("c", number, size=100), 0)
    coverage = it.take_due("runs", 600).coverage
    assert ([turn.event_id for turn in coverage.turns], coverage.left_out) == (["c-3", "c-4"], 2)


def test_its_changes_restore_it_less_what_it_has_forgotten():
    it, copy = store(closed=1), store()
    for now, name in enumerate("abc"):
        it.add(mark(name, 1), now)
    for _ in range(2):
        it.settle(it.take_due("runs", 700), "verdict")
    changes = list(it.changes())
    it.forget(before=0)
    for key, value in [*changes, *it.changes()]:
        copy.restore(key, value)
    assert copy.counts == it.counts == {"open": 1, "evicted": 0, "closed": 1}
    assert copy.take_due("runs", 700).conversation == "c"
