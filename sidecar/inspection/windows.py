"""Compares the early, middle and late turns of a stream."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from sidecar.drift.arrays import Array
from sidecar.drift.catalogue import KINDS
from sidecar.drift.detectors import Floats, angle
from sidecar.drift.permutation import Difference, Sample, bundle, difference
from sidecar.drift.wording import summary
from sidecar.inspection.columns import LABELS, NUMBERS, TurnColumns, distinct
from sidecar.inspection.report import Change, Estimate, StreamReport, WindowReport
from sidecar.inspection.sequence import Vectors
from sidecar.review.failure_rate import wilson

PER_WINDOW = 8
FIRM_CONVERSATIONS = 30
LEVEL = 0.01
"""The chance that a stream with no change gets any alert from its windows."""

_NAMES: dict[int, Any] = {1: ["whole"], 2: ["early", "late"], 3: ["early", "middle", "late"]}
_MOST_LABELS = 16
_EXAMPLES = 5
_POINTS = 40
_MOST_NEIGHBOURS = 400
# What about 5% of turns on unrelated subjects give.
_LEAST_SQUARED_DISTANCE, _LEAST_DISTANCE = 0.001, 0.02


class Column(NamedTuple):
    """A signal, for the turns where it is known."""

    at: Array
    shown: Floats
    """A column for each category, or just one."""
    tested: list[Floats]
    categories: list[str] | None = None


class Comparison(NamedTuple):
    """One stream's windows, and the changes between them."""

    stream: StreamReport
    windows: list[WindowReport]
    changes: list[Change]


def bounds(count: int) -> list[tuple[int, int]]:
    windows = min(max(count // PER_WINDOW, 1), 3)
    return list(pairwise(count * index // windows for index in range(windows + 1)))


def compare(
    turns: TurnColumns, vectors: Vectors, suffix: str, min_shift: float, sequential: list[Change]
) -> Comparison:
    count = len(turns.places)
    spans = bounds(count)
    windows = [_window(turns, name, span) for name, span in zip(_NAMES[len(spans)], spans, strict=True)]
    fewest = min(window.conversations for window in windows)
    # A few long conversations cannot be shuffled. Their turns can, though the test then proves less.
    units = turns.conversations if fewest >= PER_WINDOW else np.arange(count)
    found, tests, series = [], 0, {}
    for name, column in _columns(turns, vectors, suffix, spans[0][1]):
        for which, category in enumerate(column.categories or [None]):
            series[f"{name}:{category}" if category else name] = _series(column, count, which)
        if name.endswith(f"_{suffix}"):
            _restate(name, column, sequential)
        parts = [slice(*np.searchsorted(column.at, span)) for span in spans]
        for window, part in zip(windows, parts, strict=True):
            _describe(window, name, column, part, units)
        for window, part, span in zip(windows[1:], parts[1:], spans[1:], strict=True):
            if not (len(column.at[parts[0]]) and len(column.at[part])):
                continue
            results = [
                difference(*(Sample(tested[each], units[column.at[each]]) for each in (parts[0], part)))
                for tested in column.tested
                if np.ptp(tested, axis=0).any()
            ]
            tests += len(results)
            best = min(results, default=None)
            window.p_values[name] = min(best.p_value * len(results), 1) if best else 1
            change = best and _change(turns, name, column, (parts[0], part), results[0], min_shift)
            if best and change:
                change.window, change.position, change.p_value = window.name, span[1], best.p_value
                change.onset, change.onset_time, change.time = span[0] + 1, window.start, window.end
                found.append(change)
    changes: dict[str, Change] = {}
    for change in found:
        change.p_value = (change.p_value or 1) * tests
        if change.p_value <= LEVEL:
            changes.setdefault(change.signal, change)
    # One change gives one alert. A sequential one stands, since it knows better when the change began.
    told = {change.signal for change in sequential}
    alerts = sequential + [change for change in changes.values() if change.signal not in told]
    alerted = {f"{alert.signal}:{alert.category}" for alert in alerts}
    series = {key: points for key, points in series.items() if key in KINDS or key in alerted}
    stream = StreamReport(
        stream=turns.stream, turns=count, exploratory=fewest < FIRM_CONVERSATIONS, series=series
    )
    return Comparison(stream, windows, alerts)


def estimate(values: Array, units: Array, is_share: bool) -> Estimate | None:
    if not len(values):
        return None
    sums, sizes = bundle(Sample(values, units), len(values))
    sums = sums[:, 0]
    mean = float(sums.sum() / len(values))
    variance = float(
        ((sums - mean * sizes) ** 2).sum() / len(values) ** 2 * len(sizes) / max(len(sizes) - 1, 1)
    )
    if is_share:
        independent = mean * (1 - mean) / variance if variance > 1e-15 else len(sizes)
        low, high = wilson(mean, min(max(independent, len(sizes)), len(values)))
    else:
        # Student's t to within 2%, from five conversations up.
        margin = (1.96 + 2.4 / max(len(sizes) - 2, 0.25)) * variance**0.5
        low, high = max(mean - margin, 0), mean + margin
    return Estimate(value=round(mean, 4), low=round(low, 4), high=round(high, 4), known=len(values))


def _window(turns: TurnColumns, name: Any, span: tuple[int, int]) -> WindowReport:
    start, end = (
        None if turns.times is None else datetime.fromtimestamp(turns.times[at], UTC)
        for at in (span[0], span[1] - 1)
    )
    conversations = distinct(turns.conversations[slice(*span)])
    return WindowReport(
        stream=turns.stream,
        name=name,
        turns=span[1] - span[0],
        conversations=conversations,
        start=start,
        end=end,
    )


def _columns(turns: TurnColumns, vectors: Vectors, suffix: str, early: int) -> Iterator[tuple[str, Column]]:
    for name, in_file in zip(NUMBERS, turns.columns.numbers.T, strict=True):
        values = in_file[turns.places]
        at = np.flatnonzero(~np.isnan(values)).astype(np.int32)
        known = values[at, None]
        yield name, Column(at, known, [np.log1p(known) if KINDS[name].form == "amount" else known])
    names = [label or "" for label in turns.columns.names]
    for name, in_file in zip(LABELS, turns.columns.labels.T, strict=True):
        codes = in_file[turns.places]
        at = np.flatnonzero(codes).astype(np.int32)
        counts = np.bincount(codes[at])
        if commonest := [code for code in np.argsort(-counts, kind="stable")[:_MOST_LABELS] if counts[code]]:
            hot = (codes[at, None] == np.array(commonest, np.int32)).view(np.int8)
            yield name, Column(at, hot, [hot], [names[code] for code in commonest])
    sampled = np.flatnonzero(np.isin(turns.places, list(vectors)))
    for side in ("input", "output"):
        at = np.array([index for index in sampled if side in vectors[turns.places[index]]], int)
        if (at < early).sum() > 1:
            rows = np.array([vectors[place][side] for place in turns.places[at]])
            # The means show a move of the whole; isolation shows a few strays.
            tested = [rows, _isolation(rows, turns.conversations[at])]
            yield f"{side}_{suffix}", Column(at, _distances(rows, at < early), tested)


def _distances(rows: Floats, members: Array) -> Floats:
    """Cosine distances from the centre of `members`. A row is left out of the centre that it is measured from."""
    centres = rows[members].sum(axis=0) - rows * members[:, None]
    cosines = (rows * centres).sum(axis=1) / np.maximum(np.linalg.norm(centres, axis=1), 1e-9)
    distances: Floats = np.maximum(1 - cosines[:, None], 0).round(5)
    return distances


def _isolation(rows: Floats, conversations: Array) -> Floats:
    """The distance to the nearest tenth of other conversations' turns. It must not depend on the windows."""
    others = np.random.default_rng(0).permutation(len(rows))[:_MOST_NEIGHBOURS]
    cosines = np.where(conversations[:, None] == conversations[others], 0, rows @ rows[others].T)
    nearest = np.sort(cosines, axis=1)[:, -max(len(others) // 10, 3) :]
    isolation: Floats = (1 - nearest.mean(axis=1, keepdims=True)).round(5)
    # The power lets a few distant turns outweigh the spread among the rest.
    return isolation**4


def _restate(name: str, column: Column, changes: list[Change]) -> None:
    """The monitor's detectors measure novelty on a scale of their own. A report keeps to that of its table."""
    for change in changes:
        since = column.at >= (change.onset or change.position) - 1
        if change.signal == name and since.any() and not since.all():
            change.before, change.after = (_mean(column, part) for part in (~since, since))


def _mean(column: Column, part: slice | Array) -> float:
    return round(float(column.shown[part, 0].mean(dtype=np.float64)), 4)


def _describe(window: WindowReport, name: str, column: Column, part: slice, units: Array) -> None:
    is_share = KINDS[name].form != "amount"
    if column.categories is None:
        window.signals[name] = estimate(column.shown[part, 0], units[column.at[part]], is_share)
    elif KINDS[name].named:
        each = (estimate(values, units[column.at[part]], is_share) for values in column.shown[part].T)
        window.shares[name] = {
            label: share for label, share in zip(column.categories, each, strict=True) if share
        }


def _change(
    turns: TurnColumns,
    name: str,
    column: Column,
    parts: tuple[slice, slice],
    means: Difference,
    min_shift: float,
) -> Change | None:
    """None if the difference is too small to matter."""
    kind, best = KINDS[name], 0
    before, after = (column.shown[part].mean(axis=0, dtype=np.float64) for part in parts)
    if kind.form != "amount":
        moves = angle(after) - angle(before)
        best = int(moves.argmax() if column.categories else 0)
        matters = np.abs(moves).max() >= min_shift
    elif kind.relative:
        matters = abs(after[0] - before[0]) >= kind.least * before[0]
    elif abs(after[0] - before[0]) < _LEAST_DISTANCE:
        return _moved(turns, name, column, parts, means)
    else:
        matters = True
    if not matters:
        return None
    sign = 1 if after[best] > before[best] else -1
    beyond = (column.shown[parts[1], best] - before[best]) * sign
    showing = [int(at) for at in np.argsort(-beyond, kind="stable")[:_EXAMPLES] if beyond[at] > 0]
    category = column.categories[best] if column.categories else None
    return Change(
        stream=turns.stream,
        signal=name,
        position=0,
        before=round(before[best], 4),
        after=round(after[best], 4),
        examples=[turns.columns.id(place) for place in turns.places[column.at[parts[1]][showing]]],
        summary=summary(name, category, before[best], after[best]),
        category=category,
        found_by="windows",
    )


def _moved(
    turns: TurnColumns, name: str, column: Column, parts: tuple[slice, slice], means: Difference
) -> Change | None:
    """The texts are no further from the early centre than before, but lie more to one side of it."""
    if means.seen - means.chance < _LEAST_SQUARED_DISTANCE:
        return None
    early, later = (column.tested[0][part] for part in parts)
    furthest = np.argsort(-later @ (later.mean(axis=0) - early.mean(axis=0)), kind="stable")[:_EXAMPLES]
    side, _, how = name.partition("_")
    texts, aspect = "Requests" if side == "input" else "Replies", "subjects" if how == "meaning" else "words"
    return Change(
        stream=turns.stream,
        signal=name,
        position=0,
        before=_mean(column, parts[0]),
        after=_mean(column, parts[1]),
        examples=[turns.columns.id(place) for place in turns.places[column.at[parts[1]][furthest]]],
        summary=f"{texts} are no more novel than before, but their mix of {aspect} has changed.",
        found_by="windows",
    )


def _series(column: Column, count: int, which: int = 0) -> list[float | None]:
    points = min(max(count // 10, 3), _POINTS, count)
    stretch = column.at.astype(np.int64) * points // count
    totals = np.bincount(stretch, column.shown[:, which], points)
    known = np.bincount(stretch, minlength=points)
    return [
        round(float(total / size), 4) if size else None for total, size in zip(totals, known, strict=True)
    ]
