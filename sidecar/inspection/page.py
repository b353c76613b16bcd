"""A report as one HTML page. It has no script, and loads nothing."""

from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from sidecar.drift.catalogue import KINDS, show, title
from sidecar.inspection import tables
from sidecar.inspection.report import Report, StreamReport

_WIDTH, _HEIGHT = 300, 90
_LEAST_SHARE_SHOWN = 0.05


class Plot(NamedTuple):
    """One signal's chart, in the coordinates of its SVG."""

    title: str
    top: str
    line: str
    points: list[tuple[float, float, str]]
    onsets: list[float]


def page(report: Report) -> str:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string(files(__package__).joinpath("page.html").read_text("utf-8"))
    sections = [
        (table, stream, sorted(_plots(report, stream), key=lambda plot: not plot.onsets))
        for table, stream in zip(tables.tables(report), report.streams, strict=True)
    ]
    return template.render(report=report, sections=sections, words=tables, width=_WIDTH, height=_HEIGHT)


def _plots(report: Report, stream: StreamReport) -> Iterator[Plot]:
    for key, series in stream.series.items():
        signal, _, category = key.partition(":")
        alerts = [alert for alert in report.alerts if (alert.stream, alert.signal) == (stream.stream, signal)]
        known = [(index, value) for index, value in enumerate(series) if value is not None]
        if len(known) < 2 or not any(value for _, value in known):
            continue
        top = max(value for _, value in known)
        top = top * 1.1 if KINDS[signal].form == "amount" else min(max(top * 1.1, _LEAST_SHARE_SHOWN), 1)
        points = [
            (
                round((index + 0.5) / len(series) * _WIDTH, 1),
                round((1 - value / top) * _HEIGHT, 1),
                show(signal, value),
            )
            for index, value in known
        ]
        line = " ".join(f"{x},{y}" for x, y, _ in points)
        onsets = [round((alert.onset or 0) / stream.turns * _WIDTH, 1) for alert in alerts]
        yield Plot(title(signal, category or None), show(signal, top), line, points, onsets)
