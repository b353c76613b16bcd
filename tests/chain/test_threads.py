import asyncio
import threading
from contextlib import nullcontext

import pytest

from sidecar.chain import threads


async def test_threads_that_hang_are_taken_from_their_own_stage_and_tenant_alone():
    release, entered = threading.Event(), []

    def hang():
        entered.append(None)
        release.wait()

    def run(work, stage, tenant):
        return asyncio.ensure_future(threads.run(work, nullcontext(), stage, tenant))

    try:
        hung = [run(hang, "custom", "noisy") for _ in range(threads.FOR_A_STAGE + 1)]
        while len(entered) < threads.FOR_A_TENANT:
            await asyncio.sleep(0.01)
        # As when their time runs out. The threads stay.
        for each in hung:
            each.cancel()
        later = run(lambda: "later", "custom", "noisy")
        async with asyncio.timeout(60):
            assert await run(lambda: 1, "custom", "quiet") == await run(lambda: 1, "other", "noisy") == 1
            with pytest.raises(ZeroDivisionError):
                await run(lambda: 1 / 0, "other", None)
        assert not later.done()
    finally:
        release.set()
    assert await later == "later"
    assert len(entered) == threads.FOR_A_TENANT
