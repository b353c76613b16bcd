from collections import Counter
from typing import NamedTuple

from hypothesis import given
from hypothesis import strategies as st

from sidecar.service.verify.fair_queue import FairQueue, queue_of


class Event(NamedTuple):
    queue: str
    size: int = 1
    number: int = 0


def filled(queue, chain, tenant, count, size=1):
    for number in range(count):
        queue.add(Event(queue_of(chain, tenant), size, number))
    return list(iter(queue.take, None))


def test_a_burst_runs_at_its_chains_width_and_a_newcomer_starts_at_once():
    queue = FairQueue({"judged": 12}, 1000, 1000)
    assert len(filled(queue, "judged", "noisy", 100)) == 12
    assert not queue.has_room(queue_of("judged", "noisy"))
    assert queue.has_room(queue_of("judged", "noisy", urgent=True))
    assert len(filled(queue, "judged", "quiet", 9)) == 3


def test_tenants_that_wait_take_turns():
    queue = FairQueue({"judged": 6}, 1000, 1000)
    running = [event for tenant in "abc" for event in filled(queue, "judged", tenant, 500)]
    started = Counter()
    for _ in range(300):
        queue.done(running.pop(0))
        running += (new := list(iter(queue.take, None)))
        started.update(event.queue for event in new)
    assert len(started) == 3
    assert max(started.values()) - min(started.values()) <= 4


def test_chains_that_are_stuck_leave_room_for_another():
    queue = FairQueue(dict.fromkeys(["many tenants", "large events", "healthy"], 10_000), 3000, 24 * 2**20)
    for tenant in range(5000):
        filled(queue, "many tenants", str(tenant), 1)
    filled(queue, "large events", None, 5000, 100_000)
    assert len(filled(queue, "healthy", None, 100, 15_000)) == 100


@given(
    st.lists(
        st.tuples(st.sampled_from(["a", "b", "gone"]), st.sampled_from("xyz"), st.integers(1, 40)) | st.none()
    )
)
def test_every_event_starts_once_in_its_tenants_order_and_within_the_bounds(steps):
    queue, added, started, running = FairQueue({"a": 2, "b": 5}, 6, 100), [], [], []
    for step in [*steps, *[None] * len(steps)]:
        if step:
            added.append(Event(queue_of(*step[:2]), step[2], len(added)))
            queue.add(added[-1])
        elif running:
            queue.done(running.pop(len(started) % len(running)))
        for event in iter(queue.take, None):
            assert len(running) < 6
            assert sum(each.size for each in running) < 100
            running.append(event)
            started.append(event)
    assert sorted(started, key=lambda event: event.queue) == sorted(added, key=lambda event: event.queue)
    assert queue.weight == 0
