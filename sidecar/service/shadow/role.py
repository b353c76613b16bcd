"""What the `shadow` role needs, and how it is put together."""

from sidecar.config import Config
from sidecar.kafka import topics
from sidecar.service.role import Needs, Parts, Role, Work


class ShadowRole(Role):
    """Runs each new event through every shadow chain that matches. It cannot publish a live verdict."""

    name = "shadow"

    def why_off(self, config: Config) -> str | None:
        return None if config.shadow_chains else "no chain has `shadow: true`"

    def needs(self, config: Config) -> Needs:
        return Needs({topics.INPUT, topics.DEFERRED}, {topics.SHADOW_VERDICTS, topics.DEFERRED}, engine=True)

    def build(self, parts: Parts) -> Work:
        from sidecar.service.shadow.worker import Shadowing

        def live_lag() -> int:
            live = parts.consumers.get("verify")
            return sum(live.lag().values()) if live else 0

        worker = Shadowing(parts.config, parts.cluster, parts.resources, live_lag)
        return Work([worker.consumer], [worker.close_judges_at_the_end])
