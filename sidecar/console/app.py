"""Puts the console together, and serves it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from http import HTTPStatus

from aiokafka.errors import KafkaError
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sidecar.config import Config
from sidecar.console import (
    api,
    conversations,
    deciding,
    incidents,
    insight,
    labelling,
    pages,
    reporting,
    shadows,
    signing_in,
)
from sidecar.console.context import Console, console_of
from sidecar.console.identity import Identities
from sidecar.console.wording import link
from sidecar.errors import SidecarError
from sidecar.kafka.cluster import BrokerError, Cluster, describe
from sidecar.service.http import server
from sidecar.service.http.origin_check import OriginCheck
from sidecar.service.review.client import Unconfirmed
from sidecar.service.status import Status
from sidecar.telemetry.logs import log

MAX_BODY = 2**20
_TITLES = {401: "Not signed in", 422: "That cannot be shown", 503: "One moment"}
_POLICY = (
    "default-src 'none'; script-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'; style-src 'self'"
)


async def serve(config: Config, cluster: Cluster, status: Status) -> None:
    """Runs until cancelled."""
    settings = config.console
    console = Console(cluster, config, Identities(settings))
    app = OriginCheck(create(console), [settings.host, *settings.allowed_hosts])

    async def follow() -> None:
        await status.connected.wait()
        async with asyncio.TaskGroup() as group:
            group.create_task(_keep_reading(console.client.follow))
            group.create_task(_keep_reading(console.broker.follow))
            if config.shadow_chains:
                group.create_task(_keep_reading(console.shadows.follow))
            if config.drift.enabled:
                group.create_task(_keep_reading(console.drift.follow))

    tasks = [
        asyncio.create_task(follow()),
        asyncio.create_task(server.serve(status, "console", app, settings.host, settings.port)),
    ]
    try:
        for ended in asyncio.as_completed(tasks):
            await ended
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _keep_reading(follow: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await follow()
        except Exception as error:
            # Not even a full disk under the view may stop the roles that share this process.
            log.warning("the console reads its topics again", error=describe(error))
            await asyncio.sleep(2)


def create(console: Console) -> ASGIApp:
    app = FastAPI(
        title="verdict-sidecar console",
        version="1",
        openapi_url="/api/openapi.json",
        # The interactive pages load scripts from another host.
        docs_url=None,
        redoc_url=None,
        # Its spans and logs could hold the text of a request.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers=dict.fromkeys(
            (HTTPException, RequestValidationError, SidecarError, KafkaError, TimeoutError), _problem
        ),
    )
    app.state.console = console
    for part in (
        api,
        deciding,
        labelling,
        signing_in,
        insight,
        reporting,
        shadows,
        incidents,
        conversations,
        pages,
    ):
        app.include_router(part.router)
    app.mount("/static", StaticFiles(packages=[("sidecar.console", "static")]))
    return _hardened(app)


def _hardened(app: ASGIApp) -> ASGIApp:
    limited = RequestBodyLimitMiddleware(app, MAX_BODY)

    async def hardened(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Cache-Control"] = "no-cache" if path.startswith("/static/") else "no-store"
                # The frame that shows a report inherits the page's policy, and a report has its style inline.
                inline = " 'unsafe-inline'" if path == "/inspect" else ""
                headers["Content-Security-Policy"] = _POLICY + inline
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Referrer-Policy"] = "same-origin"
            await send(message)

        # An export has a limit of its own, and is read only once its sender is known.
        await (app if path == "/api/inspect" else limited)(scope, receive, send_with_headers)

    return hardened


async def _problem(request: Request, error: Exception) -> Response:
    code, message, headers = _explained(error)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": message}, code, headers)
    if code == 401 and console_of(request).identities.uses_tokens:
        wanted = f"{request.url.path}?{request.url.query}".removesuffix("?")
        return RedirectResponse(link("/sign-in", to=wanted.removeprefix("/")), 303)
    title = _TITLES.get(code) or HTTPStatus(code).phrase.capitalize()
    return pages.render(
        request, "problem", code, title=title, message=message, retry=2 if code == 503 else None
    )


def _explained(error: Exception) -> tuple[int, str, Mapping[str, str] | None]:
    if isinstance(error, HTTPException):
        return (
            error.status_code,
            "There is nothing here." if error.detail == "Not Found" else error.detail,
            error.headers,
        )
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return 422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}", None
    if isinstance(error, Unconfirmed):
        return 504, str(error), None
    if isinstance(error, BrokerError | KafkaError | TimeoutError):
        return 503, f"Kafka is not answering: {describe(error)}", {"Retry-After": "2"}
    return 422, str(error), None
