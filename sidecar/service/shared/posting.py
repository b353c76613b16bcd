"""Posts to another system until it accepts. A URL may be a secret, so no URL, error text or reply is logged."""

import asyncio
import contextlib
import os
import random
import time
from collections.abc import Awaitable, Callable, Mapping
from email.utils import parsedate_to_datetime
from typing import NamedTuple

import httpx
from prometheus_client import Counter, Gauge

from sidecar.errors import ConfigError
from sidecar.telemetry.logs import log
from sidecar.telemetry.metrics import REGISTRY

FIRST_PAUSE, LONGEST_PAUSE = 0.5, 60.0
_LONGEST_RETRY_AFTER = 3600.0
_REQUEST_SECONDS = 15
_REPLY_BYTES = 65_536

DELIVERIES = Counter(
    "sidecar_deliveries", "Tries at a receiver.", ["role", "receiver", "result"], registry=REGISTRY
)
UP = Gauge("sidecar_receiver_up", "0 while a receiver fails.", ["role", "receiver"], registry=REGISTRY)


class Reply(NamedTuple):
    """A receiver's answer, with the start of its body."""

    status: int
    body: bytes = b""
    retry_after: float = 0.0

    def accept(self) -> None:
        """Raises unless it is a success. A redirect is none: following it could hand our keys to a stranger."""
        if not 200 <= self.status < 300:
            raise Undelivered(f"HTTP {self.status}", self.retry_after)


class Undelivered(Exception):
    """A try failed. Its message is fit for a log."""

    def __init__(self, why: str, retry_after: float = 0.0) -> None:
        super().__init__(why)
        self.retry_after = retry_after


def required(variable: str, purpose: str) -> str:
    """A Secret that was made from a file often ends in a line break."""
    if not (value := os.environ.get(variable, "").strip()):
        raise ConfigError(f"{variable} is not set. It must hold {purpose}.")
    return value


class Poster:
    """The connection to one receiver, for as long as this replica is the one to send. Enter it with `async with`."""

    def __init__(self, role: str, receiver: str, leaving: asyncio.Event) -> None:
        self._role, self._receiver, self._leaving = role, receiver, leaving
        self._client = httpx.AsyncClient(timeout=None, headers={"content-type": "application/json"})
        self._trouble: str | None = None

    async def __aenter__(self) -> "Poster":
        UP.labels(self._role, self._receiver).set(1)
        return self

    async def __aexit__(self, *_: object) -> None:
        UP.labels(self._role, self._receiver).set(1)
        await self._client.aclose()

    async def post(self, url: str, body: bytes, headers: Mapping[str, str]) -> Reply:
        try:
            async with (
                asyncio.timeout(_REQUEST_SECONDS),
                self._client.stream("POST", url, content=body, headers=headers) as response,
            ):
                start = b""
                async for chunk in response.aiter_bytes():
                    if len(start := start + chunk) > _REPLY_BYTES:
                        break
        except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
            raise Undelivered(type(error).__name__) from None
        return Reply(response.status_code, start, _seconds(response.headers.get("retry-after", "")))

    async def insist(self, attempt: Callable[[], Awaitable[None]]) -> bool:
        """False if the replica is leaving, and the work is left for the next. Nothing is ever given up."""
        pause = FIRST_PAUSE
        while True:
            try:
                await attempt()
            except Undelivered as failure:
                self._note(str(failure))
                wait = max(pause * random.uniform(0.5, 1), failure.retry_after)
            else:
                self._note(None)
                return True
            if await self.rest(wait):
                return False
            pause = min(2 * pause, LONGEST_PAUSE)

    async def rest(self, seconds: float) -> bool:
        """True, and at once, if the replica is leaving."""
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._leaving.wait(), seconds)
        return self._leaving.is_set()

    def _note(self, trouble: str | None) -> None:
        DELIVERIES.labels(self._role, self._receiver, "failed" if trouble else "accepted").inc()
        UP.labels(self._role, self._receiver).set(trouble is None)
        if trouble and trouble != self._trouble:
            log.warning(
                "receiver fails, and is tried again", role=self._role, receiver=self._receiver, why=trouble
            )
        elif self._trouble and not trouble:
            log.info("receiver is back", role=self._role, receiver=self._receiver)
        self._trouble = trouble


def _seconds(retry_after: str) -> float:
    """The header holds a number of seconds, or a date."""
    try:
        seconds = (
            int(retry_after)
            if retry_after.isdigit()
            else parsedate_to_datetime(retry_after).timestamp() - time.time()
        )
    except (ValueError, OverflowError):
        return 0.0
    return min(seconds, _LONGEST_RETRY_AFTER)
