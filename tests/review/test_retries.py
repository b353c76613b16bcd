from datetime import UTC, datetime

from sidecar.events import RetryWait
from sidecar.review.progress import Progress
from sidecar.review.retries import HORIZON, Retries
from tests.support.review import NOW, Office, verdict

EVENT = None, "support", "e"


def ask(retries, attempt=1):
    asked = verdict(f"v{attempt}", event_id="e", attempt=attempt, action="retry")
    wait = RetryWait(verdict=asked, event=None, due=datetime.fromtimestamp(NOW + 60, UTC))
    retries.asked(wait, wait.to_bytes(), None)


def clock():
    office = Office()
    return office, Retries(office.settings, office.journal)


def due(retries, at):
    return [unanswered.wait.verdict.id for unanswered in retries.unanswered(at, 10)]


def test_a_wait_times_out_once_even_if_it_is_delivered_again():
    _, retries = clock()
    ask(retries)
    assert (due(retries, NOW + 59), due(retries, NOW + 60)) == ([], ["v1"])
    assert retries.ended(*EVENT, 1, NOW + 60)
    ask(retries)
    assert due(retries, NOW + 61) == []


def test_an_answer_that_is_read_before_its_wait_still_counts():
    office, retries = clock()
    assert not retries.ended(*EVENT, 1, NOW)
    ask(retries)
    assert due(retries, NOW + 60) == []
    assert due(retries, NOW + HORIZON) == []
    office.commit()
    assert not office.state


def test_the_second_attempts_verdict_does_not_end_its_own_wait():
    _, retries = clock()
    ask(retries, 2)
    ask(retries, 1)
    retries.ended(*EVENT, 1, NOW)
    assert due(retries, NOW + 60) == ["v2"]


def test_progress_advances_while_the_ends_keep_moving():
    progress, times = Progress(), []
    for second in range(1, 7):
        progress.update({"p": 10 * (second - 2)}, {"p": 10 * second}, second)
        times.append(progress.time)
    assert times == [0, 0, 1, 1, 3, 3]
