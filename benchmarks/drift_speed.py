"""What drift costs: `sidecar inspect` beside Verdict Inspect, time per event, and memory per stream."""

import compileall
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.drift_streams import one_thread, peer, write_chat
from benchmarks.harness import ROOT, kilobyte_events, parser, rows, table
from sidecar.drift.measure import measure
from sidecar.drift.partition_state import HORIZON, SNAPSHOT, PartitionState, Room
from sidecar.drift.settings import DriftSettings
from sidecar.drift.stream import Plan
from sidecar.events import AgentOutput, Position
from sidecar.events.drift import Measured, Signals

TURNS, STREAMS = 50_000, 10_000


def timed(*command):
    """Wall seconds, CPU seconds and the JSON printed."""
    began = time.monotonic()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=one_thread()
    ) as process:
        printed = process.stdout.read()
        used = os.wait4(process.pid, 0)[2]
    return time.monotonic() - began, used.ru_utime + used.ru_stime, json.loads(printed)


def inspections(data):
    # pip has compiled the peer, as it would an installed sidecar.
    compileall.compile_dir(ROOT / "sidecar", quiet=1)
    answers = [
        row
        for name in ("grounding/ragtruth", "grounding/mtrag", "drift/xstest")
        for row in rows(data / f"{name}.jsonl")
    ]
    sets = [("Chat answers", answers), ("Single sentences", rows(data / "grounding/expertqa.jsonl"))]
    for name, pool in sets:
        chance = random.Random(0)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "chat.jsonl")
            write_chat(path, (chance.choices(pool, k=5) for _ in range(TURNS // 5)))
            size = path.stat().st_size
            *ours, report = timed(sys.executable, "-m", "sidecar", "inspect", path, "--no-semantic", "--json")
            *theirs, other = timed(
                peer("verdict-inspect"), "analyze", path, "--no-semantic", "--no-judge", "--json"
            )
        assert report["turns"] == other["n_turns_total"] == TURNS
        times = (f"{wall:.1f} s ({cpu:.1f} s CPU)" for wall, cpu in (ours, theirs))
        yield (
            f"{name}, {size / 1e6:.0f} MB",
            *times,
            f"{theirs[0] / ours[0]:.1f} ({theirs[1] / ours[1]:.1f})",
            2,
        )


def polled(measured, size=200):
    """The records of a `verify` role that reads `size` events at a time, in conversations of four."""
    checks = {"failure": 0, "score.secrets": 1, "score.pii": 1, "score.grounded": 1}
    rows = [
        Measured(
            f"{n:032x}", f"e{n}", n, 1.8e9 + 20 * n, 1.8e9 + 20 * n, n // 4 * 65_537, *signals, "c@1", checks
        )
        for n, signals in enumerate(measured)
    ]
    source = Position(topic="agent.outputs", partition=0, offset=0)
    for start in range(0, len(rows), size):
        some = rows[start : start + size]
        yield Signals(
            kind="events", stream="support", source=source, events=some, verdict_time=int(some[-1].time)
        )
        yield Signals(kind="progress", read={"agent.outputs/0": some[-1].written})


def costs(data):
    events = [AgentOutput.model_validate_json(event) for event in kilobyte_events(data, 20_000)]
    began = time.process_time()
    measured = [measure(event) for event in events]
    yield "Measuring a 1 KB event", f"{(time.process_time() - began) / len(events) * 1e6:.0f} µs", ""
    published = [record.to_bytes() for record in polled(measured)]
    state = PartitionState(Plan(DriftSettings()), Room(1, 0))
    began = time.process_time()
    for offset, record in enumerate(published):
        state.take(Signals.model_validate_json(record), offset, time.time())
    yield (
        "Decoding, ordering and monitoring it",
        f"{(time.process_time() - began) / len(events) * 1e6:.0f} µs",
        "",
    )
    snapshot = state.save("support")
    yield "A stream's stored state", f"{len(snapshot) / 1000:.0f} KB", ""
    command = [sys.executable, "-c", "from benchmarks.drift_speed import hold; hold()"]
    held = float(subprocess.run(command, input=snapshot, capture_output=True, check=True).stdout)
    yield f"A process with {STREAMS:,} such streams, over 12 partitions", f"{held:.0f} MB", "1,000 MB"


def hold():
    """Every stream is a copy of one with 20,000 events in conversations over four days."""
    snapshot, plan, room = sys.stdin.buffer.read(), Plan(DriftSettings()), Room(STREAMS, 0)
    states = [PartitionState(plan, room) for _ in range(12)]
    for number in range(STREAMS):
        copy = SNAPSHOT.validate_json(snapshot)
        copy.stream.name = f"agent-{number}"
        states[number % 12].restore(copy)
    record = Signals(kind="accept")
    for state in states:
        for offset in range(HORIZON):
            record.id = str(offset)
            state.take(record, offset + 1000, 0)
    print(psutil.Process().memory_info().rss / 1e6)


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    header = ["File", "Sidecar", "Verdict Inspect", "Times as fast", "Target"]
    table(f"`inspect --no-semantic` on {TURNS:,} turns", header, inspections(data))
    table("The monitor, without Kafka or embeddings", ["Cost", "Figure", "Target"], costs(data))
