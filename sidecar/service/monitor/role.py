"""What the `monitor` role needs, and how it is put together."""

from sidecar.config import Config
from sidecar.kafka import topics
from sidecar.kafka.access import Acl
from sidecar.kafka.consumer import Consumer
from sidecar.service.role import Needs, Parts, Role, Work

_COMMIT_SECONDS = 0.5


class MonitorRole(Role):
    """Watches each stream's signals, and publishes an alert when they drift."""

    name = "monitor"

    def why_off(self, config: Config) -> str | None:
        return None if config.drift.enabled else "drift.enabled is false"

    def needs(self, config: Config) -> Needs:
        return Needs(
            reads={topics.SIGNALS, topics.MONITOR_STATE},
            writes={topics.DRIFT, topics.MONITOR_STATE},
            acls=[Acl("transactional id", f"{self.group(config)}.", "Write", prefixed=True)],
        )

    def build(self, parts: Parts) -> Work:
        from sidecar.service.monitor.worker import Monitoring

        cluster = parts.cluster
        worker, names = Monitoring(parts.config.drift, cluster), [cluster.name(topics.SIGNALS)]
        return Work([Consumer(cluster, self.name, names, worker, "per_partition", _COMMIT_SECONDS)])
