"""`sidecar verify --labels`: what the labels say of the chain, the thresholds that they suggest, and the gate."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from math import isinf

from sidecar.cli.terminal import printable
from sidecar.evaluation import thresholds
from sidecar.evaluation.cases import Case, false_alarms, heaviest, recall
from sidecar.evaluation.flagging import was_cut_short
from sidecar.evaluation.gate import Gate, percent
from sidecar.evaluation.shares import Share
from sidecar.evaluation.thresholds import Scored, Tunable

_ROWS_SHOWN = 50
_REASON_SHOWN = 160


def show_gate(gate: Gate, cases: Sequence[Case], scores: Iterable[tuple[Tunable, Sequence[Scored]]]) -> bool:
    """Prints to standard error. True unless the gate fails."""
    objections, wanted = gate.objections(cases), gate.min_recall or thresholds.USUAL_RECALL
    sections = [
        _listed("Missed", [case for case in cases if not (case.right or case.good)]),
        _listed("False alarms", [case for case in cases if case.good and not case.right]),
        _since_baseline(gate, cases),
        _measured(gate, cases),
        *(_advice(tunable, rows, wanted) for tunable, rows in scores),
        [" ".join(["The gate fails.", *objections]) if objections else "The gate passes."] if gate else [],
    ]
    for lines in filter(None, map(list, sections)):
        print("", *map(printable, lines), sep="\n", file=sys.stderr)
    return not objections


def _listed(title: str, cases: Sequence[Case]) -> Iterator[str]:
    if cases:
        yield f"{title} ({len(cases):,}):"
    for case in cases[:_ROWS_SHOWN]:
        verdict = case.verdict
        name = case.place if case.place.endswith(verdict.event_id) else f"{case.place} ({verdict.event_id})"
        yield f"  {name}: {verdict.outcome}: {verdict.reason[:_REASON_SHOWN]}"
    if len(cases) > _ROWS_SHOWN:
        yield f"  and {len(cases) - _ROWS_SHOWN:,} more"


def _since_baseline(gate: Gate, cases: Sequence[Case]) -> Iterator[str]:
    if gate.baseline:
        changes = gate.baseline.compare(cases)
        yield from _listed("Right in the baseline, and wrong now", changes.worse)
        yield (
            f"Against the baseline: {len(changes.better):,} better, {len(changes.worse):,} worse, "
            f"and {changes.new:,} not in it."
        )


def _measured(gate: Gate, cases: Sequence[Case]) -> Iterator[str]:
    for name, share, kind in (
        ("Recall", recall(cases), "bad"),
        ("False alarms", false_alarms(cases), "good"),
    ):
        counted = f"{_with_interval(share)}, from {share.hits:,} of {share.rows:,} {kind} rows"
        yield f"{name}: {counted if share.rows else f'unknown, as no row is labelled {kind}'}."
    if (most := heaviest(cases)) > 1:
        yield f"Rows are weighted by their sample_probability: one stands for up to {most:,.0f} events."
    if short := sum(was_cut_short(case.verdict.outcome, case.verdict.cause) for case in cases):
        yield f"Rows that a judge, a budget or a fault left unverified count as wrong: {short:,}."
    yield from gate.doubts(cases)


def _advice(tunable: Tunable, rows: Sequence[Scored], wanted: float) -> Iterator[str]:
    name, aim = (
        f"{tunable.label} in chains.{tunable.chain.name}",
        f"{percent(wanted)} recall with 95% confidence",
    )
    if (threshold := thresholds.lowest_threshold(rows, wanted)) is None:
        yield f"{name}: no threshold has {aim}. {_why_none(rows, wanted)}"
        return
    usages = [(case.weight, result.usage.cost_usd) for case, _ in rows if (result := tunable.result(case))]
    usd = 1000 * sum(weight * (cost or 0) for weight, cost in usages) / sum(case.weight for case, _ in rows)
    cost = "an unknown amount" if any(cost is None for _, cost in usages) else f"${usd:,.2f}"
    alarms, flagged = thresholds.at(rows, threshold, True), thresholds.at(rows, threshold, None).value or 0
    yield f"{name}: for {aim}, use"
    yield f"    {tunable.line(threshold)}"
    yield f"  Recall here: {thresholds.at(rows, threshold, False).value:.1%}. False alarms: {_with_interval(alarms)}."
    yield f"  Of 1,000 events the chain flags {1000 * flagged:,.0f}, and this stage costs {cost}."


def _why_none(rows: Sequence[Scored], wanted: float) -> str:
    best, least = thresholds.at(rows, 1, False), thresholds.least_bad_rows(wanted)
    if best.value is not None and best.value < wanted:
        return f"Even at 1, the chain catches {best.value:.1%} of the bad rows."
    if isinf(least):
        return "No number of labels can promise to miss nothing."
    if best.rows < least:
        return f"There are too few labels: it takes at least {least:,} bad rows, and there are {best.rows:,}."
    return "There are too few labels, above all from the random sample."


def _with_interval(share: Share) -> str:
    low, high = share.interval()
    return "unknown" if share.value is None else f"{share.value:.1%} (95% interval {low:.1%} to {high:.1%})"
