"""Gets a deferred event back from its input topic."""

import asyncio
import contextlib
from collections.abc import Sequence

from sidecar.chain.engine import Job
from sidecar.config import Config
from sidecar.ingest.registry import RegistryError
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.deferred import offset_and_part
from sidecar.kafka.records import Record
from sidecar.kafka.removals import Cause, Removals
from sidecar.kafka.rereader import Rereader
from sidecar.service.decoding.jobs import Decoding
from sidecar.service.verify.backlog import Origin
from sidecar.service.verify.inputs import LONGEST_PAUSE_SECONDS

_KEPT_BYTES = 8 * 2**20


class Rereading:
    """It decodes apart from the live input, whose memory of traces old spans must not push out."""

    def __init__(self, config: Config, cluster: Cluster, topics: Sequence[str], removals: Removals) -> None:
        self._decoding, self._removals = Decoding(config, cluster), removals
        self._rereader = Rereader(cluster, topics)
        self._recalling = asyncio.Lock()
        self._removed: dict[tuple[Origin, Cause], int] = {}
        self._unclaimed: dict[tuple[str, int, int, int], dict[int, Job]] = {}
        """The other jobs of the latest records of spans, by part. Else each answer would cost a decoding of all."""

    def close(self) -> None:
        self._rereader.close()
        self._unclaimed.clear()

    async def record(self, origin: Origin, place: int) -> Record | None:
        """None if Kafka has removed it, which is reported."""
        record = (
            None if origin.stale else await self._rereader.read(origin.partition, offset_and_part(place)[0])
        )
        if record and not origin.stale:
            return record
        if not self._removed:
            # One line in the log for all that went together.
            asyncio.get_running_loop().call_later(0.2, self._report)
        key: tuple[Origin, Cause] = origin, "recreated" if origin.stale else "retention"
        self._removed[key] = self._removed.get(key, 0) + 1
        return None

    async def job(self, record: Record, place: int) -> Job | None:
        """None for an answer that later spans have shown to need no verdict. Raises `InputError`."""
        if record.topic in self._decoding.span_topics:
            async with self._recalling:
                return await self._answer(record, offset_and_part(place)[1])
        while True:
            with contextlib.suppress(RegistryError):
                return next(iter(await self._decoding.jobs(record)), None)
            await asyncio.sleep(LONGEST_PAUSE_SECONDS)

    async def _answer(self, record: Record, part: int) -> Job | None:
        # The time tells it from a record at the same offset of a topic that was made anew.
        key, kept = (record.topic, record.partition, record.offset, record.timestamp), self._unclaimed
        if part not in kept.get(key, ()):
            jobs = await self._decoding.jobs(record)
            while sum(job.size for others in kept.values() for job in others.values()) > _KEPT_BYTES:
                del kept[next(iter(kept))]
            kept[key] = {job.part: job for job in jobs}
        job = kept[key].pop(part, None)
        if not kept[key]:
            del kept[key]
        return job

    def _report(self) -> None:
        removed, self._removed = self._removed, {}
        for (origin, cause), count in removed.items():
            self._removals.report(origin.partition, cause, count)
