"""A cascade of local stages on RAGTruth, whose public labels stand in for the last stage."""

import asyncio

import numpy as np

from benchmarks import harness
from benchmarks.remembered import held_out, remembering_verifier
from sidecar.stages.cascade.calibration import NEVER
from sidecar.stages.cascade.combine import combined, train
from sidecar.stages.cascade.route import scores_of
from tests.support.cascades import best_saving, run

EVENTS, STREAMS = 20_000, 21
CASCADES = [["entailment"], ["figures", "entailment"]]


async def results(stage, rows):
    verifier = remembering_verifier(stage)
    events = [{name: row[name] for name in ("input", "output", "sources")} for row in rows]
    return [verdict.stages[0] for verdict in await asyncio.gather(*map(verifier.averify, events))]


def line(failed, scores):
    """Streams are drawn from the rows with replacement, at 10% failures."""
    scored = [(row, fails) for row, fails in zip(scores, failed, strict=True) if row]
    if len(scored[0][0]) > 1:
        weights = train(*([row for row, fails in scored if fails == side] for side in (False, True)))
        hindsight = np.array([combined(weights, row) if row else NEVER for row in scores])
    else:
        hindsight = np.array([row[0] if row else NEVER for row in scores])
    gaps = np.subtract.outer(hindsight[~failed], hindsight[failed])
    chances = np.where(failed, 0.1 / failed.sum(), 0.9 / (~failed).sum())
    recalls, saved, best = [], [], []
    for seed in range(STREAMS):
        drawn = np.random.default_rng(seed).choice(len(failed), EVENTS, p=chances)
        outcome = run(failed[drawn], [scores[row] for row in drawn], seed=seed)
        recalls.append(outcome.recall)
        saved.append(outcome.saved)
        best.append(best_saving(failed[drawn], hindsight[drawn]))
    return [
        f"{(np.sign(gaps).mean() + 1) / 2:.2f}",
        f"{sum(recall >= 0.9 for recall in recalls)} of {STREAMS}",
        f"{np.median(saved):.1%}",
        f"{np.median(np.divide(saved, best)):.1%}",
    ]


def main():
    data = harness.parser(__doc__).parse_args().data
    # The other half of the groups went into the making of `entailment`.
    rows = [row for row in harness.rows(data / "grounding" / "ragtruth.jsonl") if held_out(row["group"])]
    found = {stage: asyncio.run(results(stage, rows)) for stage in ("figures", "entailment")}
    lines = []
    for task in (None, *sorted({row["task"] for row in rows})):
        places = [place for place, row in enumerate(rows) if task in (None, row["task"])]
        failed = np.array([rows[place]["label"] == "unsupported" for place in places])
        for tiers in CASCADES if task is None else CASCADES[:1]:
            scores = [scores_of([found[tier][place] for tier in tiers]) for place in places]
            lines.append([task or "all", len(places), ", ".join(tiers), *line(failed, scores)])
    header = [
        "Task",
        "Rows",
        "Cheap tiers",
        "AUROC",
        "Kept the recall",
        "Calls saved",
        "Of the best in hindsight",
    ]
    harness.table("Local stages on RAGTruth, at a recall of 0.9", header, lines)


if __name__ == "__main__":
    main()
