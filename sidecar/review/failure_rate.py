"""An agent's true failure rate, and the money saved, from counts that can be added up in any order.

The rate is stratified prediction-powered inference (Fisch et al., arXiv 2406.04291): the chain's outcomes
split the traffic into strata, and people's decisions on the random sample give each stratum's true rate.
"""

from collections.abc import Mapping
from math import hypot, sqrt
from typing import NamedTuple

from sidecar.events import Verdict
from sidecar.review.spend import Spend

Counts = dict[str, float]

_Z = 1.959964
_LEAST_SHARE = 1e-9
_LEFT_OUT_AT_RANDOM = ("sampled_out", "paced")
# What to assume of a stratum until it has a label. Its interval is then 0 to 1.
_PRESUMED = {"pass": 0.0, "partial": None, "fail": 1.0, "uncertain": 0.5, "unchecked": None, "left_out": None}
_CHECKED = ("pass", "partial", "fail", "uncertain")
# Beyond this mean weight, scaling up checked events adds more variance than knowing their outcome removes.
_MOST_WEIGHT = 1.5


class FailureRate(NamedTuple):
    """The chain's own rate (`judged`), and the true rate with its interval, as people's labels correct it."""

    judged: float | None
    """The share of checked events that the chain failed, corrected for sampling alone."""
    rate: float | None
    """The share of all events that people would reject. Like its 95% interval, it needs labels."""
    low: float | None
    high: float | None
    events: int
    labels: int


class Savings(NamedTuple):
    """US dollars. Calls with no known price are in none of these."""

    spent: float
    cascades: float
    """What last stages would have cost, less what the cheaper tiers did."""
    sampling: float
    """Events and stages that sampling or pacing left out, at the mean cost of those that were checked."""

    @property
    def saved(self) -> float:
        return self.cascades + self.sampling


def stratum(verdict: Verdict) -> str | None:
    """None for a review's or a replay's verdict, whose event has been counted already, and a conversation's."""
    if verdict.supersedes or verdict.scope != "turn":
        return None
    # A pass that some stage had no part in may be wrong more often than one by the whole chain.
    if (verdict.outcome == "pass" and verdict.unchecked) or verdict.cause == "unchecked":
        return "partial"
    if verdict.outcome in _PRESUMED:
        return verdict.outcome
    return "left_out" if verdict.cause in _LEFT_OUT_AT_RANDOM else "unchecked"


def verdict_counts(verdict: Verdict) -> Counts:
    """What a verdict adds to its agent's counts."""
    counts = {}
    if (cost := verdict.usage.cost_usd) is None:
        cost = Spend.of(*map(Spend.of_stage, verdict.stages)).cost_usd
    if cost:
        counts["usd.spent"] = cost
    if saved := sum(_saved(entry.details) for entry in verdict.stages if entry.details):
        counts["usd.cascades"] = saved
    if name := stratum(verdict):
        weight = 1 / (verdict.probability or 1)
        counts |= {f"{name}.events": 1, f"{name}.weight": weight, f"{name}.squares": weight**2}
        counts |= _for_stages_left_out(verdict, weight)
    return counts


def _for_stages_left_out(verdict: Verdict, weight: float) -> Counts:
    """What a sampled stage found and cost stands also for the events that it did not see."""
    counts: Counts = {}
    for entry in verdict.stages:
        if not (isinstance(share := entry.details.get("sample"), float) and _LEAST_SHARE <= share < 1):
            continue
        unseen = 1 / share - 1
        if cost := entry.usage.cost_usd:
            counts["usd.stages"] = counts.get("usd.stages", 0.0) + cost * unseen
        if verdict.outcome == "fail" and entry.stage == verdict.decided_by:
            counts["unseen.failures"] = weight * unseen
    return counts


def label_counts(name: str | None, probability: float, sample_probability: float, failed: bool) -> Counts:
    """What a person's decision on a randomly drawn verdict adds, given its `stratum` and `probability`."""
    if name is None:
        return {}
    counts: Counts = {f"{name}.labels": 1}
    drawn = 1 / sample_probability
    for view, weight in (("drawn", drawn), ("scaled", drawn / (probability or 1))):
        parts = {"weight": weight, "squares": weight**2, "failed": weight if failed else 0.0}
        counts |= {f"{name}.{view}.{part}": amount for part, amount in parts.items()}
    return counts


def failure_rate(counts: Mapping[str, float]) -> FailureRate:
    def total(field: str, *names: str) -> float:
        return sum(counts.get(f"{name}.{field}", 0.0) for name in names or _PRESUMED)

    checked = total("weight", *_CHECKED)
    # Only events that passed without some stage can hide its failures.
    unseen = min(counts.get("unseen.failures", 0.0), total("weight", "partial"))
    judged = (total("weight", "fail") + unseen) / checked if checked else None
    events, labels = round(total("events")), round(total("labels"))
    if not labels or not events:
        return FailureRate(judged, None, None, None, events, labels)

    # Checked events can stand for those left out, or those can be a stratum with labels of its own. The
    # choice never looks at what the labels say, so it cannot bias the interval.
    scaled = bool(checked) and total("weight") <= _MOST_WEIGHT * events
    sizes = {name: total("weight" if scaled else "events", name) for name in _PRESUMED}
    if scaled:
        del sizes["left_out"]
    size = sum(sizes.values())
    strata = {name: _rate(counts, name, "scaled" if scaled else "drawn", judged) for name in sizes}
    rate = sum(sizes[name] * own for name, (own, _, _) in strata.items()) / size

    # The strata's own intervals combine in squares (Zou and Donner's MOVER), with the error in their sizes.
    below, above = [], []
    for name, (own, low, high) in strata.items():
        sizing = _Z * (own - rate) * sqrt(max(0, total("squares" if scaled else "events", name)))
        below += [sizing, sizes[name] * (own - low)]
        above += [sizing, sizes[name] * (high - own)]
    low, high = max(0.0, rate - hypot(*below) / size), min(1.0, rate + hypot(*above) / size)
    return FailureRate(judged, rate, low, high, events, labels)


def money_saved(counts: Mapping[str, float]) -> Savings:
    spent = counts.get("usd.spent", 0.0)
    checked = sum(counts.get(f"{name}.events", 0.0) for name in _CHECKED)
    sampling = counts.get("left_out.events", 0.0) * spent / checked if checked else 0.0
    return Savings(spent, counts.get("usd.cascades", 0.0), sampling + counts.get("usd.stages", 0.0))


def _saved(details: Mapping[str, object]) -> float:
    saved = details.get("saved_usd")
    return saved if isinstance(saved, float) else 0.0


def _rate(
    counts: Mapping[str, float], name: str, view: str, judged: float | None
) -> tuple[float, float, float]:
    """A stratum's rate and its interval, on the effective number of its weighted labels."""
    if round(counts.get(f"{name}.labels", 0)) < 1:
        presumed = _PRESUMED[name]
        return (judged or 0.0) if presumed is None else presumed, 0.0, 1.0
    weight, squares, failed = (
        counts.get(f"{name}.{view}.{part}", 0.0) for part in ("weight", "squares", "failed")
    )
    rate = min(1.0, max(0.0, failed / weight))
    return rate, *wilson(rate, weight**2 / squares)


def wilson(rate: float, size: float) -> tuple[float, float]:
    """Wilson's 95% interval of a share, with a continuity correction."""

    def bound(share: float, side: int) -> float:
        if not 0 < share < 1:
            return float(share >= 1)
        spread = _Z * sqrt(share * (1 - share) / size + (_Z / (2 * size)) ** 2)
        return (share + _Z**2 / (2 * size) + side * spread) / (1 + _Z**2 / size)

    return bound(rate - 0.5 / size, -1), bound(rate + 0.5 / size, 1)
