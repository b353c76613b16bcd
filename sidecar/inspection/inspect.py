"""From a file to a report."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from sidecar.config import Config
from sidecar.drift.detectors import Floats
from sidecar.drift.meaning import for_embedding
from sidecar.drift.stream import LEXICAL
from sidecar.errors import ConfigError, InputError
from sidecar.events import AgentOutput
from sidecar.ingest.containers import Origin, name_of
from sidecar.ingest.files import Skipped, read
from sidecar.inspection.columns import Columns, TurnColumns
from sidecar.inspection.lexical import word_vectors
from sidecar.inspection.report import Report
from sidecar.inspection.sequence import Vectors, detect
from sidecar.inspection.windows import FIRM_CONVERSATIONS, PER_WINDOW, compare
from sidecar.text.phrases import PHRASES

if TYPE_CHECKING:
    from sidecar.verifier import Verifier

Progress = Callable[[str, int, int | None], None]
"""Told the step, and how much of it is done out of how much."""

SAMPLE = 3000
MOST_STREAMS = 20
_FAULTS_NAMED = 20
_BATCH = 128


class _Reading:
    def __init__(self, origin: Origin, format: str | None, config: Config) -> None:
        self._read = partial(read, origin, format, settings=config.ingest)
        self.passed_over: Counter[str] = Counter()
        self.faults: list[str] = []
        self.unreadable = 0

    def turns(self, progress: Callable[[int, int | None], None] | None = None) -> Iterator[AgentOutput]:
        self.passed_over, self.faults, self.unreadable = Counter(), [], 0
        for event in self._read(self._skip, on_progress=progress):
            if event.output is None:
                self.passed_over["no reply, only tool calls or candidates"] += 1
            else:
                yield event

    def batches(self, progress: Callable[[int, int | None], None]) -> Iterator[list[AgentOutput]]:
        """Reading and measuring are both quicker for not alternating at every turn.

        A batch also ends with the block of the file that it began in, so large turns are not held together.
        """
        batch: list[AgentOutput] = []
        block_ended = False

        def advance(done: int, total: int | None) -> None:
            nonlocal block_ended
            block_ended = True
            progress(done, total)

        for event in self.turns(advance):
            batch.append(event)
            if block_ended or len(batch) == _BATCH:
                yield batch
                batch, block_ended = [], False
        yield batch

    def _skip(self, skipped: Skipped) -> None:
        self.unreadable += skipped.fault
        if not skipped.fault:
            self.passed_over[skipped.reason] += 1
        elif self.unreadable <= _FAULTS_NAMED:
            self.faults.append(f"{skipped.place}: {skipped.reason}")


def inspect_file(
    origin: Origin,
    config: Config,
    *,
    semantic: bool = True,
    judge: "bool | Verifier" = False,
    name: str | None = None,
    format: str | None = None,
    sample: int = SAMPLE,
    progress: Progress = lambda step, done, total: None,
) -> Report:
    """Blocks. Nothing leaves the machine without `judge`, for which a stream must be seekable.

    `judge` is True for the config's first judge and the default budget, or what `judging.prepare` gave.
    """
    if judge:
        from sidecar.inspection import judging

        verifier = judging.prepare(config, None, None) if judge is True else judge
    name = name or name_of(origin)
    reading, columns = _Reading(origin, format, config), Columns(config.drift.by, sample)
    for events in reading.batches(partial(progress, "Reading")):
        columns.add(events)
    if not columns.count:
        raise InputError(reading.faults[0] if reading.faults else f"{name} holds no assistant turns.")
    streams, stream_count = columns.streams(MOST_STREAMS)
    compared = len(streams[0].places) >= 2 * PER_WINDOW
    texts = columns.texts() if compared else {}
    basis, vectors = _embedded(texts, config, progress) if semantic and compared else _counted(texts)
    report = Report(
        file=name,
        turns=columns.count,
        conversations=columns.conversations(),
        exploratory=True,
        comparison="semantic" if semantic else "lexical",
        embedder=None if basis == LEXICAL else basis,
        streams=[],
        windows=[],
        alerts=[],
        passed_over=dict(reading.passed_over.most_common()),
        unreadable=reading.unreadable,
        faults=reading.faults,
        notes=[],
    )
    done = 0

    def advance(turns: int) -> None:
        nonlocal done
        progress("Comparing", done := done + turns, report.turns)

    for turns in streams:
        sequential = detect(turns, vectors, basis, config.drift, advance)
        comparison = compare(
            turns, vectors, "meaning" if report.embedder else "lexical", config.drift.min_shift, sequential
        )
        report.streams.append(comparison.stream)
        report.windows += comparison.windows
        report.alerts += comparison.changes
    report.exploratory = all(stream.exploratory for stream in report.streams)
    report.notes = list(_notes(report, streams, stream_count, len(vectors)))
    if judge:
        progress("Judging", 0, None)
        if hasattr(origin, "seek"):
            origin.seek(0)
        report.judge, report.usage, notes = judging.judge(verifier, streams, report.windows, reading.turns())
        report.notes += notes
    return report


def _embedded(texts: dict[int, dict[str, str]], config: Config, progress: Progress) -> tuple[str, Vectors]:
    from sidecar.models.library import Library

    progress("Loading the model", 0, None)
    try:
        embedder = Library(config.models).embedder()
    except ConfigError as error:
        raise ConfigError(f"{str(error).rstrip('.')}. --no-semantic needs no model.") from None
    listed = [for_embedding(text) for sides in texts.values() for text in sides.values()]
    # Like lengths side by side waste the least on padding.
    distinct = sorted(set(listed), key=lambda text: (len(text), text))
    rows: dict[str, Floats] = {}
    for start in range(0, len(distinct), _BATCH):
        batch = distinct[start : start + _BATCH]
        rows.update(zip(batch, embedder.embed_now(batch), strict=True))
        progress("Embedding", len(rows), len(distinct))
    return embedder.name, _by_turn(texts, map(rows.__getitem__, listed))


def _counted(texts: dict[int, dict[str, str]]) -> tuple[str, Vectors]:
    return LEXICAL, _by_turn(
        texts, iter(word_vectors([text for sides in texts.values() for text in sides.values()]))
    )


def _by_turn(texts: dict[int, dict[str, str]], rows: Iterator[Floats]) -> Vectors:
    return {place: {side: next(rows) for side in sides} for place, sides in texts.items()}


def _notes(report: Report, streams: list[TurnColumns], stream_count: int, sampled: int) -> Iterator[str]:
    if len(streams[0].places) < 2 * PER_WINDOW:
        yield f"Nothing was compared: that takes {2 * PER_WINDOW} turns of one stream."
    elif small := [stream.stream for stream in report.streams if stream.exploratory]:
        which = f" for {', '.join(small)}" if len(streams) > 1 else ""
        yield (
            f"Exploratory{which}: a window has fewer than {FIRM_CONVERSATIONS} conversations, so only large changes "
            "show, and one conversation can look like a change."
        )
    if stream_count > len(streams):
        yield f"Only the {len(streams)} largest of {stream_count:,} streams are shown. `--by none` joins them all."
    if all(turns.times is None for turns in streams):
        yield "The turns have no times, so they are taken in the file's order."
    if report.comparison == "lexical":
        yield "The comparison of subjects is lexical: it counts words, and knows nothing of their meaning."
    if 0 < sampled < report.turns:
        yield f"Subjects were compared on an even sample of {sampled:,} turns; everything else on all."
    known = sum(estimate.known for window in report.windows if (estimate := window.signals["refusal"]))
    if unknown := sum(window.turns for window in report.windows) - known:
        yield (
            f"Refusals, hedging and apologies are unknown for {unknown:,} turns: "
            f"they are recognised in {', '.join(PHRASES)} only."
        )
