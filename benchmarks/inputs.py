"""Reading files and records: memory on a 1 GB export, speed against bare JSON parsing, and growth with length."""

import io
import json
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from pydantic_core import from_json

from benchmarks import harness
from sidecar.events import AgentOutput
from sidecar.ingest.files import read
from sidecar.ingest.otlp.assembly import Traces
from sidecar.ingest.otlp.wire import read_spans
from sidecar.ingest.records import decoder
from sidecar.ingest.settings import IngestSettings, InputTopic
from tests.support import exports, otlp

TURNS = 20_000
# The peak is the kernel's for this program alone: `ru_maxrss` would count the parent's memory too.
READ_ALL = """
import sys, time
from sidecar.ingest.files import read
turns = sum(1 for _ in read(sys.argv[1]))
peak = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(turns, peak * 1024, time.process_time())
"""


def cpu_seconds(work, repeats=2):
    def once():
        began = time.process_time()
        work()
        return time.process_time() - began

    return min(once() for _ in range(repeats))


def exchanges(data):
    return cycle([(row["input"], row["output"]) for row in harness.rows(data / "drift" / "xstest.jsonl")])


def rows_of(format, talk, name):
    said = [pair for asked, answer in talk for pair in (("user", asked), ("assistant", answer))]
    if format == "events":
        return [{"conversation": name, "input": asked, "output": answer} for asked, answer in talk]
    if format == "chatgpt":
        return [exports.chatgpt([exports.chatgpt_message(role, text) for role, text in said], id=name)]
    if format == "claude":
        return [{"chat_messages": [{"sender": r, "text": t, "created_at": exports.TIME} for r, t in said]}]
    if format == "openai":
        return [{"id": name, "messages": [{"role": role, "content": text} for role, text in said]}]
    if format == "agent-log":
        return [exports.tagged(r, t, f"{name}-{n}", sessionId=name) for n, (r, t) in enumerate(said)]
    items = [exports.envelope("response_item", role=r, content=t, id=n) for n, (r, t) in enumerate(said)]
    return [exports.envelope("session_meta", id=name), *items]


def file_of(format, pairs, turns, length):
    rows = [
        row for n in range(turns // length) for row in rows_of(format, list(islice(pairs, length)), f"c{n}")
    ]
    return json.dumps(rows).encode() if format in ("chatgpt", "claude") else exports.jsonl(rows)


def reading(data, turns):
    def work():
        assert sum(1 for _ in read(io.BytesIO(data))) == turns

    return work


def large_export(pairs):
    block = file_of("chatgpt", pairs, 2000, 10)[1:-1]
    with tempfile.TemporaryDirectory() as folder:
        path, copies = Path(folder) / "conversations.json", 10**9 // len(block) + 1
        with path.open("wb") as out:
            out.writelines([b"[", *[block, b","] * (copies - 1), block, b"]"])
        size = path.stat().st_size
        turns, peak, seconds = subprocess.check_output([sys.executable, "-c", READ_ALL, path]).split()
    assert int(turns) == copies * 2000
    line = (
        f"{size / 1e9:.2f} GB",
        f"{int(turns):,}",
        f"{float(seconds):.0f}",
        f"{int(peak) / 1e6:.0f} MB",
        "< 500 MB",
    )
    harness.table("A large ChatGPT export", ["File", "Turns", "CPU s", "Peak memory", "Target"], [line])


def formats(pairs):
    lines = []
    for format in ("events", "openai", "chatgpt", "claude", "agent-log", "envelopes"):
        data = file_of(format, pairs, TURNS, 10)
        pieces = [data] if data.startswith(b"[") else data.splitlines()
        bare = cpu_seconds(lambda pieces=pieces: all(from_json(piece) for piece in pieces))
        short = cpu_seconds(reading(data, TURNS))
        long = [cpu_seconds(reading(file_of(format, pairs, n, n), n), 1) / n for n in (4000, 16_000)]
        lines.append(
            [
                format,
                f"{TURNS / short:,.0f}",
                f"{short / bare:.1f}×",
                " / ".join(f"{each * 1e6:.0f}" for each in long),
            ]
        )
    header = [
        "Format",
        "Turns per CPU s",
        "Time over parsing alone",
        "µs a turn, of 4,000 / 16,000 in one talk",
    ]
    harness.table("File readers", header, lines)


def records(data):
    values = list(harness.kilobyte_events(data, 20_000))
    settings, headers = IngestSettings(), [("traceparent", b"00")]
    plain = decoder(InputTopic(name="t"), settings)
    mapped = decoder(InputTopic(name="t", fields={"output": "output", "input": "input"}), settings)
    ways = {
        "`model_validate_json` alone (the limit)": AgentOutput.model_validate_json,
        "json": lambda value: plain(value, headers),
        "json with `fields`": lambda value: mapped(value, headers),
        "binary CloudEvent": lambda value: plain(value, [("ce_id", b"1"), ("ce_type", b"reply")]),
    }
    costs = {
        name: cpu_seconds(lambda way=way: all(map(way, values)), 3) / len(values)
        for name, way in ways.items()
    }
    for format in ("otlp_proto", "otlp_json"):
        batches = [
            otlp.batch(otlp.retrieval(1, text, trace=trace), otlp.chat(2, text, trace=trace), format=format)
            for text, trace in (
                (from_json(v)["output"], f"{n + 1:032x}") for n, v in enumerate(values[:2000])
            )
        ]

        def assemble(batches=batches, format=format):
            traces = Traces(settings.traces.max_bytes)
            assert all(
                traces.event(traces.take(read_spans(each, format)).answers[0])[0].sources for each in batches
            )

        costs[f"{format}, a retrieval and an answer"] = cpu_seconds(assemble) / len(batches)
    harness.table(
        "Records of 1 KB", ["Format", "CPU µs an event"], [[n, f"{s * 1e6:.1f}"] for n, s in costs.items()]
    )


if __name__ == "__main__":
    data = harness.parser(__doc__).parse_args().data
    formats(exchanges(data))
    records(data)
    large_export(exchanges(data))
