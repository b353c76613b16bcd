"""Gives the real service far more `entailment` work than it can do, and watches it meanwhile."""

import time
from types import SimpleNamespace

import httpx

SENT = 3000


def saturate(site, seconds):
    """`seconds` should outlast the site's session time-out of 6 s."""
    site.create()
    service = site.start(chains={"grounding": {"stages": ["entailment"]}})
    source = " ".join(
        f"Depot {n} shipped {n * 7} crates of pears to the coast last spring." for n in range(1, 30)
    )
    output = "Depot {} sent {} crates to the coast. Its pears left in spring, on day {}."
    site.send(
        *({"id": f"e{n}", "sources": [source], "output": output.format(n % 29, n, n)} for n in range(SENT))
    )
    site.records("verdicts", 1)
    run = SimpleNamespace(service=service, sent=SENT, latencies=[], statuses=set(), members=set())
    end = time.monotonic() + seconds
    with httpx.Client(base_url=service.url(), timeout=30) as client:
        while time.monotonic() < end or len(run.latencies) <= 20:
            for path in ("/livez", "/readyz"):
                began = time.perf_counter()
                run.statuses.add(client.get(path).status_code)
                run.latencies.append(time.perf_counter() - began)
            group = site.admin.describe_consumer_groups([site.prefix])[site.prefix].result(30)
            owners = [member.member_id for member in group.members if member.assignment.topic_partitions]
            # A member that is evicted comes back under a new id.
            run.members.add((group.state, *owners))
            time.sleep(0.1)
    run.verdicts = site.read("verdicts")
    return run
