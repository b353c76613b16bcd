"""`sidecar verify`."""

import asyncio
import sys
import threading
from collections import Counter
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console

from sidecar.chain.engine import Engine, Job
from sidecar.cli.common import ConfigOption, FileArgument, FormatOption, exit_code, run_async
from sidecar.cli.rows import Rows
from sidecar.errors import InputError
from sidecar.events import NO_USAGE, Verdict
from sidecar.ingest.files import Turn
from sidecar.telemetry import tracing
from sidecar.verifier import Verifier

if TYPE_CHECKING:
    from sidecar.chain.gathering import Gathering
    from sidecar.evaluation.gate import Gate
    from sidecar.evaluation.labelled import Labelled

_AHEAD, _CONVERSATIONS_AHEAD = 1024, 64

Report = Callable[[Turn, Verdict], None]


def verify(
    file: FileArgument,
    config: ConfigOption = None,
    format: FormatOption = None,
    labels: Annotated[
        str | None, typer.Option(metavar="FIELD", help="Score each stage against this field of the rows.")
    ] = None,
    min_recall: Annotated[
        float | None, typer.Option(help="Gate: the least share of bad rows to flag, such as 0.9.")
    ] = None,
    max_false_alarms: Annotated[
        float | None, typer.Option(help="Gate: the largest share of good rows to flag, such as 0.05.")
    ] = None,
    baseline: Annotated[
        Path | None,
        typer.Option(help="Gate: an earlier run's verdicts. No row that it had right may be wrong."),
    ] = None,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Project a month's cost from this sample.")
    ] = False,
    rate: Annotated[float | None, typer.Option(min=0, help="Events a second, for --estimate.")] = None,
) -> None:
    """Run a file's events through the chains, without Kafka. Prints a verdict per line, in input order.

    Verdicts on conversations follow those on turns. With --labels, a row that joins a conversation labels
    that, unless its `scope` is `turn`.
    Exits 0 if all passed, 1 if any failed, 2 for bad input, and 3 if any was left undecided.
    With a gate, it exits 0 if that passes and 1 if not, whatever the verdicts are.
    """
    if estimate != (rate is not None):
        raise InputError("--estimate and --rate go together.")
    gate = _gate(labels, min_recall, max_false_alarms, baseline)
    verifier = Verifier(config=config)
    rows = Rows(file, format, verifier.config.ingest)
    outcomes: Counter[str] = Counter()
    conversations: Counter[str] = Counter()
    usage, labelled, projection = NO_USAGE, None, None
    if labels:
        from sidecar.evaluation.labelled import Labelled

        labelled = Labelled(verifier, labels)
    if rate is not None:
        from sidecar.cli.estimate import show_estimate
        from sidecar.evaluation.estimate import Estimate

        projection = Estimate(rate)

    gathering = None
    if verifier.engine.conversation_chains:
        from sidecar.chain.gathering import Gathering

        gathering = Gathering(verifier.config.conversations)

    def report(turn: Turn, verdict: Verdict) -> None:
        row, event = turn.row or {}, turn.event
        # An exported turn is a case of its own: the rest of its conversation is not in the file.
        joins = gathering and event.conversation and row.get("scope") != "turn"
        if gathering and joins and (chain := verifier.engine.joins(event)):
            gathering.add(chain, event, row.get(labels or ""))
        elif labelled and (labels in row or not gathering):
            labelled.add(turn, verdict)
        show(verdict)

    def report_conversation(verdict: Verdict, given: list[Any]) -> None:
        if labelled:
            labelled.add_conversation(given, verdict)
        show(verdict)

    def show(verdict: Verdict) -> None:
        nonlocal usage
        (conversations if verdict.coverage else outcomes)[verdict.outcome] += 1
        usage += verdict.usage
        if projection:
            projection.add(verdict)
        else:
            sys.stdout.buffer.write(verdict.to_bytes() + b"\n")
            if file == "-":
                sys.stdout.buffer.flush()

    async def check_all() -> None:
        async with verifier:
            await _side_by_side(verifier.engine, rows, report)
            if gathering:
                await _conversations(verifier.engine, gathering, report_conversation)

    with tracing.exporting(verifier.config.tracing.sample):
        if not gathering and all(chain.quick for chain in verifier.engine.chains):
            for turn in rows:
                verifier.engine.begin(job := Job(turn.event))
                report(turn, verifier.engine.now(job))
        else:
            run_async(check_all())
    sys.stdout.flush()
    passes = False
    if outcomes:
        counts = _counts(outcomes)
        if gathering:
            counts += f"; conversations: {_counts(conversations) or 'none, as no event joined one'}"
        cost = "an unknown cost" if usage.cost_usd is None else f"${usage.cost_usd:.4f}"
        print(counts + (f"; {usage.calls:,} judge calls, {cost}" if usage.calls else ""), file=sys.stderr)
        if labelled and gathering and not labelled.cases:
            raise InputError(f"No row or conversation has a label in the field {labels!r}.")
        if projection:
            show_estimate(projection, Console())
        if labelled and gate is not None:
            passes = _show_labelled(labelled, gate)
    rows.finish()
    if gate:
        raise typer.Exit(0 if passes else 1)
    raise typer.Exit(0 if projection else exit_code(outcomes + conversations))


def _gate(
    labels: str | None, min_recall: float | None, max_false_alarms: float | None, baseline: Path | None
) -> "Gate | None":
    if not labels:
        if (min_recall, max_false_alarms, baseline) != (None, None, None):
            raise InputError("--min-recall, --max-false-alarms and --baseline need --labels.")
        return None
    if not all(share is None or 0 <= share <= 1 for share in (min_recall, max_false_alarms)):
        raise InputError("--min-recall and --max-false-alarms are shares from 0 to 1: write 0.9 for 90%.")
    from sidecar.evaluation.gate import Baseline, Gate

    return Gate(min_recall, max_false_alarms, Baseline(baseline) if baseline else None)


def _show_labelled(labelled: "Labelled", gate: "Gate") -> bool:
    from sidecar.cli.gate import show_gate
    from sidecar.cli.labels import show_scoreboard

    show_scoreboard(labelled.board, Console(stderr=True))
    return show_gate(gate, labelled.cases, labelled.scores())


def _counts(outcomes: Counter[str]) -> str:
    return ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.most_common())


async def _conversations(
    engine: Engine, gathering: "Gathering", report: Callable[[Verdict, list[Any]], None]
) -> None:
    jobs = gathering.jobs()
    while batch := list(islice(jobs, _CONVERSATIONS_AHEAD)):
        verdicts = await asyncio.gather(*(engine.finish(job) for job, _ in batch))
        for verdict, (_, labels) in zip(verdicts, batch, strict=True):
            report(verdict, labels)


async def _side_by_side(engine: Engine, rows: Rows, report: Report) -> None:
    """Reads on a thread, since standard input may keep us waiting while judges answer."""
    loop, room = asyncio.get_running_loop(), threading.Semaphore(_AHEAD)
    begun: asyncio.Queue[tuple[Turn, asyncio.Task[Verdict]] | Exception | None] = asyncio.Queue()

    def begin(turn: Turn) -> None:
        begun.put_nowait((turn, asyncio.create_task(engine.check(Job(turn.event)))))

    def read() -> None:
        ending = None
        try:
            for turn in rows:
                room.acquire()
                loop.call_soon_threadsafe(begin, turn)
        except Exception as error:
            ending = error
        if not loop.is_closed():
            loop.call_soon_threadsafe(begun.put_nowait, ending)

    threading.Thread(target=read, daemon=True).start()
    while (item := await begun.get()) is not None:
        if isinstance(item, Exception):
            raise item
        report(item[0], await item[1])
        room.release()
