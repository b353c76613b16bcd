"""`sidecar verify --labels`: the scoreboard as a table."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sidecar.cli.terminal import printable
from sidecar.evaluation.labels import DECISIONS, Scoreboard


def show_scoreboard(board: Scoreboard, console: Console) -> None:
    table = Table(box=box.SIMPLE, collapse_padding=True, pad_edge=False)
    table.add_column("Stage", overflow="fold")
    table.add_column("Label")
    columns = (*DECISIONS, "unchecked")
    for heading in (*columns, "AUROC", "Calls", "USD"):
        table.add_column(heading, justify="right", overflow="fold")
    for name, tally in (*board.stages.items(), ("Overall", board.overall)):
        good, bad = ([f"{tally.outcomes[side, outcome]:,}" for outcome in columns] for side in (True, False))
        area, cost = tally.auroc, tally.usage.cost_usd
        figures = "-" if area is None else f"{area:.3f}", f"{tally.usage.calls:,}"
        table.add_row(
            Text(printable(name)), "good", *good, *figures, "unknown" if cost is None else f"{cost:.4f}"
        )
        table.add_row("", "bad", *bad)
    console.print(table)
    console.print(
        "A label of true or 1 means a good output. AUROC leaves out unchecked rows.", highlight=False
    )
    if board.unlabelled:
        console.print(f"Left out for want of a label: {board.unlabelled:,}.", highlight=False)
