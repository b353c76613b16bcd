"""The review role and its console under load: page times at 100,000 pending items, and what a verdict costs."""

import json
import random
import statistics
import time

import psutil

from benchmarks import harness
from sidecar import Verifier
from tests.support.review import Console, escalate, escalation
from tests.support.service import wait_for

SECTIONS = {"drift": {"enabled": False}}
VERDICTS = 200_000
KILLS = 8
SAMPLES = 15


def escalations(data, count):
    """Half are one agent's flood. The rest are 50,000 different faults of 1,000 tenants."""
    chance, real = random.Random(0), [json.loads(event) for event in harness.kilobyte_events(data, 500)]
    for number in range(count):
        spread = {"tenant": f"t{chance.randrange(1000)}", "kind": f"k{number}"} if number % 2 else {}
        made = escalation(f"v{number}", output=f"{chance.choice(real)['output']} {number}", **spread)
        yield made.to_bytes()


def verdicts(data, count):
    verifier = Verifier("secrets", "pii", "tools")
    real = [verifier.verify(json.loads(event)) for event in harness.kilobyte_events(data, 200)]
    for number in range(count):
        yield real[number % 200].model_copy(update={"id": f"p{number}", "event_id": f"e{number}"}).to_bytes()


def cpu(process):
    return sum(psutil.Process(process.pid).cpu_times()[:2])


def timed(request):
    seconds = []
    for _ in range(SAMPLES):
        began = time.perf_counter()
        request().raise_for_status()
        seconds.append(time.perf_counter() - began)
    return f"{statistics.median(seconds) * 1000:.0f} ms", f"{max(seconds) * 1000:.0f} ms"


def killed(site):
    """Kills the role at random moments while it works. Returns reviews, and those lost or decided twice."""
    chance, count = random.Random(0), 1000 * KILLS
    quick = {
        **SECTIONS,
        "kafka": {"session_seconds": 1, "commit_seconds": 0.02},
        "console": {"enabled": False},
    }
    for start in range(0, count, 1000):
        role, names = site.start("review", **quick), [f"v{number}" for number in range(start, start + 1000)]
        site.send(
            *({"verdict_id": name, "decision": "reject", "reviewer": "r"} for name in names), topic="reviews"
        )
        escalate(site, *names)
        time.sleep(chance.random() * 0.25)
        role.kill()
    site.start("review", **quick)
    while (
        site.committed("review", "escalations").offset < count
        or site.committed("review", "reviews").offset < count
    ):
        time.sleep(0.2)
    superseded = [verdict["supersedes"] for verdict in site.read("verdicts", 1)]
    return count, count - len(set(superseded)), len(superseded) - len(set(superseded))


def main():
    arguments = harness.parser(__doc__)
    arguments.add_argument("--pending", type=int, default=100_000)
    options = arguments.parse_args()
    with harness.broker() as bootstrap, harness.site(bootstrap) as site:
        site.create("verdicts")
        site.send(*verdicts(options.data, VERDICTS), topic="verdicts", codec="lz4")
        role = site.start("review", ready=False, console={"enabled": False}, **SECTIONS)
        wait_for(lambda: "partitions assigned" in role.log)
        before = cpu(role)
        while site.committed("review", "verdicts").offset < VERDICTS:
            time.sleep(0.3)
        per_verdict, before = (cpu(role) - before) / VERDICTS, cpu(role)

        site.send(*escalations(options.data, options.pending), topic="escalations", codec="lz4")
        while site.committed("review", "escalations").offset < options.pending:
            time.sleep(0.5)
        per_escalation = (cpu(role) - before) / options.pending
        role.stop()

        began = time.perf_counter()
        role = site.start("review", **SECTIONS)
        api = Console(role.url("console"))
        rebuilt = time.perf_counter() - began
        assert api.queues()["pending"] == options.pending
        flood = api.get("/api/items/v0").json()
        pages = {
            "Queue": "/",
            "Queue, 10,000 groups in": "/?offset=10000",
            "Queue, one tenant": "/?tenant=t7",
            f"A group of {flood['similar'] + 1:,}": f"/?group={flood['group']}",
            "An item of that group": "/items/v0",
            "Overview": "/overview",
            f"Look-up among {VERDICTS:,} verdicts": "/lookup?id=e77",
        }
        lines = [(name, *timed(lambda path=path: api.get(path)), "200 ms") for name, path in pages.items()]
        lines.append(("Claim the next item", *timed(lambda: api.post("/api/next")), "200 ms"))
        ids = iter(range(1, 2 * SAMPLES, 2))
        lines.append(
            ("Decide, until the verdict is committed", *timed(lambda: api.decide(f"v{next(ids)}")), "")
        )
        began = time.perf_counter()
        others = api.decide("v0", "reject", scope="group").json()["others"]
        wait_for(lambda: api.get("/api/items/v0").json()["batch"]["done"], "the whole group", 600)
        bulk = time.perf_counter() - began
        memory = psutil.Process(role.pid).memory_info().rss / 2**20

        role.stop()
        with harness.site(bootstrap) as other:
            reviews, lost, doubled = killed(other)

    harness.table(
        f"The console with {options.pending:,} pending items",
        ["Request", "Median", "Slowest", "Target"],
        lines,
    )
    harness.table(
        "The review role",
        ["Measure", "Figure", "Target"],
        [
            ("CPU to read a verdict", f"{per_verdict * 1e6:.0f} µs", "25 µs"),
            ("CPU to queue an escalation", f"{per_escalation * 1e6:.0f} µs", ""),
            (f"One decision on {others + 1:,} items", f"{bulk:.1f} s", ""),
            ("Start, rebuilding the role's and the console's views", f"{rebuilt:.0f} s", ""),
            (f"Of {reviews:,} decisions over {KILLS} kills: lost, doubled", f"{lost}, {doubled}", "0, 0"),
            ("Memory", f"{memory:.0f} MB", ""),
        ],
    )


if __name__ == "__main__":
    main()
