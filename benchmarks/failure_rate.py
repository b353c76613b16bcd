"""How often the failure rate's 95% interval holds the truth, when the judge is biased."""

import numpy as np

from benchmarks.harness import parser, table
from sidecar.review.failure_rate import failure_rate, wilson
from tests.support.failure_rates import simulate

STREAMS = 1000
CASES = {
    "2% fail, 100 labels": ([(0.02, 1)], 100),
    "10% fail, 30 labels": ([(0.1, 1)], 30),
    "10% fail, 400 labels": ([(0.1, 1)], 400),
    "40% fail, 400 labels": ([(0.4, 1)], 400),
    "10% fail, 400 labels, a better judge": ([(0.1, 1)], 400, 0.05, 0.01),
    "10% fail, 400 labels, 5% checked": ([(0.1, 0.05)], 400),
    "5%, then 30% while pacing checks a fifth; 400 labels": ([(0.05, 1), (0.3, 0.2)], 400),
    "5%, then 30% while pacing checks 2%; 100 labels": ([(0.05, 1), (0.3, 0.02)], 100),
    "5%, then 30% while pacing checks 60%; 400 labels": ([(0.05, 1), (0.3, 0.6)], 400),
}


def main():
    parser(__doc__).parse_args()
    lines = []
    for name, (spells, labels, *judge) in CASES.items():
        rows = []
        for seed in range(STREAMS):
            truth, counts = simulate(seed, spells, labels, *judge)
            found, (low, high) = failure_rate(counts), wilson(truth, labels)
            covered = found.low <= truth <= found.high
            rows.append(
                [covered, found.judged - truth, found.rate - truth, found.high - found.low, high - low]
            )
        covered, judged, corrected, width, alone = np.mean(rows, axis=0)
        lines.append(
            [name, f"{covered:.1%}", f"{judged:+.3f}", f"{corrected:+.3f}", f"{width:.3f}", f"{alone:.3f}"]
        )
    header = ["Stream", "Covered (target: 93%)", "Judge's bias", "Our bias", "Width", "From labels alone"]
    table(f"The failure rate's interval, over {STREAMS:,} streams of 20,000 events each", header, lines)


if __name__ == "__main__":
    main()
