"""What the `scores` role needs, and how it is put together."""

from sidecar.config import Config
from sidecar.kafka import topics
from sidecar.kafka.access import Acl
from sidecar.kafka.cluster import group_of
from sidecar.kafka.consumer import Consumer
from sidecar.service.role import Needs, Parts, Role, Work

_CONSUMED = (topics.VERDICTS, topics.REVIEWS)


class ScoresRole(Role):
    """Writes verdicts and decisions onto agents' spans. Each server has a consumer group, and so its own backlog."""

    name = "scores"

    def why_off(self, config: Config) -> str | None:
        return None if config.scores else "`scores` lists no server"

    def needs(self, config: Config) -> Needs:
        return Needs(_CONSUMED, (), [Acl("group", group, "Read") for group in self._groups(config)])

    def group(self, config: Config) -> str:
        return self._groups(config)[0]

    def _groups(self, config: Config) -> list[str]:
        return [group_of(config.kafka, f"{self.name}.{each.label}") for each in config.scores]

    def build(self, parts: Parts) -> Work:
        from sidecar.service.scores.worker import Scoring

        cluster = parts.cluster
        names = list(map(cluster.name, _CONSUMED))
        return Work(
            [
                Consumer(cluster, f"{self.name}.{each.label}", names, Scoring(each, cluster), "at_least_once")
                for each in parts.config.scores
            ]
        )
