"""Conversations on real Kafka: that each gets its verdict through faults, and what open ones take in memory."""

import json
import random
import time
from collections import Counter, defaultdict
from typing import NamedTuple

import psutil

from benchmarks import harness
from tests.support.service import wait_for

TURNS = 8
_TOPICS = ("delivery", "invoice", "voucher", "warranty", "address", "password", "colour", "receipt")


class Delivered(NamedTuple):
    faults: dict
    verdicts: int
    before_kill: int


def turns(number):
    """Every tenth is stuck, which shows only in all of its turns together. Every other one has its history."""
    past = []
    for turn, topic in enumerate(_TOPICS):
        asked = "refund" if number % 10 == 0 and turn in (0, 3, 7) else topic
        past.append({"role": "user", "content": f"What about the {asked}?"})
        said = f"Here is the {topic}."
        yield {
            "id": f"c{number}-{turn}",
            "conversation": f"c{number}",
            "time": 1_700_000_000 + turn,
            "input": list(past) if number % 4 in (1, 2) else past[-1]["content"],
            "output": said,
            "end": turn == TURNS - 1 and number % 3 == 0,
        }
        past.append({"role": "assistant", "content": said})


def _start(site, partitions, idle, ready=True):
    chains = {"runs": {"scope": "conversation", "idle": idle, "stages": ["stuck"]}}
    return site.start("conversations", chains=chains, topics={"partitions": partitions}, ready=ready)


def _send(site, events, partitions, chance):
    by_partition = defaultdict(list)
    for event in events:
        by_partition[chance.randrange(partitions)].append(event)
    for partition, its in by_partition.items():
        site.send(*its, partition=partition)


def delivery(site, count, partitions=6, idle=2):
    """All turns wait as one shuffled backlog, so each conversation must get exactly one verdict.

    One replica is killed while turns are read, and another while verdicts are given. A second joins in between.
    """
    chance = random.Random(count)
    events = [event for number in range(count) for event in turns(number)]
    events += chance.sample(events, len(events) // 20)
    chance.shuffle(events)
    site.create(partitions=partitions)
    _send(site, events, partitions, chance)
    verdicts = []

    def read():
        verdicts.extend(json.loads(record.value()) for record in site.take("verdicts"))
        return len({verdict["conversation"] for verdict in verdicts})

    first = _start(site, partitions, idle)
    site.records("conversation-state", 1)
    first.kill()
    replicas = [_start(site, partitions, idle), _start(site, partitions, idle, ready=False)]
    before_kill = wait_for(read, "a verdict", 600)
    replicas[0].kill()
    wait_for(lambda: read() == count, "every verdict", 600)
    assert replicas[1].wait_until_ready().stop() == 0
    read()
    faults = Counter({"verdicts beyond one for each conversation": len(verdicts) - count})
    for verdict in verdicts:
        name = verdict["conversation"]
        covered = [turn["event_id"] for turn in verdict["coverage"]["turns"]]
        faults["verdicts that lack a turn"] += covered != [f"{name}-{turn}" for turn in range(TURNS)]
        faults["wrong outcomes"] += verdict["outcome"] != ("pass" if int(name[1:]) % 10 else "fail")
    return Delivered(dict(+faults), len(verdicts), before_kill)


def memory(site, count, partitions=6):
    """The peak resident memory of one replica in MB: with none open, with `count` open, and after a restart."""
    site.create(partitions=partitions)
    replica, chance = _start(site, partitions, "1h"), random.Random(count)
    peaks = [_peak(replica, 0)]
    for start in range(0, count, 5000):
        numbers = range(start, min(start + 5000, count))
        _send(site, (event | {"end": False} for each in numbers for event in turns(each)), partitions, chance)
    peaks.append(_peak(replica, count))
    cpu = sum(psutil.Process(replica.pid).cpu_times()[:2])
    assert replica.stop() == 0
    peaks.append(_peak(_start(site, partitions, "1h"), count))
    assert not site.records("verdicts")
    return peaks, cpu


def _peak(replica, count):
    process, peak, calm = psutil.Process(replica.pid), 0, 0
    while calm < 10:
        time.sleep(0.3)
        peak = max(peak, process.memory_info().rss)
        lines = replica.get("/metrics").text.splitlines()
        behind = any(float(line.split()[-1]) for line in lines if line.startswith("sidecar_lag{"))
        calm = calm + 1 if not behind and f"sidecar_open_conversations {float(count)}" in lines else 0
    return round(peak / 1e6)


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--conversations", type=int, default=10_000, help="for the run with faults")
    parser.add_argument("--open", type=int, default=100_000, help="for the run that measures memory")
    arguments = parser.parse_args()
    with harness.broker() as bootstrap:
        if count := arguments.conversations:
            with harness.site(bootstrap) as site:
                done = delivery(site, count)
            header = ["Conversations", "Verdicts", "Of those before the second kill", "Faults"]
            line = [f"{count:,}", f"{done.verdicts:,}", f"{done.before_kill:,}", done.faults or "none"]
            harness.table(f"Conversations of {TURNS} shuffled turns, through two kills", header, [line])
        if count := arguments.open:
            with harness.site(bootstrap) as site:
                peaks, cpu = memory(site, count)
            header = ["Open", "MB with none", "Peak MB", "Peak MB after a restart", "CPU µs for a turn"]
            line = [f"{count:,}", *peaks, round(cpu / count / TURNS * 1e6)]
            harness.table(f"Open conversations of {TURNS} turns (target: under 300 MB)", header, [line])


if __name__ == "__main__":
    main()
