"""`sidecar tail`."""

import contextlib
import sys
from collections.abc import Iterable, Iterator
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from sidecar.cli.common import ConfigOption, run_async
from sidecar.cli.terminal import STYLES, printable
from sidecar.config import Config, load
from sidecar.events import Verdict
from sidecar.events.verdict import Outcome
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Record
from sidecar.service.decoding.verdicts import verdict_of


def tail(
    config: ConfigOption = None,
    from_beginning: Annotated[
        bool, typer.Option("--from-beginning", help="Start with the oldest verdict.")
    ] = False,
    outcome: Annotated[Outcome | None, typer.Option(help="Only verdicts with this outcome.")] = None,
    count: Annotated[int | None, typer.Option("--count", "-n", min=1, help="Stop after this many.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="JSON lines on a terminal too.")] = False,
) -> None:
    """Follow verdicts: a readable line each on a terminal, and JSON lines into a pipe."""
    with contextlib.suppress(KeyboardInterrupt):
        run_async(_follow(load(config), from_beginning, outcome, count, as_json or not sys.stdout.isatty()))


async def _follow(
    config: Config, from_beginning: bool, outcome: str | None, count: int | None, as_json: bool
) -> None:
    console, shown = Console(), 0
    async with (
        Cluster(config.kafka, config.topics) as cluster,
        Reader(
            cluster, [cluster.name(topics.VERDICTS)], "earliest" if from_beginning else "latest"
        ) as reader,
    ):
        print(f"Following {cluster.name(topics.VERDICTS)}.", file=sys.stderr)
        while True:
            for verdict in verdicts(await reader.poll()):
                if outcome and verdict.outcome != outcome:
                    continue
                if as_json:
                    sys.stdout.buffer.write(verdict.to_bytes() + b"\n")
                else:
                    console.print(line(verdict), soft_wrap=True)
                if (shown := shown + 1) == count:
                    return
            sys.stdout.flush()


def verdicts(records: Iterable[Record]) -> Iterator[Verdict]:
    for record in records:
        if verdict := verdict_of(record):
            yield verdict
        else:
            print(f"Not a verdict: partition {record.partition}, offset {record.offset}.", file=sys.stderr)


def line(verdict: Verdict) -> Text:
    return Text.assemble(
        (f"{verdict.outcome:<11}", f"bold {STYLES.get(verdict.outcome, 'dim')}"),
        f"{verdict.action:<9}",
        (printable(f"{verdict.agent}/{verdict.event_id}").ljust(24), "cyan"),
        " ",
        ("Conversation: " if verdict.scope == "conversation" else "", "bold"),
        printable(verdict.reason),
    )
