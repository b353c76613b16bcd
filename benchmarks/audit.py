"""The audit trail beside orca-verify's: what each detects, what an append costs, and the role on Kafka."""

import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

import orjson
import psutil

from benchmarks import harness
from sidecar import AgentOutput, Verifier
from sidecar.audit import entries
from sidecar.audit.hash_chain import HashChain
from sidecar.audit.keys import Keys
from sidecar.audit.trail import AuditTrail
from tests.support import audit
from tests.support.service import wait_for

EVENT = AgentOutput(id="e1", agent="support", output="Your order ships on Monday.")


def detection(folder):
    words = {None: "passes", "error": "unreadable"}
    for number, (case, (_, right)) in enumerate(audit.CASES.items()):
        found = [
            audit.outcome(tool, folder / f"{tool.__name__}{number}", case)
            for tool in (audit.Ours, audit.Orca)
        ]
        yield case, *(words.get(each, f"names record {each}") for each in (*found, right))


def timed(work, times=1, each=1):
    wall, cpu = time.perf_counter(), time.process_time()
    for _ in range(times):
        work()
    count = times * each
    return f"{count / (time.perf_counter() - wall):,.0f}", f"{(time.process_time() - cpu) / count * 1e6:,.1f}"


def appends(folder, verdict, size):
    path, published = folder / "trail.jsonl", verdict.to_bytes()
    trail = AuditTrail(path, key=audit.SECRET)
    yield "Append a verdict, from an empty file", *timed(lambda: trail(EVENT, verdict), 20_000), ""
    yield "Verify those, a signature each", *timed(trail.verify, each=20_000), ""
    # Filled in batches, as the role writes, since appending singly would take most of a minute.
    entry = entries.verdict(orjson.loads(published), published, audit.KEY)
    with path.open("wb") as file:
        for batch in HashChain(Keys(audit.KEY)).extend([entry] * size, datetime.now(UTC)):
            file.write(batch + b"\n")
    trail = AuditTrail(path, key=audit.SECRET)
    yield f"Append a verdict, at {size:,} records", *timed(lambda: trail(EVENT, verdict), 20_000), "10,000"
    yield (
        "Append an event of one's own, there",
        *timed(lambda: trail.record("login", {"n": 1}), 20_000),
        "10,000",
    )
    reports = []
    yield "Verify that file", *timed(lambda: reports.append(trail.verify()), each=size + 40_000), ""
    assert reports[0] and reports[0].checkpoint.seq == size + 40_000

    orca, payload = audit.Orca(folder / "orca.jsonl"), orjson.loads(entry[1])
    line = audit.encoded(orca.trail.record(payload).to_dict())
    orca.path.write_bytes(b"\n".join(orca.rehashed([line] * 20_000)) + b"\n")
    assert orca.first_bad() is None
    yield "orca-verify: append the same, at 20,000", *timed(lambda: orca.trail.record(payload), 5), ""


def role(verdict, count):
    published, stored = verdict.to_bytes(), verdict.id.encode()
    with harness.broker() as bootstrap, harness.site(bootstrap) as site:
        options = {"env": {"AUDIT_KEY": audit.SECRET}, "audit": {}}
        site.create("verdicts")
        site.send(
            *(published.replace(stored, b"%032x" % number) for number in range(count)), topic="verdicts"
        )
        process = site.start("audit", **options)
        usage = psutil.Process(process.pid)

        def reached(least):
            time.sleep(0.1)
            done = site.committed("audit", "verdicts").offset
            return done >= least and (time.perf_counter(), sum(usage.cpu_times()[:2]), done)

        start, end = wait_for(lambda: reached(1)), wait_for(lambda: reached(count))
        wall, cpu, done = (after - before for before, after in zip(start, end, strict=True))
        megabytes = usage.memory_info().rss / 1e6
        process.stop()
        began = time.perf_counter()
        site.start("audit", **options)
        after = f"{megabytes:.0f} MB; ready {time.perf_counter() - began:.1f} s after a restart"
    return f"The role on Kafka ({after})", f"{done / wall:,.0f}", f"{cpu / done * 1e6:.1f}", ""


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--verdicts", type=int, default=400_000)
    options = parser.parse_args()
    verdict = Verifier("secrets", "pii", "tools").verify(EVENT)
    with tempfile.TemporaryDirectory() as folder:
        header = [
            "A trail of 20 records",
            "Ours, with the public key and a checkpoint",
            "orca-verify",
            "Target",
        ]
        harness.table("Tampering and accidents", header, detection(Path(folder)))
        header = ["Work", "Records/s", "µs of CPU each", "Target, records/s"]
        harness.table(
            "Speed",
            header,
            [*appends(Path(folder), verdict, options.records), role(verdict, options.verdicts)],
        )


if __name__ == "__main__":
    main()
