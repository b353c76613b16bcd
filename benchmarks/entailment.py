"""The accuracy of `entailment` with its defaults, on groups that nothing was fitted or tuned on.

The first run reads about 8,000 claims with the model: some 10 minutes of one core. Later runs reuse its results.
With `--tuning` it reads the other groups instead.
"""

import asyncio
import random

import numpy as np
from scipy.stats import rankdata

from benchmarks import harness
from benchmarks.remembered import held_out, remembering_verifier

THRESHOLDS = (0.7, 0.75, 0.8, 0.85, 0.9)


def labelled(data):
    ragtruth = harness.rows(data / "grounding" / "ragtruth.jsonl")
    tasks = ("qa", "summary", "data2text")
    sets = {f"RAGTruth, {task}": [row for row in ragtruth if row["task"] == task] for task in tasks}
    others = ("SummEdits", "MTRAG", "ExpertQA")
    return sets | {name: harness.rows(data / "grounding" / f"{name.lower()}.jsonl") for name in others}


def sample(rows, most):
    """At most so many supported and unsupported rows. A larger sample holds every smaller one."""
    rows = random.Random(0).sample(rows, len(rows))
    sizes = zip(("supported", "unsupported"), most, strict=True)
    return [row for label, size in sizes for row in [row for row in rows if row["label"] == label][:size]]


def auroc(scores, bad):
    """The chance that a supported output scores above an unsupported one."""
    good = (~bad).sum()
    return (rankdata(scores)[~bad].sum() - good * (good + 1) / 2) / good / bad.sum()


def interval(scores, bad, groups):
    """95%, by resampling groups, since the rows of one source are alike."""
    members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    chance = random.Random(0)
    draws = (np.concatenate(chance.choices(members, k=len(members))) for _ in range(1000))
    return np.quantile([auroc(scores[draw], bad[draw]) for draw in draws], [0.025, 0.975])


def figures(checked):
    """One set's line of the table in docs/accuracy.md."""
    scores = np.array([result.score for _, result in checked])
    outcomes = np.array([result.outcome for _, result in checked])
    bad = np.array([row["label"] == "unsupported" for row, _ in checked])
    low, high = interval(scores, bad, np.array([row["group"] for row, _ in checked]))
    passed, failed = outcomes == "pass", outcomes == "fail"
    return [
        f"{(~bad).sum()} / {bad.sum()}",
        f"{auroc(scores, bad):.3f} ({low:.2f} to {high:.2f})",
        *(f"{wrong.mean():.1%}" for wrong in (passed[bad], failed[~bad])),
        *(f"{share.mean():.0%}" for share in (outcomes == "uncertain", passed[~bad], failed[bad])),
    ]


def span_figures(checked, kinds):
    """A finding is right if it overlaps an annotated span, and a span is found if a finding overlaps it."""
    right, found, characters = [], [], np.zeros(3)
    for row, result in checked:
        ours = [set(range(item.start, item.end)) for item in result.findings if item.kind in kinds]
        theirs = [set(range(span["start"], span["end"])) for span in row["spans"]]
        all_ours, all_theirs = set().union(*ours), set().union(*theirs)
        right += [bool(span & all_theirs) for span in ours]
        found += [bool(span & all_ours) for span in theirs]
        characters += len(all_ours & all_theirs), len(all_ours), len(all_theirs)
    return [
        f"{np.mean(right):.2f}",
        f"{np.mean(found):.2f}",
        f"{2 * characters[0] / characters[1:].sum():.2f}",
    ]


def thresholds(checked):
    def shares(pairs, threshold):
        passed = np.array([result.score >= threshold for _, result in pairs])
        bad = np.array([row["label"] == "unsupported" for row, _ in pairs])
        return f"{passed[bad].mean():.0%} / {passed[~bad].mean():.0%}"

    lines = [[name, *(shares(pairs, at) for at in THRESHOLDS)] for name, pairs in checked.items()]
    harness.table(
        "Unsupported / supported outputs passed, by threshold", ["Set", *map(str, THRESHOLDS)], lines
    )


async def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument(
        "--most", type=int, nargs=2, default=(None, None), help="supported and unsupported rows a set"
    )
    options = parser.parse_args()
    verifier, checked, unscored = remembering_verifier("entailment"), {}, 0
    for name, every in labelled(options.data).items():
        rows = sample([row for row in every if held_out(row["group"]) != options.tuning], options.most)
        events = [{key: row[key] for key in ("input", "output", "sources")} for row in rows]
        results = [verdict.stages[0] for verdict in await asyncio.gather(*map(verifier.averify, events))]
        assert all(result.outcome != "error" for result in results)
        checked[name] = [pair for pair in zip(rows, results, strict=True) if pair[1].score is not None]
        unscored += len(rows) - len(checked[name])
    every_set = {"All": [pair for pairs in checked.values() for pair in pairs]}
    header = ["Set", "Supported / unsupported", "AUROC (95% interval)", "Unsupported, passed"]
    header += ["Supported, failed", "`uncertain`", "Supported, passed", "Unsupported, failed"]
    lines = [[name, *figures(pairs)] for name, pairs in (checked | every_set).items()]
    harness.table("`entailment` at its default thresholds", header, lines)
    print(
        f"\nOutputs with no score: {unscored}. The aims: an AUROC of 0.80 on RAGTruth and 0.85 on SummEdits,"
    )
    print("at most 15% of unsupported outputs passed, and at most 5% of supported ones failed.")
    thresholds(checked | every_set)
    if options.tuning:
        return

    ragtruth = {name: pairs for name, pairs in checked.items() if name.startswith("RAGTruth")}
    sure = {"unsupported", "contradicted"}
    lines = [
        [name, title, *span_figures(pairs, kinds)]
        for name, pairs in ragtruth.items()
        for title, kinds in (("sure", sure), ("all", sure | {"doubtful"}))
    ]
    harness.table("`entailment`: findings", ["Set", "Findings", "Precision", "Recall", "Character F1"], lines)
    results = [result for _, result in every_set["All"]]
    verbatim, claims = (sum(result.details[key] for result in results) for key in ("verbatim", "claims"))
    print(f"\n{verbatim} of {claims} claims were settled without the model.")


if __name__ == "__main__":
    asyncio.run(main())
