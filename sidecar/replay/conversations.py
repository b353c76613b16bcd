"""Finds the stored conversations that a replay is about."""

from collections.abc import AsyncIterator, Iterator

from sidecar.chain.conversation import conversation_job
from sidecar.chain.engine import Engine, Job
from sidecar.config import Config
from sidecar.events import Verdict
from sidecar.kafka.cluster import Cluster
from sidecar.replay.history import History, Standing
from sidecar.replay.selection import Selection
from sidecar.service.decoding.turns import read_turns, whole_of

_BATCH_TURNS, _BATCH_BYTES = 4000, 16 * 2**20


async def conversation_jobs(
    config: Config, cluster: Cluster, engine: Engine, selection: Selection, history: History
) -> AsyncIterator[tuple[Job | None, Standing]]:
    """Each on the turns that its latest verdict covered. The job is None if one of those is gone."""
    for batch in _batches(selection, history):
        wanted = [verdict.coverage.turns if verdict.coverage else [] for verdict, _ in batch]
        for (verdict, old), turns in zip(batch, await read_turns(cluster, config, wanted), strict=True):
            coverage = verdict.coverage
            if coverage is None or len(turns) < len(coverage.turns):
                yield None, old
            elif chain := engine.joins(whole := whole_of(verdict, coverage, turns)):
                yield conversation_job(chain, whole, coverage, old.id), old


def _batches(asked: Selection, history: History) -> Iterator[list[tuple[Verdict, Standing]]]:
    """A conversation lies on no one partition, so a selection by place takes none."""
    if (asked.topic, asked.partition, asked.from_offset, asked.to_offset) != (None,) * 4:
        return
    if asked.dead_letters and not asked.unverified:
        return
    batch, turns, size = [], 0, 0
    for verdict, old in history.conversations():
        if (asked.since and verdict.time < asked.since) or (asked.until and verdict.time >= asked.until):
            continue
        if asked.unverified and old.outcome != "unverified":
            continue
        batch.append((verdict, old))
        for turn in verdict.coverage.turns if verdict.coverage else ():
            turns, size = turns + 1, size + turn.size
        if turns >= _BATCH_TURNS or size >= _BATCH_BYTES:
            yield batch
            batch, turns, size = [], 0, 0
    yield batch
