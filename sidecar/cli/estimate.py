"""`sidecar verify --estimate`: the projection as a table."""

from rich.console import Console
from rich.table import Table

from sidecar.evaluation.estimate import MONTH_SECONDS, Estimate, Mean


def show_estimate(estimate: Estimate, console: Console) -> None:
    events = estimate.calls.count
    notes = []
    if events:
        console.print(
            f"A month of 30 days at {estimate.rate:g} events a second, from a sample of {events:,}:"
        )
        console.print(_table(estimate, estimate.cpu_seconds()))
    if estimate.cut_short:
        causes = ", ".join(f"{count:,} {cause}" for cause, count in estimate.cut_short.most_common())
        notes.append(f"Left out, since they were not fully checked: {causes}.")
    if estimate.usd.count < events:
        notes.append("A judge has no price: set judges.NAME.price to see the cost.")
    if estimate.learning:
        notes.append("A cascade was still learning in this sample. It will cost less once it has learned.")
    if 0 < events < 200:
        notes.append("The sample is small: the first calls' set-up inflates the cores.")
    for note in notes:
        console.print(note, markup=False, highlight=False)


def _table(estimate: Estimate, cpu_seconds: float) -> Table:
    month = estimate.rate * MONTH_SECONDS
    table = Table("", "Per event", "Per month", "95% interval", box=None, pad_edge=False)
    for column in table.columns[1:]:
        column.justify = "right"

    def row(name: str, mean: Mean, each: str, monthly: str = "{:,.0f}") -> None:
        interval = " to ".join(monthly.format(end * month) for end in mean.interval() or ())
        table.add_row(name, each.format(mean.mean), monthly.format(mean.mean * month), interval)

    table.add_row("Events", "", f"{month:,.0f}", "")
    if estimate.usd.count < estimate.calls.count:
        table.add_row("Judge cost", "unknown", "unknown", "")
    else:
        row("Judge cost", estimate.usd, "${:.6f}", "${:,.2f}")
    row("Judge calls", estimate.calls, "{:.3f}")
    row("Tokens", estimate.tokens, "{:,.0f}")
    row("Escalations", estimate.escalations, "{:.2%}")
    table.add_row("Cores", f"{cpu_seconds * 1000:,.2f} ms", f"{cpu_seconds * estimate.rate:,.2f}", "")
    return table
