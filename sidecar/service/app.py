"""Builds the service from its config, starts it, and stops it in order."""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine, Iterable, Sequence
from functools import cache, partial
from typing import Any

from sidecar.config import Config, build, shadows
from sidecar.errors import ConfigError
from sidecar.kafka import topics
from sidecar.kafka.cluster import BrokerError, Cluster
from sidecar.kafka.consumer import Consumer
from sidecar.kafka.topics import Topic
from sidecar.service import acls
from sidecar.service.audit.role import AuditRole
from sidecar.service.conversations.role import ConversationsRole
from sidecar.service.health import Health
from sidecar.service.monitor.role import MonitorRole
from sidecar.service.notify.role import NotifyRole
from sidecar.service.review.role import ReviewRole
from sidecar.service.role import Parts, Role, Server
from sidecar.service.scores.role import ScoresRole
from sidecar.service.shadow.role import ShadowRole
from sidecar.service.status import Status
from sidecar.service.verify.role import VerifyRole
from sidecar.telemetry.logs import log

ROLES: dict[str, Role] = {
    role.name: role
    for role in (
        VerifyRole(),
        ConversationsRole(),
        ShadowRole(),
        MonitorRole(),
        ReviewRole(),
        AuditRole(),
        NotifyRole(),
        ScoresRole(),
    )
}

Guest = Callable[[Config, Cluster, Status], Coroutine[Any, Any, None]]
"""A server from a layer above this one, such as the console. It runs until it is cancelled."""


def chosen(config: Config, names: Iterable[str] = ()) -> list[Role]:
    """With no names, every role that the config turns on."""
    wanted = []
    for name in dict.fromkeys(names):
        if name not in ROLES:
            raise ConfigError(f"There is no role {name!r}; the roles are {', '.join(ROLES)}.")
        if reason := ROLES[name].why_off(config):
            raise ConfigError(f"The {name} role is off, because {reason}.")
        wanted.append(ROLES[name])
    return wanted or [role for role in ROLES.values() if not role.why_off(config)]


def all_topics(config: Config) -> dict[str, Topic]:
    """Every topic of this config by name, whichever process runs the role that uses it."""
    # The learning topic is there before any chain has a cascade, so that a replay can try one out.
    used = {topics.LEARNING}
    for role in chosen(config):
        used.update(*acls.topics_of(config, role))
    return acls.by_name(config, used)


class Service:
    """The roles of one process, and all that they share.

    Making one builds everything, so that a missing key or model shows at once. `run` then connects.
    """

    def __init__(
        self,
        config: Config,
        roles: Sequence[Role],
        status: Status | None = None,
        guests: Sequence[Guest] = (),
    ) -> None:
        self.config = config
        self.status = status = status or Status()
        self.cluster = cluster = Cluster(config.kafka, config.topics)
        self.resources = resources = build.resources(config, True, shadows.live_judges(config))
        engine = cache(partial(build.engine, config, resources))
        self.engine = engine() if any(role.needs(config).engine for role in roles) else None

        self.consumers: dict[str, Consumer] = {}
        parts = Parts(config, cluster, status, resources, engine, self.consumers)
        works = [role.build(parts) for role in roles]
        self.consumers |= {consumer.role: consumer for work in works for consumer in work.consumers}
        self.health = Health(config, cluster, status, self.consumers)
        self._role_names = [role.name for role in roles]
        self._acls = acls.needed(config, roles)
        self._servers: list[Server] = [
            self._serve_health,
            partial(acls.watch, cluster, self._acls, status.connected),
            *(partial(guest, config, cluster, status) for guest in guests),
            *(server for work in works for server in work.servers),
        ]

    async def run(self) -> None:
        """Returns once `status.stopping` is set and every role has drained."""
        working = asyncio.create_task(self._work())
        tasks = [working, *(asyncio.create_task(serve()) for serve in self._servers)]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            self.status.stopping.set()
            if self.status.connected.is_set():
                await working
            for task in tasks:
                if task.done():
                    task.result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await self.cluster.close()
            await self.resources.judges.aclose()

    async def _serve_health(self) -> None:
        from sidecar.service.http import health

        await health.serve(self.config, self.status, self.health, self.consumers)

    async def _work(self) -> None:
        if (shared := await self._connect()) is None:
            return
        async with shared:
            self.status.connected.set()
            log.info("started", roles=self._role_names, delivery=self.config.kafka.delivery)
            async with asyncio.TaskGroup() as group:
                for consumer in self.consumers.values():
                    group.create_task(consumer.run())
                await self.status.stopping.wait()
                log.info("draining")
                for consumer in self.consumers.values():
                    consumer.stop()
        log.info("stopped")

    async def _connect(self) -> contextlib.AsyncExitStack | None:
        """What ends the sharing with other replicas. None if the service was stopped first."""
        while not self.status.stopping.is_set():
            try:
                await acls.admit(self.cluster, self._acls, all_topics(self.config))
                async with contextlib.AsyncExitStack() as stack:
                    await self._share(stack)
                    self.cluster.refusal = None
                    return stack.pop_all()
            except BrokerError as error:
                # Not even a wrong password may keep the agent's Pod from starting.
                if not self.config.native_sidecar:
                    raise
                self.cluster.refusal = str(error)
                log.warning("waiting for Kafka", error=str(error))
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self.status.stopping.wait(), 3)
        return None

    async def _share(self, stack: contextlib.AsyncExitStack) -> None:
        """Gives the engine what replicas share through Kafka: the budgets, and what cascades have learned."""
        if self.engine is None:
            return
        if self.config.budgets:
            from sidecar.service.shared import budgets

            attached = budgets.attach(self.cluster, self.config.budgets, self.resources)
            self.health.watch("budgets", await stack.enter_async_context(attached))
        if any("cascade" in chain.kinds for chain in self.engine.chains):
            from sidecar.service.shared import cascades

            await stack.enter_async_context(cascades.attach(self.cluster, self.resources))
