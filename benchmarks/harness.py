"""What benchmarks share: their arguments, their events and their tables."""

import argparse
import json
import os
import random
import tempfile
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".tools"


def parser(description):
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument(
        "--data", type=Path, default=ROOT.parent / "shared" / "data", help="the public data sets"
    )
    return arguments


def rows(path):
    with Path(path).open() as lines:
        return [json.loads(line) for line in lines]


def table(title, header, lines):
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for line in lines:
        print(f"| {' | '.join(map(str, line))} |", flush=True)


def kilobyte_events(data, count, seed=0):
    """Events of about 1 KB whose outputs are real answers, joined to length. No two are the same."""
    chance = random.Random(seed)
    real = [row for file in sorted((data / "grounding").glob("*.jsonl")) for row in rows(file)]
    for number in range(count):
        row, output = chance.choice(real), ""
        while len(output) < 840:
            output += chance.choice(real)["output"] + " "
        event = {
            "id": f"e{number}",
            "agent": "support",
            "input": row["input"][:80],
            "output": f"{output[:840]} ({number})",
        }
        yield json.dumps(event).encode()


@contextmanager
def broker():
    """The address of a real broker: the one in TEST_KAFKA, or a new one."""
    if "TEST_KAFKA" in os.environ:
        yield os.environ["TEST_KAFKA"]
        return
    from sidecar.kafka.local import LocalKafka

    with LocalKafka(heap_mb=1024) as kafka:
        yield kafka.bootstrap


@contextmanager
def site(bootstrap):
    from tests.support.service import Site

    with tempfile.TemporaryDirectory() as folder, Site(bootstrap, Path(folder)) as made:
        yield made
