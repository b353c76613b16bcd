"""`sidecar verify`."""

import asyncio
import sys
import threading
from collections import Counter
from collections.abc import Callable
from typing import Annotated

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

_AHEAD = 1024

Report = Callable[[Turn, Verdict], None]


def verify(
    file: FileArgument,
    config: ConfigOption = None,
    format: FormatOption = None,
    labels: Annotated[
        str | None, typer.Option(metavar="FIELD", help="Score each stage against this field of the rows.")
    ] = None,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Project a month's cost from this sample.")
    ] = False,
    rate: Annotated[float | None, typer.Option(min=0, help="Events a second, for --estimate.")] = None,
) -> None:
    """Run a file's events through the chains, without Kafka. Prints a verdict per line, in input order.

    Exits 0 if all passed, 1 if any failed, 2 for bad input, and 3 if any was left undecided.
    """
    if estimate != (rate is not None):
        raise InputError("--estimate and --rate go together.")
    verifier = Verifier(config=config)
    rows = Rows(file, format, verifier.config.ingest)
    outcomes: Counter[str] = Counter()
    usage, scoreboard, projection = NO_USAGE, None, None
    if labels:
        from sidecar.cli.labels import show_scoreboard
        from sidecar.evaluation.labels import Scoreboard

        scoreboard = Scoreboard()
    if rate is not None:
        from sidecar.cli.estimate import show_estimate
        from sidecar.evaluation.estimate import Estimate

        projection = Estimate(rate)

    def report(turn: Turn, verdict: Verdict) -> None:
        nonlocal usage
        outcomes[verdict.outcome] += 1
        usage += verdict.usage
        if scoreboard and labels:
            if labels not in (turn.row or {}):
                raise InputError(f"{turn.place}: the row has no field {labels!r}.")
            scoreboard.add((turn.row or {})[labels], verdict)
        if projection:
            projection.add(verdict)
        else:
            sys.stdout.buffer.write(verdict.to_bytes() + b"\n")
            if file == "-":
                sys.stdout.buffer.flush()

    with tracing.exporting(verifier.config.tracing.sample):
        if all(chain.quick for chain in verifier.engine.chains):
            for turn in rows:
                verifier.engine.begin(job := Job(turn.event))
                report(turn, verifier.engine.now(job))
        else:
            run_async(_side_by_side(verifier, rows, report))
    sys.stdout.flush()
    if outcomes:
        counts = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.most_common())
        cost = "an unknown cost" if usage.cost_usd is None else f"${usage.cost_usd:.4f}"
        print(counts + (f"; {usage.calls:,} judge calls, {cost}" if usage.calls else ""), file=sys.stderr)
        if scoreboard:
            show_scoreboard(scoreboard, Console(stderr=True))
        if projection:
            show_estimate(projection, Console())
    rows.finish()
    raise typer.Exit(0 if projection else exit_code(outcomes))


async def _side_by_side(verifier: Verifier, rows: Rows, report: Report) -> None:
    """Reads on a thread, since standard input may keep us waiting while judges answer."""
    loop, room = asyncio.get_running_loop(), threading.Semaphore(_AHEAD)
    begun: asyncio.Queue[tuple[Turn, asyncio.Task[Verdict]] | Exception | None] = asyncio.Queue()
    engine: Engine = verifier.engine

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
    async with verifier:
        while (item := await begun.get()) is not None:
            if isinstance(item, Exception):
                raise item
            report(item[0], await item[1])
            room.release()
