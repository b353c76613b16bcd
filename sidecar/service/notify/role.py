"""What the `notify` role needs, and how it is put together."""

from sidecar.config import Config
from sidecar.kafka import topics
from sidecar.kafka.access import Acl
from sidecar.kafka.consumer import Consumer
from sidecar.service.role import Needs, Parts, Role, Work

_COMMIT_SECONDS = 1


def _consumed(config: Config) -> list[topics.Topic]:
    return [topics.VERDICTS, topics.DRIFT, *([topics.NOTICES] if config.judges else [])]


class NotifyRole(Role):
    """Tells Slack and other webhooks of escalations, drift, budgets, judges and new failure kinds."""

    name = "notify"

    def why_off(self, config: Config) -> str | None:
        return None if config.notify else "`notify` lists no receiver"

    def needs(self, config: Config) -> Needs:
        return Needs(
            reads={*_consumed(config), topics.NOTIFY_STATE, *([topics.LEDGER] if config.budgets else [])},
            writes={topics.NOTIFY_STATE},
            acls=[Acl("transactional id", self.group(config), "Write")],
        )

    def build(self, parts: Parts) -> Work:
        from sidecar.service.notify.receiver import Receiver
        from sidecar.service.notify.worker import Notifying

        config, cluster = parts.config, parts.cluster
        receivers = [Receiver(each, config.console.address) for each in config.notify]
        worker = Notifying(cluster, receivers, config.budgets)
        names = list(map(cluster.name, _consumed(config)))
        return Work([Consumer(cluster, self.name, names, worker, "single", _COMMIT_SECONDS)])
