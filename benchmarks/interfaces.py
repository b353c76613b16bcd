"""The default rules through each interface, on small and large events; start-up; and refusals past a limit."""

import asyncio
import json
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from contextlib import suppress
from pathlib import Path

import httpx

from benchmarks import harness
from benchmarks.throughput import published, watch
from sidecar import InputError, Verifier

SIZES = {"1 KB": 1, "10 KB": 10, "100 KB": 100}
COMMAND = [sys.executable, "-m", "sidecar"]


def sized(data, kilobytes):
    """Real answers, joined. About 4 MB of events of each size."""
    texts = [json.loads(event)["output"] for event in harness.kilobyte_events(data, 4000, seed=kilobytes)]
    return [
        {"output": " ".join(texts[start : start + kilobytes])} for start in range(0, len(texts), kilobytes)
    ]


def each(work, items):
    began = time.perf_counter()
    for item in items:
        work(item)
    return (time.perf_counter() - began) / len(items)


def command(*arguments):
    def once(_):
        subprocess.run([*COMMAND, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    return statistics.median(each(once, [None]) for _ in range(5))


def through_a_file(events):
    with tempfile.TemporaryDirectory() as folder:
        lines = [json.dumps(event) + "\n" for event in events]
        (few := Path(folder, "one.jsonl")).write_text(lines[0])
        (many := Path(folder, "all.jsonl")).write_text("".join(lines * 3))
        return (command("verify", many) - command("verify", few)) / (3 * len(events))


async def through_mcp(events):
    import mcp

    async with mcp.Client(
        mcp.StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp"])
    ) as client:
        await client.list_tools()
        began = time.perf_counter()
        for event in events:
            reply = await client.call_tool("evaluate", {**event, "stages": ["secrets", "pii", "tools"]})
            assert reply.structured_content["outcome"]
        return (time.perf_counter() - began) / len(events)


def through_the_service(bootstrap, events):
    with harness.site(bootstrap) as site:
        site.create()
        site.create("verdicts")
        site.send(*events * 10)
        process = site.start(ready=False, drift={"enabled": False})
        kafka = 1 / watch(site, site.topic("verdicts"), len(events) * 10, [process.pid]).per_second
        with httpx.Client(base_url=process.url("ingest.gate")) as client:
            gate = each(lambda event: client.post("/v1/verify", json=event).raise_for_status(), events[:300])
        assert published(site, site.topic("verdicts")) >= len(events) * 10
    return kafka, gate


def peak_memory(verifier, event):
    tracemalloc.start()
    verifier.verify(event)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def refusals(verifier):
    nested = []
    for _ in range(100):
        nested = [nested]
    past = {
        "100 levels of nesting": {"output": nested},
        "100,000 sources": {"output": "x", "sources": ["s"] * 100_000},
        "10,000 candidates": {"candidates": [{"id": n, "output": "x"} for n in range(10_000)]},
    }
    for name, event in past.items():
        began = time.perf_counter()
        with suppress(InputError):
            verifier.verify(event)
            raise AssertionError(f"{name} was not refused")
        yield name, f"{(time.perf_counter() - began) * 1000:.1f} ms"


def main():
    data, verifier, columns = harness.parser(__doc__).parse_args().data, Verifier(), []
    starts = [
        ("`--help`", command("--help"), 0.3),
        ("A rules-only `check`", command("check", "Paris.", "--stage", "pii"), 0.6),
    ]
    harness.table(
        "Start-up",
        ["Command", "Seconds", "Target"],
        [(name, f"{took:.2f}", most) for name, took, most in starts],
    )
    with harness.broker() as bootstrap:
        for kilobytes in SIZES.values():
            events = sized(data, kilobytes)
            times = [
                each(verifier.verify, events),
                through_a_file(events),
                *through_the_service(bootstrap, events),
            ]
            times.append(asyncio.run(through_mcp(events[:300])))
            memory = statistics.median(peak_memory(verifier, event) for event in events[:20])
            columns.append([*(f"{took * 1000:.3f} ms" for took in times), f"{memory / 1000:.0f} KB"])
    names = [
        "`Verifier.verify`",
        "`sidecar verify`",
        "Kafka",
        "`POST /v1/verify`, one at a time",
        "MCP, one at a time",
    ]
    harness.table(
        "An event's time",
        ["Interface", *SIZES],
        zip([*names, "Peak memory in the library"], *columns, strict=True),
    )
    harness.table("Refusals in the library", ["Input", "Time"], refusals(verifier))


if __name__ == "__main__":
    main()
