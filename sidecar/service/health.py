"""Whether the service is alive, and whether it is ready."""

from collections.abc import Callable, Mapping

from sidecar.config import Config
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.consumer import Consumer
from sidecar.service.status import Status

Check = Callable[[], str | None]
"""Gives a part's problem, if it has one."""


class Health:
    """Asks each part of the service what is wrong with it. Both answers map a part's name to its problem."""

    def __init__(
        self, config: Config, cluster: Cluster, status: Status, consumers: Mapping[str, Consumer]
    ) -> None:
        self._cluster, self._status, self._consumers = cluster, status, consumers
        self._stuck_seconds = config.http.stuck_seconds
        self._checks: dict[str, Check] = {role: consumer.problem for role, consumer in consumers.items()}

    def watch(self, part: str, check: Check) -> None:
        """Makes readiness depend on one more part."""
        self._checks[part] = check

    def stuck(self) -> dict[str, str]:
        """Only what a restart could mend: a broker or a judge that is down is not a reason to restart."""
        return {
            role: f"its consume loop has not turned for {consumer.stuck_seconds():.0f} s"
            for role, consumer in self._consumers.items()
            if consumer.stuck_seconds() > self._stuck_seconds
        }

    @property
    def serving(self) -> bool:
        """Whether requests are worth sending. The gate and the console are still needed while a judge is down."""
        return self._status.connected.is_set() and not self._status.stopping.is_set()

    def problems(self) -> dict[str, str]:
        """All that keeps the service from being ready."""
        if self._status.stopping.is_set():
            return {"service": "stopping"}
        if not self._status.connected.is_set():
            return {"kafka": self._cluster.refusal or "not connected yet"}
        found = {part: check() for part, check in self._checks.items()} | {"kafka": self._cluster.refusal}
        return {part: problem for part, problem in found.items() if problem} | self.stuck()
