"""The accuracy of `entailment` with its defaults, on groups that nothing was fitted or tuned on.

The first run reads about 8,000 claims with the model: some 10 minutes of one core. Later runs reuse its results.
With `--tuning` it reads the other groups instead, and shows what each threshold would pass there.
"""

import asyncio
import random

import numpy as np
from scipy.stats import rankdata

from benchmarks import harness
from benchmarks.remembered import held_out, remembering_verifier

TARGETS = {"RAGTruth, qa": 0.80, "RAGTruth, summary": 0.80, "RAGTruth, data2text": 0.80, "SummEdits": 0.85}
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


def outcome_shares(checked):
    def share(outcome, label=None):
        return f"{np.mean([result.outcome == outcome for row, result in checked if label in (None, row['label'])]):.1%}"

    wrong = [share("fail", "supported"), share("pass", "unsupported")]
    return [*wrong, share("uncertain"), share("pass", "supported"), share("fail", "unsupported")]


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
    def passed(pairs, label, threshold):
        return f"{np.mean([result.score >= threshold for row, result in pairs if row['label'] == label]):.0%}"

    lines = [
        [
            name,
            *(f"{passed(pairs, 'unsupported', at)} / {passed(pairs, 'supported', at)}" for at in THRESHOLDS),
        ]
        for name, pairs in checked.items()
    ]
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
    verifier, checked, accuracy = remembering_verifier("entailment"), {}, []
    for name, every in labelled(options.data).items():
        rows = sample([row for row in every if held_out(row["group"]) != options.tuning], options.most)
        events = [{key: row[key] for key in ("input", "output", "sources")} for row in rows]
        results = [verdict.stages[0] for verdict in await asyncio.gather(*map(verifier.averify, events))]
        assert all(result.outcome != "error" for result in results)
        checked[name] = [pair for pair in zip(rows, results, strict=True) if pair[1].score is not None]
        scores = np.array([result.score for _, result in checked[name]])
        bad = np.array([row["label"] == "unsupported" for row, _ in checked[name]])
        low, high = interval(scores, bad, np.array([row["group"] for row, _ in checked[name]]))
        figure = f"{auroc(scores, bad):.3f} ({low:.2f} to {high:.2f})"
        accuracy.append([name, len(scores), len(rows) - len(scores), figure, TARGETS.get(name, "")])
    thresholds(checked)
    if options.tuning:
        return
    header = ["Set", "Outputs", "No score", "AUROC (95% interval)", "Target"]
    harness.table("`entailment`: ranking", header, accuracy)

    ragtruth = {name: pairs for name, pairs in checked.items() if name.startswith("RAGTruth")}
    pooled = {"RAGTruth": [pair for pairs in ragtruth.values() for pair in pairs]}
    both = {"RAGTruth and SummEdits": pooled["RAGTruth"] + checked["SummEdits"]}
    header = ["Set", "Supported, failed (≤ 5%)", "Unsupported, passed (≤ 15%)", "Uncertain"]
    header += ["Supported, passed", "Unsupported, failed"]
    lines = [[name, *outcome_shares(pairs)] for name, pairs in (both | pooled | checked).items()]
    harness.table("`entailment`: outcomes at the default thresholds", header, lines)

    sure = {"unsupported", "contradicted"}
    lines = [
        [name, title, *span_figures(pairs, kinds)]
        for name, pairs in ragtruth.items()
        for title, kinds in (("sure", sure), ("all", sure | {"doubtful"}))
    ]
    harness.table("`entailment`: findings", ["Set", "Findings", "Precision", "Recall", "Character F1"], lines)
    results = [result for pairs in checked.values() for _, result in pairs]
    verbatim, claims = (sum(result.details[key] for result in results) for key in ("verbatim", "claims"))
    print(f"\n{verbatim} of {claims} claims were settled without the model.")


if __name__ == "__main__":
    asyncio.run(main())
