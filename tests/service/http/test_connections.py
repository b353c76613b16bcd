import asyncio
import contextlib

import pytest
from starlette.responses import Response

from sidecar.service.http import server
from sidecar.service.status import Status
from tests.support.broker import until

START = b"GET / HTTP/1.1\r\nHost: localhost\r\n"


@pytest.fixture
async def served(monkeypatch):
    """Yields a way to connect to a server with room for four, and an event that lets it answer /slow."""
    monkeypatch.setattr(server, "most_connections", lambda: 4)
    status, release, writers, slow = Status(), asyncio.Event(), [], []

    async def app(scope, receive, send):
        if scope["path"] == "/slow":
            slow.append(scope)
            await release.wait()
        await Response()(scope, receive, send)

    async def connect(data):
        reader, writer = await asyncio.open_connection("127.0.0.1", status.ports["http"])
        writers.append(writer)
        writer.write(data)
        if b"/slow" in data:
            count = len(slow)
            await until(lambda: len(slow) > count)
        return reader, writer

    serving = asyncio.create_task(server.serve(status, "http", app, "127.0.0.1", 0, lifespan="off"))
    await until(lambda: status.ports)
    yield connect, release
    for writer in writers:
        writer.close()
    serving.cancel()
    await asyncio.wait([serving])


async def reply(reader):
    """Empty if the server closed the connection."""
    with contextlib.suppress(ConnectionError, asyncio.IncompleteReadError):
        return (await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), 60))[:12]
    return b""


async def test_stalled_clients_give_way_to_a_probe_and_a_request_in_progress_does_not(served, monkeypatch):
    monkeypatch.setattr("sidecar.service.http.connections.HEADER_SECONDS", 600)
    connect, release = served
    working, _ = await connect(START.replace(b"/", b"/slow", 1) + b"\r\n")
    stalled = [(await connect(START))[0] for _ in range(20)]
    assert await reply((await connect(START + b"\r\n"))[0]) == b"HTTP/1.1 200"
    assert [await reply(reader) for reader in stalled[:18]] == [b""] * 18
    release.set()
    assert await reply(working) == b"HTTP/1.1 200"


async def test_headers_have_a_time_limit_on_every_request_and_a_slow_answer_has_none(served, monkeypatch):
    connect, release = served
    working, writer = await connect(START.replace(b"/", b"/slow", 1) + b"\r\n")
    monkeypatch.setattr("sidecar.service.http.connections.HEADER_SECONDS", 0.1)
    for data in (b"", START):
        assert await reply((await connect(data))[0]) == b""
    release.set()
    assert await reply(working) == b"HTTP/1.1 200"
    writer.write(START)
    assert await reply(working) == b""
