import contextlib

import httpx

from sidecar.testing import Reply, ScriptedServer
from tests.support.service import wait_for


def test_a_hung_call_ends_when_its_client_leaves():
    with ScriptedServer(Reply(hang=True)) as server:
        with contextlib.suppress(httpx.ReadTimeout):
            httpx.post(f"{server.url}/chat/completions", json={}, timeout=httpx.Timeout(60, read=0.2))
        wait_for(lambda: server.peak == 1 and not server._connections)
        assert server.usage.calls == 0
