"""`sidecar run`."""

import asyncio
import gc
import signal
from pkgutil import resolve_name
from typing import Annotated

import typer

from sidecar.cli.common import ConfigOption, run_async
from sidecar.config import load
from sidecar.service import roles
from sidecar.service.app import run as run_service
from sidecar.service.runtime import Runtime
from sidecar.telemetry import logs, tracing


def run(
    config: ConfigOption = None,
    role: Annotated[
        list[str] | None,
        typer.Option(help="verify, monitor, review or audit. Repeat it for several; by default all."),
    ] = None,
) -> None:
    """Run the service until SIGTERM or Ctrl-C, and then drain. It creates missing topics where it may."""
    settings = load(config)
    logs.configure(settings.log_level)
    with tracing.exporting(settings.tracing.sample):
        run_async(serve(Runtime(settings, roles.chosen(settings, role or []))))


async def serve(runtime: Runtime) -> None:
    for stop in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(stop, runtime.stopping.set)
    has_console = "review" in runtime.roles and runtime.config.console.enabled
    # Thousands of events in flight are not garbage, and looking through them every 700 objects is costly.
    gc.set_threshold(50_000, 5, 5)
    await run_service(runtime, [resolve_name("sidecar.console.app:serve")] if has_console else [])
