import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecar.events import RetryWait
from sidecar.review.item import short_hash
from sidecar.review.retries import HORIZON, Retries
from sidecar.service.shared.progress import Progress
from tests.support.review import NOW, Office, verdict


def ask(retries, attempt=1, name=None, time=NOW):
    asked = verdict(name or f"v{attempt}", event_id="e", attempt=attempt, action="retry", time=time)
    wait = RetryWait(verdict=asked, event=None, due=datetime.fromtimestamp(time + 60, UTC))
    retries.asked(wait, wait.to_bytes(), None, time)


def answer(retries, attempt=2, time=NOW):
    retries.answered(verdict("answer", event_id="e", attempt=attempt, time=time), time)


def clock():
    office = Office()
    return office, Retries(office.settings, office.changelog)


def due(retries, at):
    return [unanswered.wait.verdict.id for unanswered in retries.unanswered(at, 10)]


def test_a_wait_times_out_once_even_if_it_is_delivered_again():
    _, retries = clock()
    ask(retries)
    assert (due(retries, NOW + 59), due(retries, NOW + 60)) == ([], ["v1"])
    assert retries.end(retries.unanswered(NOW + 60, 1)[0].name, NOW + 60)
    ask(retries)
    assert due(retries, NOW + 61) == []


def test_an_answer_that_is_read_before_its_wait_still_counts():
    office, retries = clock()
    answer(retries)
    ask(retries)
    assert due(retries, NOW + 60) == []
    assert due(retries, NOW + HORIZON) == []
    office.commit()
    assert not office.state


def test_the_second_attempts_verdict_does_not_end_its_own_wait():
    _, retries = clock()
    ask(retries, 2)
    ask(retries, 1)
    answer(retries)
    assert due(retries, NOW + 60) == ["v2"]


def test_an_event_id_that_is_used_again_gets_a_clock_each_time():
    _, retries = clock()
    ask(retries, name="answered")
    ask(retries, name="second", time=NOW + 2)
    answer(retries, time=NOW + 1)
    ask(retries, name="third", time=NOW + 3)
    assert due(retries, NOW + 99) == ["second", "third"]


def test_progress_advances_while_the_ends_keep_moving():
    progress, times = Progress(), []
    for second in range(1, 7):
        progress.update({"p": 10 * (second - 2)}, {"p": 10 * second}, second)
        times.append(progress.time)
    assert times == [0, 0, 1, 1, 3, 3]


def ask_in(retries, conversation, name=None, time=NOW):
    asked = verdict(
        name or conversation, event_id="turn-1", conversation=conversation, action="retry", time=time
    )
    wait = RetryWait(verdict=asked, event=None, due=datetime.fromtimestamp(time + 60, UTC))
    retries.asked(wait, wait.to_bytes(), None, time)
    return wait


def answer_in(retries, conversation):
    retries.answered(verdict("a", event_id="turn-1", conversation=conversation, attempt=2, time=NOW + 9), NOW)


@given(
    st.permutations([(step, name) for step, names in ((ask_in, "abcd"), (answer_in, "bd")) for name in names])
)
def test_in_any_order_an_answer_ends_only_its_own_conversations_wait(steps):
    _, retries = clock()
    for step, conversation in steps:
        step(retries, conversation)
    assert sorted(due(retries, NOW + 99)) == ["a", "c"]


@pytest.mark.parametrize(("asked", "answered"), [(None, None), ("c", None), (None, "c"), ("c", "c")])
def test_one_answer_ends_one_of_the_requests_that_it_may_be_for(asked, answered):
    _, retries = clock()
    ask_in(retries, asked, "older")
    ask_in(retries, asked, "newer", NOW + 1)
    answer_in(retries, answered)
    ask_in(retries, asked, "read late", NOW + 2)
    assert due(retries, NOW + 99) == ["older", "read late"]


def test_waits_stored_without_their_conversation_in_the_name_are_told_apart():
    office, retries = clock()
    for conversation in "ab":
        wait = ask_in(clock()[1], conversation)
        name = f"{short_hash(None, 'support', 'turn-1')}/{conversation}"
        mark = {"schema_version": 1, "attempt": {"number": 1, "time": NOW}, "expires": NOW + 60}
        office.changelog.put("wait", name, wait.to_bytes())
        office.changelog.put("retry", name, json.dumps(mark).encode())
    ask_in(retries, "b")
    answer_in(retries, "a")
    assert due(retries, NOW + 99) == ["b"]
