"""Three replicas share budgets through real Kafka, and a scripted judge's server keeps its own count."""

import random
import re
from collections import Counter

from benchmarks import harness
from sidecar.testing import Reply, ScriptedServer
from sidecar.testing.script import PASSING
from tests.support.service import wait_for

PRICE = {"input": 1.0, "output": 4.0}
# A tenant's events, the partitions that they land on, and its cap.
TENANTS = {"large": (1500, [0], 0.25), "spread": (600, [0, 1, 2], 0.1), "small": (150, [2], 0.02)}


def trial(bootstrap, kill):
    chance, spent = random.Random(0), Counter()

    def bill(call):
        """On arrival, as a provider bills a call whose caller has died."""
        read, written = len(call.system + call.user) // 4, chance.randint(20, 80)
        spent[re.search(r"For (\w+)", call.user)[1]] += (
            read * PRICE["input"] + written * PRICE["output"]
        ) / 1e6
        return Reply(PASSING, usage=(read, written))

    with harness.site(bootstrap) as site, ScriptedServer(bill, latency=0.05) as server:
        site.create(partitions=3)
        caps = {name: cap for name, (_, _, cap) in TENANTS.items()}
        sections = {
            "judges": {"judge": server.settings(price=PRICE, concurrency=16)},
            "chains": {"all": {"stages": ["confidence"]}},
            "budgets": [{"usd": 0, "per": "month", "by": "tenant", "overrides": caps}],
            "drift": {"enabled": False},
        }
        replicas = [site.start(ready=False, **sections) for _ in range(3)]
        wait_for(lambda: all(len(partitions_of(replica)) == 1 for replica in replicas), "a partition each")
        owner = next(replica for replica in replicas if partitions_of(replica) == ["0"])
        for partition in range(3):
            events = [
                {
                    "tenant": name,
                    "input": "Hi",
                    "output": f"For {name} {number}. " + "word " * chance.randint(5, 200),
                }
                for name, (count, partitions, _) in TENANTS.items()
                for number in range(count)
                if partitions[number % len(partitions)] == partition
            ]
            site.send(*chance.sample(events, len(events)), partition=partition)
        if kill:
            wait_for(lambda: spent["large"] > caps["large"] / 3, "a third of the budget")
            owner.kill()
        total = sum(count for count, _, _ in TENANTS.values())
        wait_for(lambda: len({verdict["id"] for verdict in site.read("verdicts")}) == total, "verdicts", 300)
        shares = [f"{spent[name] / cap:.1%}" for name, cap in caps.items()]
        return [
            f"{spent.total() / sum(caps.values()):.1%}",
            *shares,
            server.usage.calls,
            len(site.records("ledger")),
        ]


def partitions_of(replica):
    replica.wait_until_ready()
    return re.findall(r'sidecar_lag\{partition="(\d+)"', replica.get("/metrics").text)


def main():
    harness.parser(__doc__).parse_args()
    with harness.broker() as address:
        lines = [
            ["No crash", "95% to 100%", *trial(address, kill=False)],
            ["`kill -9` of the busiest", "at most 100%", *trial(address, kill=True)],
        ]
    header = [
        "Three replicas",
        "Target",
        "All",
        *(f"`{name}`, ${cap}" for name, (*_, cap) in TENANTS.items()),
        "Calls",
        "Ledger entries",
    ]
    harness.table("Spend at the judge's server, as a share of the cap", header, lines)


if __name__ == "__main__":
    main()
