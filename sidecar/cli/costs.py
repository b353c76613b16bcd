"""A verdict for a person to read: the outcome, each stage's cost, and each stage's reason."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sidecar.cli.terminal import STYLES, printable
from sidecar.events import StageResult, Usage, Verdict
from sidecar.events.reading import as_text


def show(verdict: Verdict) -> None:
    console = Console(highlight=False)
    headline = Text(verdict.outcome.upper(), f"bold {STYLES.get(verdict.outcome, '')}")
    console.print(Text.assemble(headline, "  ", printable(verdict.reason)), soft_wrap=True)
    if verdict.stages:
        console.print(cost_table(verdict))
    for result in verdict.stages:
        plain = result.outcome == "skipped" or (
            result.outcome in ("pass", "not_applicable") and not result.details
        )
        if result.reason and result.reason != verdict.reason and not plain:
            console.print(
                Text.assemble((f"{_name(result)}: ", "bold"), printable(result.reason)), soft_wrap=True
            )
    if verdict.action == "repair":
        console.print(Text("\nRepaired:", "bold"))
        console.print(Text(printable(as_text(verdict.repaired_output), lines=True)), soft_wrap=True)


def cost_table(verdict: Verdict) -> Table:
    table = Table(box=box.SIMPLE, collapse_padding=True, pad_edge=False, show_footer=True)
    table.add_column("Stage", "Total", overflow="fold")
    table.add_column("Outcome", overflow="fold")
    headings = "Score", "Calls", "Tokens in", "Tokens out", "USD", "ms"
    for heading, total in zip(headings, ("", *_spend(verdict.usage), ""), strict=True):
        table.add_column(heading, total, justify="right", overflow="fold")
    for result in verdict.stages:
        table.add_row(
            Text(_name(result)),
            Text(result.outcome, STYLES.get(result.outcome, "dim")),
            "" if result.score is None else f"{result.score:.2f}",
            *_spend(result.usage),
            f"{result.duration_ms:,.0f}",
        )
    return table


def _name(result: StageResult) -> str:
    return printable(f"{result.parent}/{result.stage}" if result.parent else result.stage)


def _spend(usage: Usage) -> tuple[str, ...]:
    cost = "unknown" if usage.cost_usd is None else f"{usage.cost_usd:.6f}" if usage.cost_usd else "0"
    return f"{usage.calls:,}", f"{usage.input_tokens:,}", f"{usage.output_tokens:,}", cost
