"""What a hand-over waits for."""

import asyncio
import threading
from signal import SIGTERM

import pytest

from sidecar.testing import Reply, ScriptedServer
from tests.support.service import wait_for

GOOD = {"reason": "Fine.", "confidence": 0.9, "relevance": 0.9}


@pytest.mark.parametrize(("answer", "verdicts"), [(GOOD, 1), (Reply(status=500), 0)])
def test_a_call_under_way_may_finish_but_is_not_tried_again(site, answer, verdicts):
    called, release = threading.Event(), threading.Event()

    async def reply(call):
        called.set()
        while not release.is_set():
            await asyncio.sleep(0.05)
        return answer

    with ScriptedServer(reply) as judge:
        process = site.start(
            judges={"j": judge.settings(timeout=600)},
            chains={"main": {"stages": ["confidence"]}},
            kafka={"drain_seconds": 600},
        )
        site.send({"id": "a", "input": "Well?", "output": "Fine."})
        assert called.wait(90)
        process.popen.send_signal(SIGTERM)
        wait_for(lambda: '"draining"' in process.log, "the drain")
        release.set()
        assert process.popen.wait(60) == 0
    assert len(site.read("verdicts")) == verdicts
