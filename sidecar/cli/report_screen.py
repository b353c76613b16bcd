"""The failure report in a terminal. All names and reasons pass through `printable`."""

from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from sidecar.cli.terminal import printable
from sidecar.console import report_wording
from sidecar.console.wording import number, percent, relative
from sidecar.review.report import Example, Failure, Report
from sidecar.review.themes import Themes


def print_report(fields: Any) -> None:
    report, console = Report.model_validate(fields), Console()
    if not console.is_terminal:
        console.width = 160
    for warning in report_wording.warnings(report):
        console.print(Text(warning, "yellow"))
    console.print(Text(report_wording.summary(report)))
    if report.failures:
        console.print(Padding(_ranking(report), (1, 0, 0, 0), expand=False))
    for rank, (failure, given) in enumerate(zip(report.failures, fields["failures"], strict=True), 1):
        if failure.examples:
            console.print(Text(f"\n{rank}. {printable(failure.agent)}: {_kind(failure)}", "bold"))
            _print_examples(console, failure, given.get("themes"))


def _ranking(report: Report) -> Table:
    figures = ("Count", "Trend", "First seen", "Overturned")
    table = Table(
        Column("", justify="right", no_wrap=True),
        Column("Agent", overflow="fold"),
        Column("Failure", overflow="fold"),
        *(Column(name, justify="right", no_wrap=True) for name in figures),
        box=None,
        pad_edge=False,
    )
    for rank, failure in enumerate(report.failures, 1):
        overturned = f"{percent(failure.overturned_share)} of {number(failure.reviewed)}"
        table.add_row(
            str(rank),
            Text(printable(failure.agent)),
            Text(_kind(failure)),
            number(failure.count),
            report_wording.trend(failure),
            relative(failure.first_seen),
            Text(
                overturned if failure.reviewed else "–", "yellow" if report_wording.is_noisy(failure) else ""
            ),
        )
    return table


def _print_examples(console: Console, failure: Failure, clustered: Any) -> None:
    if clustered is None:
        lines = [_example("", example) for example in failure.examples]
    else:
        found = Themes.model_validate(clustered)
        lines = [_example(f"{theme.share:>4.0%}  ", theme.examples[0]) for theme in found.themes]
        if found.other_share:
            lines.append(Text(f"{found.other_share:>4.0%}  Other reasons."))
    for line in lines:
        console.print(Text("   ") + line, soft_wrap=True)


def _example(lead: str, example: Example) -> Text:
    return Text.assemble(lead, printable(example.reason), (f"  {printable(example.event_id)}", "dim"))


def _kind(failure: Failure) -> str:
    return printable(failure.failure_kind or f"{failure.stage} (by reason)")
