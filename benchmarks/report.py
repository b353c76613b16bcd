"""The failure report on a million verdicts, which go through Kafka and the review role to a console."""

import random
import time
from datetime import UTC, datetime
from itertools import accumulate, islice

from benchmarks import harness
from benchmarks.review import SAMPLES, SECTIONS, cpu, timed
from sidecar.review.settings import DAY
from tests.support.review import Console, verdict

AGENTS, KINDS, TENANTS, DAYS = 20, 30, 1000, 14
PAGES = {
    "The page, 7 days": "/report",
    "The page, 24 hours": "/report?since=24h",
    "The page, 30 days": "/report?since=30d",
    "The page, one tenant": "/report?tenant=t0",
}


def skewed(chance, names):
    """The first name is the most frequent, by Zipf's law."""
    weights = list(accumulate(1 / rank for rank in range(1, names + 1)))
    while True:
        yield from chance.choices(range(names), cum_weights=weights, k=10_000)


def verdicts(count, failing):
    """One after another over `DAYS`, `failing` of them with a failure, of which one kind has only a reason."""
    chance, start = random.Random(0), time.time() - DAYS * DAY
    names = {"agent": "a@agent", "tenant": "t@tenant", "time": 0}
    passed, unnamed = verdict("v@id", outcome="pass", **names), verdict("v@id", failure_kind=None, **names)
    forms = [verdict("v@id", kind=f"k{kind}", **names) for kind in range(KINDS - 1)] + [unnamed, passed]
    texts = [
        form.to_bytes().decode().replace("%", "%%").replace("1970-01-01T00:00:00Z", "%(time)s")
        for form in forms
    ]
    for name in "id", "agent", "tenant":
        texts = [text.replace(f"@{name}", f"%({name})d") for text in texts]
    agents, kinds, tenants = (skewed(chance, each) for each in (AGENTS, KINDS, TENANTS))
    for number in range(count):
        if number % 100 == 0:
            stamp = datetime.fromtimestamp(start + DAYS * DAY * number / count, UTC).isoformat()
        text = texts[next(kinds) if number % 100 < 100 * failing else -1]
        yield (text % {"id": number, "agent": next(agents), "tenant": next(tenants), "time": stamp}).encode()


def main():
    arguments = harness.parser(__doc__)
    arguments.add_argument("--verdicts", type=int, default=1_000_000)
    arguments.add_argument("--failing", type=float, default=0.1)
    options = arguments.parse_args()
    with harness.broker() as bootstrap, harness.site(bootstrap) as site:
        site.create("verdicts")
        role = site.start("review", **SECTIONS)
        api, before = Console(role.url("console")), cpu(role)
        made = verdicts(options.verdicts, options.failing)
        while chunk := list(islice(made, 100_000)):
            site.send(*chunk, topic="verdicts", codec="lz4")
        while site.committed("review", "verdicts").offset < options.verdicts:
            time.sleep(1)
        failures = round(options.verdicts * options.failing)
        while (total := api.get("/api/report?since=30d").json()["total"]) < failures:
            time.sleep(2)
        per_verdict, lines = (cpu(role) - before) / options.verdicts, []
        for name, path in PAGES.items():
            before = cpu(role)
            times = timed(lambda path=path: api.get(path))
            lines.append((name, *times, f"{(cpu(role) - before) / SAMPLES * 1000:.0f} ms", "1 s"))
    title = f"The report on {options.verdicts:,} verdicts, with {total:,} of {failures:,} failures counted"
    harness.table(title, ["Request", "Median", "Slowest", "CPU", "Target"], lines)
    print(f"\nThe role and its console took {per_verdict * 1e6:.0f} µs of CPU for each verdict.")


if __name__ == "__main__":
    main()
