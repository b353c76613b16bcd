import asyncio

import pytest

from sidecar import Verifier


async def awaits_what_was_cancelled(output):
    (lookup := asyncio.get_running_loop().create_future()).cancel()
    return await lookup


async def hangs(output):
    await asyncio.Event().wait()


def verifier(function):
    stage = {"predicate": {"function": f"{__name__}:{function.__name__}"}}
    return Verifier(stage)


async def test_a_stage_that_meets_a_cancellation_of_its_own_is_an_error():
    verdict = await verifier(awaits_what_was_cancelled).averify(output="Hello.")
    assert (verdict.outcome, verdict.stages[0].outcome) == ("unverified", "error")


async def test_the_caller_can_still_cancel():
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(verifier(hangs).averify(output="Hello."), 0.05)
