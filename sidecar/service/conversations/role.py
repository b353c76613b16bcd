"""What the `conversations` role needs, and how it is put together."""

from functools import partial

from sidecar.config import Config
from sidecar.kafka import topics
from sidecar.kafka.access import Acl
from sidecar.kafka.cluster import group_of
from sidecar.kafka.consumer import Consumer
from sidecar.service.role import Needs, Parts, Role, Work

MARKING = "turns"
"""Its second consumer group, which reads the input topics."""
_COMMIT_SECONDS = 0.5


class ConversationsRole(Role):
    """Waits for each conversation to end, reads its turns back, and runs its chain on the whole."""

    name = "conversations"

    def why_off(self, config: Config) -> str | None:
        return None if config.has_conversations else "no chain has `scope: conversation`"

    def needs(self, config: Config) -> Needs:
        return Needs(
            reads={topics.INPUT, topics.TURNS, topics.CONVERSATION_STATE},
            writes={topics.VERDICTS, topics.ESCALATIONS, topics.TURNS, topics.CONVERSATION_STATE},
            acls=[
                Acl("transactional id", f"{self.group(config)}.", "Write", prefixed=True),
                Acl("group", group_of(config.kafka, MARKING), "Read"),
            ],
            engine=True,
        )

    def build(self, parts: Parts) -> Work:
        from sidecar.service.conversations.closing import Closing
        from sidecar.service.conversations.marks import Marking
        from sidecar.service.conversations.worker import Following

        config, cluster = parts.config, parts.cluster
        worker, names = Following(config, cluster, parts.resources.judges), [cluster.name(topics.TURNS)]
        closing = Closing(config, cluster, parts.engine(), worker.held)
        consumer = Consumer(cluster, self.name, names, worker, "per_partition", _COMMIT_SECONDS)
        marking = Marking(config, cluster, parts.engine())
        return Work([marking.consumer, consumer], [partial(closing.run, parts.status.connected)])
