"""What the `verify` role needs, and how it is put together."""

from functools import partial

from sidecar.config import Config
from sidecar.kafka import topics
from sidecar.kafka.access import Acl
from sidecar.service.role import Needs, Parts, Role, Server, Work


class VerifyRole(Role):
    """Runs each event of the input topics through its chain. It also serves the HTTP gate."""

    name = "verify"

    def needs(self, config: Config) -> Needs:
        writes = {
            topics.VERDICTS, topics.ESCALATIONS, topics.RETRIES, topics.RETRY_WAITS, topics.DEAD_LETTERS,
            topics.DEFERRED,
        }  # fmt: skip
        if config.judges:
            writes.add(topics.NOTICES)
        if config.drift.enabled:
            writes.add(topics.SIGNALS)
        if config.ingest.gate.enabled:
            writes.add(topics.INPUT)
        acls = [
            Acl("transactional id", f"{self.group(config)}.{topic.name}.", "Write", prefixed=True)
            for topic in config.topics.input
            if config.kafka.delivery == "exactly_once"
        ]
        return Needs({topics.INPUT, topics.DEFERRED}, writes, acls, engine=True)

    def build(self, parts: Parts) -> Work:
        from sidecar.service.verify.outages import announce
        from sidecar.service.verify.worker import Verifying

        config, cluster, engine, signals = parts.config, parts.cluster, parts.engine(), None
        if config.drift.enabled:
            from sidecar.service.verify.signals import SignalPublisher

            signals = SignalPublisher(config.drift, cluster, parts.resources)
        worker = Verifying(config, cluster, engine, parts.resources.judges, signals)
        servers: list[Server] = [partial(announce, cluster, parts.resources.judges)] if config.judges else []
        if not config.ingest.gate.enabled:
            return Work([worker.consumer], servers)
        from sidecar.service.http.ingest import Gate

        gate = Gate(config, cluster, parts.status, engine, signals, worker.drawn)
        return Work([worker.consumer], [*servers, gate.serve, gate.recorder.catch_up])
