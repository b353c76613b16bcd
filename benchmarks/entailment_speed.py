"""Events a second that `entailment` checks on one core, beside another checkout of the project if one is named.

The two take turns on each event, and are timed in CPU seconds. No source repeats, so no cache helps.
"""

import json
import os
import random
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from benchmarks import harness
from benchmarks.remembered import held_out

WORKER = """
import json, sys, time
from sidecar import Verifier
verifier = Verifier("entailment", budget={"seconds": 3600}, config={"models": {"threads": 1, "device": "cpu"}})
for line in sys.stdin:
    began = time.process_time()
    result = verifier.verify(json.loads(line)).stages[0]
    assert result.outcome != "error", result.reason
    print(json.dumps([time.process_time() - began, result.details.get("claims", 0)]), flush=True)
"""


def worker(checkout):
    """In the checkout's own environment if it has one, since its dependencies may differ."""
    own = checkout / ".venv" / "bin" / "python"
    return subprocess.Popen(
        [own if own.exists() else sys.executable, "-P", "-c", WORKER],
        env=os.environ | {"PYTHONPATH": str(checkout)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def ask(process, row):
    print(
        json.dumps({key: row[key] for key in ("input", "output", "sources")}), file=process.stdin, flush=True
    )
    return json.loads(process.stdout.readline())


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--against", type=Path, help="a checkout to compare with")
    parser.add_argument("--events", type=int, default=20, help="from each set")
    options, lines = parser.parse_args(), []
    with ExitStack() as stack:
        workers = [stack.enter_context(worker(path)) for path in (harness.ROOT, options.against) if path]
        for process in workers:
            ask(process, {"input": "When?", "output": "We open at nine.", "sources": ["Hours are 9 to 5."]})
        for name in ("RAGTruth", "SummEdits"):
            rows = harness.rows(options.data / "grounding" / f"{name.lower()}.jsonl")
            random.Random(0).shuffle(rows)
            rows = list({row["group"]: row for row in rows if held_out(row["group"])}.values())[
                : options.events
            ]
            seconds, claims = np.mean([[ask(process, row) for process in workers] for row in rows], axis=0).T
            other = (
                [f"{1 / seconds[1]:.2f}", f"{seconds[1] / seconds[0]:.1f}"] if options.against else ["", ""]
            )
            lines.append([name, len(rows), f"{claims[0]:.1f}", f"{1 / seconds[0]:.2f}", *other])
    header = ["Set", "Events", "Claims an event", "Events a second", "The other checkout", "Ratio (target 4)"]
    harness.table("`entailment`, one core", header, lines)


if __name__ == "__main__":
    main()
