"""What the `review` role needs, and how it is put together."""

from sidecar.config import Config
from sidecar.kafka import topics
from sidecar.kafka.access import Acl
from sidecar.kafka.consumer import Consumer
from sidecar.service.role import Needs, Parts, Role, Work

_CONSUMED = (topics.VERDICTS, topics.ESCALATIONS, topics.REVIEWS, topics.RETRY_WAITS, topics.DEAD_LETTERS)


def _consumed(config: Config) -> set[topics.Topic]:
    return {*_CONSUMED, *([topics.NOTICES] if config.judges else [])}


class ReviewRole(Role):
    """Keeps the review queues, and turns people's decisions into verdicts. Its needs include the console's."""

    name = "review"

    def needs(self, config: Config) -> Needs:
        state = {topics.REVIEW_STATE, topics.REVIEW_CLAIMS}
        reads = {*_consumed(config), *state, topics.INPUT, topics.DRIFT}
        writes = {*state, topics.VERDICTS, topics.ESCALATIONS, topics.REVIEWS, topics.DEAD_LETTERS}
        if config.judges:
            writes.add(topics.NOTICES)
        if config.drift.enabled:
            reads.add(topics.MONITOR_STATE)
            writes.add(topics.SIGNALS)
        if config.shadow_chains:
            reads.add(topics.SHADOW_VERDICTS)
        if config.has_conversations:
            reads.add(topics.TURNS)
        acls = [
            Acl("transactional id", self.group(config), "Write"),
            Acl("group", config.kafka.group, "Describe"),
        ]
        # What follows an unanswered retry or a dismissal may spend, which must count toward shared budgets.
        retries = any("retry" in chain.on_fail + chain.on_uncertain for chain in config.live_chains.values())
        return Needs(reads, writes, acls, engine=retries or bool(config.budgets and config.judges))

    def build(self, parts: Parts) -> Work:
        from sidecar.service.review.worker import Reviewing

        config, cluster = parts.config, parts.cluster
        names = sorted({*map(cluster.name, _consumed(config)), *config.review.topics})
        worker = Reviewing(config, cluster, parts.engine, parts.status.stopping)
        return Work([Consumer(cluster, self.name, names, worker, "single")])
