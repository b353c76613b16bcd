"""Brings a conversation's turns together on one partition of the turns topic, wherever they arrived."""

from sidecar.chain.engine import Engine, Job
from sidecar.config import Config
from sidecar.conversations.roster import turn_ref
from sidecar.events.verdict import TurnRef
from sidecar.events.wire import Published
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.commit_group import CommitGroup, InFlight, PausePartition, Worker
from sidecar.kafka.consumer import Consumer
from sidecar.kafka.records import Outgoing, Record
from sidecar.service.conversations.role import MARKING
from sidecar.service.verify.inputs import Inputs
from sidecar.telemetry.logs import log


class TurnMark(Published):
    """Says that an event belongs to a conversation, and where it lies. It holds no text."""

    group: str
    """The `kafka.group` that wrote it. Deployments with other input topics may share the turns topic."""
    chain: str
    tenant: str | None = None
    agent: str
    conversation: str
    turn: TurnRef
    history: bool = False
    """Whether the event was over a day old when the group first started."""
    traceparent: str | None = None


class Marking(Worker):
    """Reads the input beside the `verify` role, so that no turn's judge holds up a conversation."""

    def __init__(self, config: Config, cluster: Cluster, engine: Engine) -> None:
        names = [topic.name for topic in config.topics.input]
        self.consumer = Consumer(cluster, MARKING, names, self, "at_least_once")
        self._inputs = Inputs(config, cluster, self, self.consumer.lag, quiet=True)
        self._group = config.kafka.group
        self._engine, self._topic = engine, cluster.name(topics.TURNS)

    async def open(self, commit_group: CommitGroup) -> None:
        await self._inputs.open(commit_group)

    def handle(self, record: Record, in_flight: InFlight) -> None:
        try:
            self._inputs.handle(record, in_flight)
        except PausePartition:
            raise
        except Exception as error:
            log.error("an event could not join its conversation", exc_info=error)

    def accept(self, job: Job, in_flight: InFlight) -> None:
        event = job.event
        if event.conversation and (chain := self._engine.joins(event)):
            mark = TurnMark(
                group=self._group,
                chain=chain.name,
                tenant=event.tenant,
                agent=event.agent,
                conversation=event.conversation,
                turn=turn_ref(event, job.source, job.size),
                history=in_flight.window.is_history(in_flight.offset, in_flight.timestamp),
                traceparent=job.trace.header()[1].decode() if job.trace else None,
            )
            # The key is the id alone, so that a look-up by it reads one partition.
            in_flight.publish(Outgoing(self._topic, event.conversation.encode(), mark.to_bytes()))

    def refuse(self, record: Record, reason: str, in_flight: InFlight) -> None:
        """The `verify` role writes its dead letter."""

    def problem(self) -> str | None:
        return self._inputs.problem()

    def wind_down(self, commit_group: CommitGroup) -> None:
        self._inputs.wind_down(commit_group)

    def close(self, commit_group: CommitGroup) -> None:
        self._inputs.close(commit_group)
