"""The geometry of the overview's plots. Heights run from 0 at the top to 100 at the bottom."""

import math
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from sidecar.console.wording import money, number
from sidecar.review.overview import Overview, Step

OUTCOMES = ("fail", "uncertain", "unverified", "pass", "skipped")
"""From the axis up, where small shares are easiest to compare."""


class Bar(NamedTuple):
    """One series' part of a column."""

    series: str
    y: float
    height: float


class Column(NamedTuple):
    """The bars of one span of time."""

    title: str
    bars: list[Bar]


class Plot(NamedTuple):
    """A bar chart over time, with the labels of its axes."""

    columns: list[Column]
    ticks: list[str]
    times: list[str]
    has_values: bool


class Spark(NamedTuple):
    """A small line with no axes, and the height of the level that it is compared with."""

    points: str
    reference: float | None


def plots(overview: Overview) -> dict[str, Plot]:
    return {
        "outcomes": _columns(
            overview, lambda step: {name: step.outcomes.get(name, 0) for name in OUTCOMES}, number
        ),
        "spend": _columns(overview, lambda step: {"amount": step.cost_usd}, money),
        "lag": _columns(overview, lambda step: {"amount": step.lag or 0}, number),
    }


def spark(values: Sequence[float], reference: float | None) -> Spark:
    """The scale takes in zero, so that noise looks as small as it is."""
    spread = [0.0, reference or 0.0, *values]
    low, high = min(spread), max(spread)

    def y(value: float) -> float:
        return round(100 - 100 * (value - low) / (high - low or 1), 1)

    line = [*values, *values] if len(values) == 1 else values
    points = " ".join(f"{100 * index / (len(line) - 1):.1f},{y(value)}" for index, value in enumerate(line))
    return Spark(points, None if reference is None else y(reference))


def _columns(
    overview: Overview, series: Callable[[Step], Mapping[str, float]], say: Callable[[float], str]
) -> Plot:
    form = "%d %b" if overview.period == "30d" else "%H:%M"
    times = [f"{datetime.fromtimestamp(step.start, UTC):{form}}" for step in overview.steps]
    stacks = [{name: value for name, value in series(step).items() if value > 0} for step in overview.steps]
    most = max(sum(stack.values()) for stack in stacks)
    top = _round_above(most)
    columns = []
    for time, stack in zip(times, stacks, strict=True):
        bars, y = [], 100.0
        for name, value in stack.items():
            height = 100 * value / top
            bars.append(Bar(name, round(y := y - height, 2), round(height, 2)))
        said = (say(value) if name == "amount" else f"{name} {say(value)}" for name, value in stack.items())
        columns.append(Column("\n".join([time, *said]), bars))
    return Plot(
        columns, [say(top), say(top / 2), say(0)], [times[0], times[len(times) // 2], times[-1]], most > 0
    )


def _round_above(value: float) -> float:
    """A round number whose half is round too."""
    if value <= 0:
        return 2
    scale: float = 10.0 ** math.floor(math.log10(value))
    return next(step * scale for step in (2, 4, 6, 8, 10) if step * scale >= value or step == 10)
