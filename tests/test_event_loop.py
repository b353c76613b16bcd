import asyncio
from types import SimpleNamespace

from sidecar import event_loop


async def test_long_work_gives_way_by_time_and_not_by_item(monkeypatch):
    now, turns = 0.0, 0

    async def another_role():
        nonlocal turns
        while True:
            turns += 1
            await asyncio.sleep(0)

    monkeypatch.setattr(event_loop, "time", SimpleNamespace(monotonic=lambda: now))
    other, time_slice = asyncio.create_task(another_role()), event_loop.TimeSlice()
    for _ in range(10_000):
        now += 0.0001
        await time_slice.give_way()
    other.cancel()
    assert 40 <= turns <= 50
