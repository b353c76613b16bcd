"""Whether a cascade keeps its promise of recall, and what it saves, on simulated streams."""

import asyncio

import numpy as np

from benchmarks.harness import parser, table
from sidecar import Verifier
from sidecar.testing import ScriptedJudge
from sidecar.testing.script import PASSING
from tests.support.cascades import best_saving, run, stream
from tests.support.tiers import TIERS, told

EVENTS = 20_000


def promise():
    lines, kept = [], []
    for group, rate in enumerate((0.02, 0.05, 0.1, 0.2, 0.4)):
        outcomes = [
            run(*stream(seed, EVENTS, rate, (0.8, 0.97)[seed % 2]), seed=seed)
            for seed in range(40 * group, 40 * group + 40)
        ]
        recalls = np.array([outcome.recall for outcome in outcomes])
        kept += list(recalls >= 0.9)
        fallbacks = sum(len(outcome.fallbacks) for outcome in outcomes)
        lines.append(
            [f"{rate:.0%}", f"{(recalls >= 0.9).sum()} of 40", f"{np.median(recalls):.3f}", fallbacks]
        )
    lines.append(["all (target: 95%)", f"{sum(kept)} of 200, {np.mean(kept):.1%}", "", ""])
    table("Recall of 0.9", ["Failure rate", "Streams that kept it", "Median recall", "Fallbacks"], lines)


def savings():
    lines = []
    for aurocs, target in (((0.97,), "80%"), ((0.8,), "55%"), ((0.8, 0.8), "")):
        saved, best = [], []
        for seed in range(200, 261):
            failed, scores = stream(seed, EVENTS, 0.1, *aurocs)
            saved.append(run(failed, scores, seed=seed).saved)
            best.append(best_saving(failed, np.log(scores / (1 - scores)).sum(axis=1)))
        name, calls = " and ".join(map(str, aurocs)), 1 / (1 - np.median(saved))
        share = np.median(np.divide(saved, best))
        lines.append([name, f"{np.median(saved):.1%}", f"{calls:.1f}", f"{share:.1%}", target])
    header = ["AUROC", "Calls saved", "Times fewer", "Of the best in hindsight", "Target"]
    table("Median savings over 20,000 events with 10% failures", header, lines)


def fallback():
    lines, half = [], EVENTS // 2
    changes = {
        "scores all events as it did good ones": lambda scores, failed, random: random.choice(
            scores[~failed], half
        ),
        "gives 1 to everything": lambda scores, failed, random: np.ones((half, 1)),
    }
    for name, change in changes.items():
        missed, events = [], []
        for seed in range(300, 350):
            failed, scores = stream(seed, EVENTS, 0.1, 0.97)
            scores[half:] = change(scores, failed, np.random.default_rng([seed, 2]))
            outcome = run(failed, scores, seed=seed)
            if later := [place for place in outcome.fallbacks if place >= half]:
                missed.append((failed & outcome.passed_cheaply)[half : later[0]].sum())
                events.append(later[0] - half)
        figures = [np.median(events), np.median(missed), max(missed)]
        lines.append([name, f"{len(missed)} of 50", *(f"{figure:.0f}" for figure in figures)])
    header = [
        "From mid-stream, the cheap stage",
        "Fell back",
        "Median events",
        "Median failures missed",
        "Most",
    ]
    table("When the cheap stage turns useless", header, lines)


async def backlog():
    """The whole engine, with as many events in flight as the service holds."""
    failed, scores = stream(400, EVENTS, 0.1, 0.97)
    judge = ScriptedJudge(lambda call: {**PASSING, "confidence": float("Good" in call.user)}, latency=0.02)
    verifier = Verifier({"cascade": {"stages": [TIERS[0], "confidence"], "recall": 0.9}}, judges={"j": judge})
    numbers, caught = iter(range(EVENTS)), []

    async def work():
        for number in numbers:
            output = f"{'Bad' if failed[number] else 'Good'} {number}"
            verdict = await verifier.averify({**told(number, scores[number, 0], None), "output": output})
            caught.append(verdict.outcome == "fail")

    await asyncio.gather(*(work() for _ in range(4096)))
    saved = 1 - judge.usage.calls / EVENTS
    line = [
        f"{sum(caught) / failed.sum():.3f}",
        f"{saved:.1%}",
        f"{saved / best_saving(failed, scores[:, 0]):.1%}",
    ]
    table(
        "One such stream as a backlog, at AUROC 0.97",
        ["Recall", "Calls saved", "Of the best in hindsight"],
        [line],
    )


def main():
    parser(__doc__).parse_args()
    promise()
    savings()
    fallback()
    asyncio.run(backlog())


if __name__ == "__main__":
    main()
