"""`sidecar review` speaks the console's API: to a running console, or to one in its own process."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx

from sidecar.errors import InputError

_SECONDS = 60


class Api:
    """A client of the console's API, which turns a refusal into a message for the terminal."""

    def __init__(self, client: httpx.AsyncClient) -> None:
        self._client = client

    async def call(self, method: str, path: str, body: Any = None, **query: Any) -> Any:
        with self._explaining():
            response = await self._client.request(method, f"api/{path}", json=body, params=_given(query))
            _check(response)
            return response.json() if response.content else None

    async def stream(self, path: str, **query: Any) -> AsyncIterator[bytes]:
        with self._explaining():
            async with self._client.stream("GET", f"api/{path}", params=_given(query)) as response:
                if not response.is_success:
                    await response.aread()
                    _check(response)
                async for chunk in response.aiter_bytes():
                    yield chunk

    async def path_of(self, wanted: str) -> str:
        """An event id will do if it leaves no doubt about the item."""
        items = await self.call("GET", "events/items", id=wanted)
        items = [item for item in items if item["status"] == "pending"] or items
        if len(items) > 1:
            raise InputError(
                f"{len(items)} items have this event id: {', '.join(item['id'] for item in items)}."
            )
        return item_path(items[0]["id"] if items else wanted)

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (httpx.HTTPError, ValueError) as error:
            raise InputError(f"No console answers at {self._client.base_url}: {error}") from None


def item_path(verdict_id: str) -> str:
    return f"items/{quote(verdict_id, safe='')}"


@contextlib.asynccontextmanager
async def remote(url: str) -> AsyncIterator[Api]:
    token = os.environ.get("SIDECAR_REVIEW_TOKEN", "").strip()
    headers = {b"Authorization": f"Bearer {token}".encode()} if token else {}
    async with httpx.AsyncClient(base_url=url, headers=httpx.Headers(headers), timeout=_SECONDS) as client:
        yield Api(client)


@contextlib.asynccontextmanager
async def local(config_file: Path | None, reviewer: str | None) -> AsyncIterator[Api]:
    """Whoever can write to the reviews topic can give any name, so there is nothing to sign in to."""
    from sidecar.config import load
    from sidecar.console.app import create
    from sidecar.console.context import Console
    from sidecar.console.identity import Identities
    from sidecar.kafka.cluster import Cluster
    from sidecar.review.settings import ConsoleSettings

    config = load(config_file)
    async with Cluster(config.kafka, config.topics) as cluster:
        console = Console(cluster, config, Identities(ConsoleSettings(), reviewer))
        queues = console.client
        tasks = [asyncio.create_task(queues.follow()), asyncio.create_task(queues.ready.wait())]
        try:
            await next(asyncio.as_completed(tasks))
            transport = httpx.ASGITransport(create(console))
            async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
                yield Api(client)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


def _given(query: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in query.items() if value is not None}


def _check(response: httpx.Response) -> None:
    if not response.is_success:
        is_json = response.headers.get("content-type") == "application/json"
        detail = response.json().get("detail") if is_json else response.text[:200]
        hint = " Set SIDECAR_REVIEW_TOKEN." if response.status_code == 401 else ""
        raise InputError(f"{detail or response.reason_phrase}{hint}")
