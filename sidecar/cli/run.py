"""`sidecar run`."""

import asyncio
import gc
import signal
from typing import Annotated

import typer

from sidecar.cli.common import ConfigOption, run_async
from sidecar.config import Config, load
from sidecar.service.app import ROLES, Guest, Service, chosen
from sidecar.service.role import Role
from sidecar.service.status import Status
from sidecar.telemetry import logs, tracing


def run(
    config: ConfigOption = None,
    role: Annotated[
        list[str] | None,
        typer.Option(help=f"One of {', '.join(ROLES)}. Repeat it for several; by default all."),
    ] = None,
) -> None:
    """Run the service until SIGTERM, SIGHUP or Ctrl-C, and then drain. It creates missing topics where it may."""
    settings = load(config)
    logs.configure(settings.log_level)
    with tracing.exporting(settings.tracing.sample):
        run_async(_serve(settings, chosen(settings, role or [])))


async def _serve(config: Config, roles: list[Role]) -> None:
    await service_of(config, roles).run()


def service_of(config: Config, roles: list[Role]) -> Service:
    """The service as this whole process: with its console, and stopped by signals. Call it on its event loop."""
    status, guests = Status(), list[Guest]()
    # First, so that a signal that comes while models load is a clean stop too.
    stops = [signal.SIGTERM, signal.SIGINT]
    # Under nohup, a closed terminal is meant to change nothing.
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        stops.append(signal.SIGHUP)
    for stop in stops:
        asyncio.get_running_loop().add_signal_handler(stop, status.stopping.set)
    # Thousands of events in flight are not garbage, and looking through them every 700 objects is costly.
    gc.set_threshold(50_000, 5, 5)
    if ROLES["review"] in roles and config.console.enabled:
        from sidecar.console import app as console

        guests.append(console.serve)
    return Service(config, roles, status, guests)
