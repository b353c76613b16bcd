"""100,000 real events from another client, with malformed records among them: undisturbed, and with faults."""

import json
from collections import Counter

from benchmarks import harness
from benchmarks.throughput import published
from tests.support.service import wait_for

EVENTS, PARTITIONS = 100_000, 4
DAMAGE = [lambda data: data[: len(data) // 2], lambda data: b"\xff" + data, lambda _: b'{"sources": 7}']


def records(data):
    real = [row for file in sorted((data / "grounding").glob("*.jsonl")) for row in harness.rows(file)]
    for number in range(EVENTS):
        row = real[number % len(real)]
        record = json.dumps(
            {"id": number, **{name: row.get(name) for name in ("input", "output", "sources")}}
        ).encode()
        yield DAMAGE[number % 3](record) if number % 500 == 499 else record


def undisturbed(site, settings):
    site.start(**settings)


def disturbed(site, settings):
    def reach(share):
        wait_for(lambda: published(site, site.topic("verdicts")) >= EVENTS * share, seconds=300)

    first = site.start(**settings)
    reach(0.15)
    first.kill()
    commits = [site.committed(partition=number) for number in range(PARTITIONS)]
    safe = sum(
        max(commit.offset, 0) + sum(json.loads(commit.metadata or '{"runs": []}')["runs"][1::2])
        for commit in commits
    )
    uncommitted = published(site, site.topic("verdicts")) + published(site, site.topic("dead-letters")) - safe
    staying = site.start(ready=False, **settings)
    wait_for(lambda: "partitions assigned" in staying.log)
    visitor = site.start(ready=False, **settings)
    wait_for(lambda: "partitions assigned" in visitor.log)
    assert published(site, site.topic("verdicts")) < EVENTS * 0.99, (
        "the second member came too late to matter"
    )
    assert visitor.stop() == 0
    return uncommitted


def main():
    sent, lines = list(records(harness.parser(__doc__).parse_args().data)), []
    with harness.broker() as bootstrap:
        for name, run in [
            ("No fault", undisturbed),
            ("`kill -9`, then a member joins and leaves", disturbed),
        ]:
            with harness.site(bootstrap) as site:
                site.create(partitions=PARTITIONS)
                for number in range(PARTITIONS):
                    site.send(*sent[number::PARTITIONS], partition=number, codec="lz4")
                uncommitted = run(site, {"kafka": {"session_seconds": 3}})
                wait_for(
                    lambda: sum(site.committed(partition=n).offset for n in range(PARTITIONS)) == EVENTS,
                    seconds=300,
                )
                verdicts, letters = site.read("verdicts"), site.read("dead-letters")
            places = Counter(
                (each["source"]["partition"], each["source"]["offset"]) for each in verdicts + letters
            )
            events, ids = {each["event_id"] for each in verdicts}, {each["id"] for each in verdicts}
            counts = (
                len(events),
                len(places) - len(events),
                EVENTS - len(places),
                places.total() - len(places),
            )
            lines.append((name, *counts, uncommitted or 0, len(ids) - len(events)))
    header = [
        "Run",
        "Verdicts",
        "Dead letters",
        "Lost",
        "Repeated",
        "Uncommitted at the kill",
        "Repeats with a new id",
    ]
    harness.table(f"{EVENTS:,} records", header, lines)


if __name__ == "__main__":
    main()
