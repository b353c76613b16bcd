"""What the `audit` role needs, and how it is put together."""

from sidecar.config import Config
from sidecar.kafka import topics
from sidecar.kafka.access import Acl
from sidecar.kafka.consumer import Consumer
from sidecar.service.role import Needs, Parts, Role, Work

_CONSUMED = (topics.REVIEWS, topics.VERDICTS)


class AuditRole(Role):
    """Appends each verdict, review and change of config to the signed trail."""

    name = "audit"

    def why_off(self, config: Config) -> str | None:
        return None if config.audit else "there is no `audit` section"

    def needs(self, config: Config) -> Needs:
        return Needs(
            reads={*_CONSUMED, topics.AUDIT},
            writes={topics.AUDIT},
            acls=[Acl("transactional id", self.group(config), "Write")],
        )

    def build(self, parts: Parts) -> Work:
        from sidecar.service.audit.worker import Auditing

        config, cluster = parts.config, parts.cluster
        assert config.audit
        worker = Auditing(config, cluster, config.audit.load_keys(), config.audit.horizon)
        return Work([Consumer(cluster, self.name, list(map(cluster.name, _CONSUMED)), worker, "single")])
