"""A report as Markdown."""

import re

from sidecar.inspection.report import Report
from sidecar.inspection.tables import Cell, damage, headline, notes, tables, when

# Punctuation that starts markup, an entity or an automatic link.
_ACTIVE = re.compile(r"[\\`*_\[\]<>|&~$@#!]|:(?=//)|(?<=www)\.", re.IGNORECASE)


def markdown(report: Report) -> str:
    lines = [f"# Drift in {_plain(report.file)}", "", headline(report)]
    if faults := damage(report):
        lines += ["", f"**{faults[0]}**", "", *(f"- {_plain(fault)}" for fault in faults[1:])]
    for table in tables(report):
        lines += ["", f"## {_plain(table.stream)}", ""]
        for alert in report.alerts:
            if alert.stream == table.stream:
                examples = f" Examples: {_plain(', '.join(alert.examples))}" if alert.examples else ""
                lines.append(f"- **{_plain(alert.summary)}** {when(alert)}{examples}")
        lines += ["", f"| {' | '.join(table.header)} |", "|---" + "|--:" * (len(table.header) - 1) + "|"]
        for row in table.rows:
            name = f"**{_plain(row.title)}**" if row.changed else _plain(row.title)
            lines.append(f"| {name} | {' | '.join(map(_cell, row.cells))} |")
    lines += ["", "## Notes", "", "- Brackets hold 95% intervals."]
    lines += [f"- {_plain(note)}" for note in notes(report)]
    return "\n".join(lines).replace("\n\n\n", "\n\n") + "\n"


def _cell(cell: Cell) -> str:
    return f"{cell.value} ({cell.interval})" if cell.interval else cell.value


def _plain(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", "".join(char if char.isprintable() else " " for char in text))
