"""Starts the service, and stops it in order."""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine, Sequence
from pkgutil import resolve_name
from typing import Any

from sidecar.kafka.cluster import BrokerError
from sidecar.service import acls
from sidecar.service.http import health
from sidecar.service.roles import ROLES
from sidecar.service.runtime import Runtime
from sidecar.telemetry.logs import log

Server = Callable[[Runtime], Coroutine[Any, Any, None]]
"""Runs beside the roles until it is cancelled."""


async def run(runtime: Runtime, servers: Sequence[Server] = ()) -> None:
    """Returns once `runtime.stopping` is set and every role has drained."""
    config = runtime.config
    for name in runtime.roles:
        runtime.consumers[name] = resolve_name(ROLES[name])(runtime)
    servers = [health.serve, acls.watch, *servers]
    if "verify" in runtime.roles and config.ingest.gate.enabled:
        servers.append(resolve_name("sidecar.service.http.ingest:serve"))
    working = asyncio.create_task(_work(runtime))
    tasks = [working, *(asyncio.create_task(serve(runtime)) for serve in servers)]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        runtime.stopping.set()
        if runtime.connected.is_set():
            await working
        for task in tasks:
            if task.done():
                task.result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await runtime.cluster.close()
        await runtime.resources.judges.aclose()


async def _work(runtime: Runtime) -> None:
    if (attached := await _connect(runtime)) is None:
        return
    async with attached:
        runtime.connected.set()
        log.info("started", roles=runtime.roles, delivery=runtime.config.kafka.delivery)
        async with asyncio.TaskGroup() as group:
            for consumer in runtime.consumers.values():
                group.create_task(consumer.run())
            await runtime.stopping.wait()
            log.info("draining")
            for consumer in runtime.consumers.values():
                consumer.stop()
    log.info("stopped")


async def attach(runtime: Runtime, stack: contextlib.AsyncExitStack) -> None:
    """Gives the engine what replicas share through Kafka: the budgets, and what cascades have learned."""
    if "engine" not in vars(runtime):
        return
    if runtime.config.budgets:
        await stack.enter_async_context(resolve_name("sidecar.service.shared.budgets:attach")(runtime))
    if any("cascade" in chain.kinds for chain in runtime.engine.chains):
        await stack.enter_async_context(resolve_name("sidecar.service.shared.cascades:attach")(runtime))


async def _connect(runtime: Runtime) -> contextlib.AsyncExitStack | None:
    """What gives back all that was lent. None if the service was stopped first."""
    while not runtime.stopping.is_set():
        try:
            await acls.admit(runtime)
            async with contextlib.AsyncExitStack() as stack:
                await attach(runtime, stack)
                runtime.cluster.refusal = None
                return stack.pop_all()
        except BrokerError as error:
            # Not even a wrong password may keep the agent's Pod from starting.
            if not runtime.config.native_sidecar:
                raise
            runtime.cluster.refusal = str(error)
            log.warning("waiting for Kafka", error=str(error))
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(runtime.stopping.wait(), 3)
    return None
