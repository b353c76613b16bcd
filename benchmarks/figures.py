"""What `figures` costs on real agent turns, and how often a wrong amount passes it by coincidence.

The retail runs were looked at while the stage was written. The airline runs are held out.
"""

import json
import random
import re
import time

from benchmarks import planting
from benchmarks.harness import parser, table
from sidecar.events import AgentOutput
from sidecar.events.reading import evidence, has_evidence
from sidecar.stages.rules.figures import Figures
from sidecar.text.figures import figures
from sidecar.text.known import Known

AMOUNT = re.compile(r"(?<=\$)\d(?:[\d,]*\d)?(?:\.\d\d)?")
DRAWS = 5


def cost(turns):
    """CPU time against `json.loads` of the same records, each seen once."""
    records = [event.model_dump_json(exclude_defaults=True) for event in turns]
    stage, checking, loading = Figures(), 0, 0
    for record in records:
        event = AgentOutput.model_validate_json(record)
        start = time.process_time()
        json.loads(record)
        loaded = time.process_time()
        stage.check(event, None)
        checking, loading = checking + time.process_time() - loaded, loading + loaded - start
    return f"{checking / loading:.0f} times"


def passed_by_chance(turns, step):
    """Puts a random multiple of `step`, from half to one and a half times as much, in each amount's place."""
    chance, stage, passed, quoted = random.Random(0), Figures(), [], 0
    for event in turns:
        known = Known(item.text for item in evidence(event))
        for match in AMOUNT.finditer(event.output if isinstance(event.output, str) else ""):
            right = float(match[0].replace(",", ""))
            for _ in range(DRAWS):
                wrong = round(right * chance.uniform(0.5, 1.5) / step) * step
                if wrong and abs(wrong - right) > 0.001:
                    written = f"{wrong:.2f}" if step < 1 else str(wrong)
                    output = event.output[: match.start()] + written + event.output[match.end() :]
                    result = stage.check(event.model_copy(update={"output": output}), None)
                    passed.append(all(found.start != match.start() for found in result.findings))
                    quoted += passed[-1] and known.states(figures(written)[0])
    share, worked_out = sum(passed) / len(passed), (sum(passed) - quoted) / len(passed)
    return f"{share:.1%} of {len(passed)} ({worked_out:.1%} by arithmetic)"


def doubted(turns, **options):
    outcomes = [Figures(**options).check(event, None).outcome for event in turns]
    return f"{outcomes.count('uncertain') / len(turns):.1%} of {len(turns)}"


def measure(runs):
    turns = [event for run in runs for event in run.turns]
    spent = cost(turns)
    good = planting.untouched(runs)
    planted = [event for seed in range(10) for event in planting.with_a_wrong_amount(good, seed)]
    checked = list(filter(has_evidence, good))
    return {
        "Untouched turns doubted": doubted(good),
        "Planted amounts found": doubted(planted),
        "The same, in turns that have a tool result": doubted(list(filter(has_evidence, planted))),
        "The same, in all turns with `evidence: prompt`": doubted(planted, evidence="prompt"),
        "CPU against `json.loads`": spent,
        "A random amount with cents passes": passed_by_chance(checked, 0.01),
        "A random whole amount passes": passed_by_chance(checked, 1),
        "A random multiple of 10 passes": passed_by_chance(checked, 10),
    }


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    retail, airline = (measure(planting.runs(data, domain)) for domain in ("retail", "airline"))
    lines = [(name, retail[name], airline[name]) for name in retail]
    table("`figures` on agent turns", ("", "Retail (tuned on)", "Airline (held out)"), lines)
