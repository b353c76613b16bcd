import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecar.models.batching import Batcher
from sidecar.models.cpus import cpu_limit
from sidecar.models.library import Library
from sidecar.models.recent import Recent, digest
from sidecar.models.settings import ModelSettings


class Held:
    """Doubles numbers, once it is let go."""

    def __init__(self):
        self.batches, self.busy, self.go = [], threading.Event(), threading.Event()

    def __call__(self, numbers):
        self.busy.set()
        assert self.go.wait(60)
        self.batches.append(numbers)
        if 13 in numbers:
            raise ValueError("unlucky")
        return [number * 2 for number in numbers]


async def behind_a_busy_thread(*jobs, size=8, **options):
    work = Held()
    batcher = Batcher(work, ThreadPoolExecutor(1), workers=1, size=size)
    first = asyncio.create_task(batcher([0]))
    await asyncio.to_thread(work.busy.wait)
    tasks = [asyncio.create_task(batcher(job, **options)) for job in jobs]
    await asyncio.sleep(0)
    return work, [first, *tasks]


async def test_waiting_events_share_a_batch():
    work, tasks = await behind_a_busy_thread([1, 2], [3], [4, 5], size=4)
    work.go.set()
    assert await asyncio.gather(*tasks) == [[0], [2, 4], [6], [8, 10]]
    assert work.batches == [[0], [1, 2, 3, 4], [5]]


async def test_a_follow_up_goes_ahead_of_those_that_wait():
    work, tasks = await behind_a_busy_thread([1], [2], size=1, ahead=True)
    work.go.set()
    await asyncio.gather(*tasks)
    assert work.batches == [[0], [2], [1]]


async def test_one_failure_spares_the_rest_of_its_batch():
    work, tasks = await behind_a_busy_thread([1], [13], [2])
    work.go.set()
    _, before, failed, after = await asyncio.gather(*tasks, return_exceptions=True)
    assert (before, str(failed), after) == ([2], "unlucky", [4])


async def test_a_cancelled_event_costs_no_work():
    work, (first, cancelled, kept) = await behind_a_busy_thread([1], [2])
    cancelled.cancel()
    await asyncio.wait([cancelled])
    work.go.set()
    assert await asyncio.gather(first, kept) == [[0], [4]]
    assert work.batches == [[0], [2]]


async def test_the_clock_stands_only_until_the_work_starts():
    states = []

    @contextmanager
    def queued():
        states.append("stopped")
        yield
        states.append("running")

    work, tasks = await behind_a_busy_thread([1], queued=queued)
    assert states == ["stopped"]
    work.go.set()
    await asyncio.gather(*tasks)
    assert states == ["stopped", "running"]


async def test_a_backlog_for_one_model_does_not_starve_another():
    work, pool = Held(), ThreadPoolExecutor(1)
    slow, other = Batcher(work, pool, 1, 1), Batcher(work, pool, 1, 1)
    tasks = [asyncio.create_task(slow(range(20, 70))), asyncio.create_task(other([1]))]
    await asyncio.sleep(0)
    work.go.set()
    await asyncio.gather(*tasks)
    assert work.batches.index([1]) <= 2


@given(st.lists(st.lists(st.integers(), max_size=9), max_size=12), st.integers(1, 4), st.integers(1, 5))
def test_every_caller_gets_its_own_results_in_order(jobs, workers, size):
    with ThreadPoolExecutor(workers) as pool, ThreadPoolExecutor(4) as callers:
        batcher = Batcher(lambda numbers: [-number for number in numbers], pool, workers, size)
        assert list(callers.map(batcher.now, jobs)) == [[-number for number in job] for job in jobs]


async def test_a_full_queue_makes_events_wait_and_drops_none():
    library, inside, seen = Library(ModelSettings(queue=2)), set(), []

    async def event(number):
        async with library.place():
            inside.add(number)
            seen.append(await library.compute(lambda: len(inside)))
            inside.remove(number)

    await asyncio.gather(*map(event, range(20)))
    assert len(seen) == 20
    assert max(seen) <= 2


def test_repeated_work_is_done_once_within_a_bounded_memory():
    made, recent = [], Recent(5, len)

    def fill(*texts):
        return recent.fill([digest(text) for text in texts], texts, lambda new: made.extend(new) or new)

    assert fill("ab", "cd", "ab") == ["ab", "cd", "ab"]
    fill("ab", "ef", "too heavy")
    fill("ab", "cd")
    assert made == ["ab", "cd", "ef", "too heavy", "cd"]
    assert digest("a", "bc") != digest("ab", "c")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"cpu.max": "250000 100000\n"}, 3),
        ({"cpu.max": "50000 100000\n"}, 1),
        ({"cpu.max": "max 100000\n"}, 8),
        ({"cpu/cpu.cfs_quota_us": "400000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 4),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 8),
        ({}, 8),
    ],
)
def test_threads_follow_the_containers_limit(tmp_path, monkeypatch, files, expected):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert cpu_limit(tmp_path) == expected
