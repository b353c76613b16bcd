"""How often a threshold that `sidecar verify --labels` names from one half of a set keeps its recall on the other.

The promise does not depend on the score, so this uses one that needs no model: the share of an output's words
that are in its sources. Halves are split by group, so no source is in both.
"""

import random
import re
from statistics import fmean

from benchmarks import harness
from sidecar import AgentOutput
from sidecar.evaluation.cases import Case
from sidecar.evaluation.thresholds import Scored, lowest_threshold
from sidecar.events.reading import as_text

RECALLS = (0.8, 0.9, 0.95)


def words(text):
    return set(re.findall(r"\w+", text.lower()))


def scored(row):
    event = AgentOutput(output=row["output"], sources=row["sources"])
    said, known = words(row["output"]), words(as_text(row["sources"]))
    # Choosing a threshold reads only a case's label, weight and cluster.
    case = Case.of(row["id"], row["label"] == "supported", None, event, row)
    return Scored(case, len(said & known) / max(len(said), 1))


def halves(groups, chance):
    order = chance.sample(groups, len(groups))
    middle = len(order) // 2
    return [[row for group in part for row in group] for part in (order[:middle], order[middle:])]


def flagged(rows, threshold, good):
    return fmean(score < threshold for case, score in rows if case.good == good)


def trial(groups, wanted, splits):
    chance, recalls, alarms = random.Random(1), [], []
    for _ in range(splits):
        first, second = halves(groups, chance)
        if (threshold := lowest_threshold([row for row in first if not row.case.good], wanted)) is not None:
            recalls.append(flagged(second, threshold, False))
            alarms.append(flagged(second, threshold, True))
    if not recalls:
        return [0, "", "", ""]
    kept = fmean(recall >= wanted for recall in recalls)
    return [len(recalls), f"{kept:.1%}", f"{fmean(recalls):.1%}", f"{fmean(alarms):.1%}"]


def lines(data, splits):
    for file in sorted((data / "grounding").glob("*.jsonl")):
        groups = {}
        for row in harness.rows(file):
            groups.setdefault(row["group"], []).append(scored(row))
        for wanted in RECALLS:
            yield [file.stem, f"{wanted:.0%}", *trial(list(groups.values()), wanted, splits)]


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--splits", type=int, default=400)
    options = parser.parse_args()
    header = [
        "Set",
        "Wanted",
        "Splits with a threshold",
        "Recall kept (≥ 95%)",
        "Mean recall",
        "False alarms",
    ]
    harness.table("Thresholds, on the other half", header, lines(options.data, options.splits))


if __name__ == "__main__":
    main()
