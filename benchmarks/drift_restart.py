"""Kills the monitor in mid-stream on real Kafka, and compares its alerts with those of an unbroken run."""

import json
import random
from collections import Counter

from benchmarks.drift_streams import by, replies
from benchmarks.harness import broker, parser, site, table
from tests.support.drift import killed_and_restarted

KILLS, EVENTS = 4, 6000


def recorded(data):
    """Six streams, each of which swaps its model at a different point."""
    models = list(by("model", replies(data / "grounding/ragtruth.jsonl", embedded=False)).values())
    chance = random.Random(0)
    for number in range(EVENTS):
        for stream in range(len(models)):
            reply = chance.choice(models[stream - (number >= 1300 + 700 * stream)])
            own = {"stream": f"agent-{stream}", "id": f"{stream}-{number}", "time": 1.8e9 + number}
            yield reply.signals.model_copy(update=own)


def compared(data):
    records, runs = list(recorded(data)), []
    with broker() as bootstrap:
        for kills in (0, KILLS):
            with site(bootstrap) as made:
                runs.append(Counter(map(json.dumps, killed_and_restarted(made, records, kills))))
    unbroken, killed = runs
    assert unbroken
    differences = (unbroken - killed).total(), (killed - unbroken).total()
    yield f"{len(records):,}", KILLS, unbroken.total(), killed.total(), *differences, "0 and 0"


if __name__ == "__main__":
    header = [
        "Records",
        "Kills",
        "Alerts unbroken",
        "Alerts when killed",
        "Missing",
        "Extra or repeated",
        "Target",
    ]
    table("The monitor under SIGKILL", header, compared(parser(__doc__).parse_args().data))
