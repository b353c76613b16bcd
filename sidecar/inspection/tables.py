"""A report in words and cells, for the terminal, Markdown and the page alike. Nothing here is escaped."""

from collections.abc import Iterator
from typing import NamedTuple

from sidecar.drift.catalogue import show, title
from sidecar.inspection.report import Change, Estimate, Report, WindowReport

_LEAST_SHARE = 0.01


class Cell(NamedTuple):
    """A figure, and its confidence interval if it has one."""

    value: str
    interval: str = ""


class Row(NamedTuple):
    """One signal across the windows, and whether it changed."""

    title: str
    cells: list[Cell]
    changed: bool = False


class Table(NamedTuple):
    """One stream's signals, with a column for each window."""

    stream: str
    header: list[str]
    rows: list[Row]


def headline(report: Report) -> str:
    changed = len({(alert.stream, alert.signal) for alert in report.alerts})
    found = f"{_count(changed, 'signal')} changed" if changed else "No change found"
    if all(window.name == "whole" for window in report.windows):
        found = "Too few turns to compare"
    elif report.unreadable and not changed:
        found = "No conclusion, as the file was not read whole"
    size = f"{_count(report.turns, 'turn')} in {_count(report.conversations, 'conversation')}"
    return f"{found}: {size}{', exploratory' if report.exploratory else ''}."


def damage(report: Report) -> list[str]:
    """What could not be read, which goes before all else. One fault may hide all the rest of a file."""
    if not report.unreadable:
        return []
    unnamed = report.unreadable - len(report.faults)
    return [
        f"Part of the file could not be read, in {_count(report.unreadable, 'place')}. "
        "The report covers only the rest, and a change may lie in what is missing.",
        *report.faults,
        *([f"And {unnamed:,} more."] if unnamed else []),
    ]


def when(change: Change) -> str:
    date = f" ({change.onset_time:%Y-%m-%d %H:%M} UTC)" if change.onset_time else ""
    if change.found_by == "windows":
        return f"In the {change.window} window, from turn {change.onset:,}{date}; p = {change.p_value:.2g}."
    return f"From about turn {change.onset:,}{date}; found at turn {change.position:,}."


def notes(report: Report) -> Iterator[str]:
    yield from report.notes
    if report.embedder:
        yield f"Meaning was compared with {report.embedder}."
    if usage := report.usage:
        cost = "an unknown cost" if usage.cost_usd is None else f"${usage.cost_usd:.4f}"
        tokens = usage.input_tokens + usage.output_tokens
        yield f"Judged by {report.judge}: {_count(usage.calls, 'call')}, {tokens:,} tokens, {cost}."
    for reason, count in report.passed_over.items():
        yield f"Passed over {count:,}: {reason}."


def tables(report: Report) -> Iterator[Table]:
    for stream in report.streams:
        windows = [window for window in report.windows if window.stream == stream.stream]
        changed = {alert.signal for alert in report.alerts if alert.stream == stream.stream}
        header = ["Signal", *(window.name.capitalize() for window in windows)]
        yield Table(stream.stream, header, list(_rows(windows, changed)))


def _rows(windows: list[WindowReport], changed: set[str]) -> Iterator[Row]:
    yield Row("Turns", [Cell(f"{window.turns:,}") for window in windows])
    yield Row("Conversations", [Cell(f"{window.conversations:,}") for window in windows])
    if windows[0].start:
        yield Row("From", [Cell(f"{window.start:%Y-%m-%d %H:%M}") for window in windows])
    for name in windows[0].signals:
        yield Row(title(name), [_cell(name, window.signals[name]) for window in windows], name in changed)
    for name in windows[0].shares:
        for label in dict.fromkeys(label for window in windows for label in window.shares[name]):
            shares = [window.shares[name].get(label) for window in windows]
            if any(share and share.value >= _LEAST_SHARE for share in shares):
                yield Row(title(name, label), [_cell(name, share) for share in shares], name in changed)
    for name in windows[0].judged:
        shares = [window.judged[name] for window in windows]
        cells = [
            Cell(f"{share.value:.0%} of {share.known}", f"{share.low:.0%} to {share.high:.0%}")
            if share
            else Cell("not judged")
            for share in shares
        ]
        yield Row(f"Judged: {name.replace('_', ' ')}", cells)


def _cell(signal: str, estimate: Estimate | None) -> Cell:
    if estimate is None:
        return Cell("unknown")
    return Cell(
        show(signal, estimate.value), f"{show(signal, estimate.low)} to {show(signal, estimate.high)}"
    )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
