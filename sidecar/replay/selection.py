"""Finds the stored events that a replay is about."""

from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from sidecar.chain.engine import Job
from sidecar.config import Config
from sidecar.errors import InputError
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.reader import Place, Reader
from sidecar.kafka.records import Partition, Record
from sidecar.replay.history import History, Standing
from sidecar.service.decoding.jobs import Decoding

# A record's time comes from its producer's clock, and its verdict's from ours.
_SKEW = timedelta(hours=1)


@dataclass(frozen=True)
class Selection:
    """The ranges narrow down `unverified` and `dead_letters`. Without those, all in the ranges is taken."""

    unverified: bool = False
    dead_letters: bool = False
    since: datetime | None = None
    until: datetime | None = None
    topic: str | None = None
    partition: int | None = None
    from_offset: int | None = None
    to_offset: int | None = None
    """Inclusive."""
    paced: bool = False
    """With `unverified`: also what pacing left out, though a budget still paces."""

    @property
    def picks(self) -> bool:
        return self.unverified or self.dead_letters


class Selector:
    """Reads outside any group, so the live one never notices. It counts what it leaves in `left`."""

    def __init__(
        self, config: Config, cluster: Cluster, selection: Selection, history: History, left: Counter[str]
    ) -> None:
        self._cluster = cluster
        self._inputs = [topic.name for topic in config.topics.input]
        self._decoding = Decoding(config, cluster)
        self._selection = selection
        self._history = history
        self._left = left
        self._ranges: dict[Partition, tuple[int, int]] = {}
        self._committed: dict[Partition, int] = {}

    async def jobs(self) -> AsyncIterator[tuple[Job, Standing | None]]:
        """Each event, with the verdict that stands for it."""
        # First the offsets and then the verdicts, so that each committed record's verdict is among them.
        self._committed = await self._cluster.committed("verify")
        await self._read_history()
        for partition, (start, end) in self._ranges.items():
            async for record in self._records(partition, start, end):
                try:
                    jobs = await self._decoding.jobs(record)
                except InputError:
                    self._left["unreadable"] += 1
                    continue
                for job in jobs:
                    for old in self._superseded(record, job.event.id or ""):
                        yield job, old

    async def locate(self) -> None:
        """Call it before `jobs`. Raises if the selection names what does not exist."""
        asked = self._selection
        if asked.topic and asked.topic not in self._inputs:
            raise InputError(
                f"{asked.topic} is not an input topic; the config has {', '.join(self._inputs)}."
            )
        async with Reader(self._cluster, [asked.topic] if asked.topic else self._inputs) as reader:
            partitions = [each for each in reader.partitions if asked.partition in (None, each.partition)]
            starts = await reader.offsets(asked.since or dict.fromkeys(partitions, 0))
            ends = await reader.offsets(asked.until or "latest")
        if not partitions:
            raise InputError(f"No input topic has a partition {asked.partition}.")
        if len(partitions) > 1 and (asked.from_offset, asked.to_offset) != (None, None):
            raise InputError("Offsets belong to one partition: name it with --partition and --topic.")
        last = float("inf") if asked.to_offset is None else asked.to_offset
        self._ranges = {
            partition: (max(starts[partition], asked.from_offset or 0), int(min(ends[partition], last + 1)))
            for partition in partitions
        }

    async def _read_history(self) -> None:
        asked, history = self._selection, self._history
        start: Place = asked.since - _SKEW if asked.since else "earliest"
        async with Reader(self._cluster, [self._cluster.name(topics.VERDICTS)], start) as reader:
            async for records in reader.until():
                history.add_verdicts(records)
        if asked.unverified:
            history.want_unverified()
            self._count_unreachable()
        if asked.dead_letters:
            async with Reader(self._cluster, [self._cluster.name(topics.DEAD_LETTERS)], start) as reader:
                async for records in reader.until():
                    history.want_dead_letters(records)

    def _count_unreachable(self) -> None:
        """Such as the verdicts of `/v1/verify`, whose events were never on a topic."""
        asked = self._selection
        if (asked.topic, asked.partition, asked.from_offset, asked.to_offset) == (None,) * 4:
            since = asked.since.timestamp() if asked.since else 0
            until = asked.until.timestamp() if asked.until else float("inf")
            if count := self._history.unverified_outside(self._inputs, since, until):
                self._left["no_record"] = count

    async def _records(self, partition: Partition, start: int, end: int) -> AsyncIterator[Record]:
        picks, missing = self._selection.picks, 0
        if picks:
            missing, start, end = self._history.wanted(partition, start, end)
        if start >= end:
            return
        async with Reader(self._cluster, [partition.topic], {partition: start}) as reader:
            async for records in reader.until({partition: end}):
                for record in self._history.among(records) if picks and records else records:
                    missing -= 1
                    yield record
        if missing > 0:
            self._left["gone"] += missing

    def _superseded(self, record: Record, event_id: str) -> list[Standing | None]:
        asked, standing = self._selection, self._history.standing(record, event_id)
        if standing:
            chosen = [old for old in standing if old.outcome == "unverified"] if asked.picks else standing[:1]
            fresh = [old for old in chosen if not old.taken]
            for old in fresh:
                self._history.take(old)
            return [*fresh]
        if asked.picks:
            return [None] if asked.dead_letters else []
        if record.offset >= self._committed.get(Partition(record.topic, record.partition), float("inf")):
            self._left["pending"] += 1
            return []
        return [None]
