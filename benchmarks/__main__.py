"""Runs the benchmarks that are named, or all, one at a time and each in a process of its own."""

import subprocess
import sys
from pathlib import Path

from benchmarks import harness

# The soak takes half an hour and has a Makefile target, `judge_quality` needs a judge, and two measure nothing.
RUNNABLE = [
    file.stem
    for file in sorted(Path(__file__).parent.glob("[a-z]*.py"))
    if '__name__ == "__main__"' in file.read_text()
    and file.stem not in ("soak", "judge_quality", "fit_entailment", "baselines")
]

parser = harness.parser(__doc__)
parser.add_argument("names", nargs="*", help=", ".join(RUNNABLE))
options = parser.parse_args()
failed = []
for name in options.names or RUNNABLE:
    print(f"\n## {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", "--data", options.data]).returncode:
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
