"""All four roles under steady traffic, with a scripted judge, to see whether memory stays flat."""

import json
import os
import random
import sys
import time

import psutil

from benchmarks import harness
from benchmarks.slow_judge import scripted_judge
from benchmarks.throughput import published
from tests.support.service import wait_for
from tests.support.spans import receiver

# Enough to fill the windows by which roles know a redelivery, so that their growth is not taken for a leak.
WARMING = 300_000


def owner(number):
    return {
        "id": number,
        "agent": f"a{number % 10}",
        "tenant": f"t{number % 20}",
        "conversation": number // 5,
    }


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--minutes", type=int, default=30)
    parser.add_argument("--rate", type=int, default=300)
    options = parser.parse_args()
    pool = [json.loads(event) for event in harness.kilobyte_events(options.data, 20_000)]
    chance, sent, lines = random.Random(0), 0, []
    with (
        harness.broker() as bootstrap,
        harness.site(bootstrap) as site,
        scripted_judge() as url,
        receiver("http/protobuf", lambda _: None) as env,
    ):
        service = site.start(
            "verify", "monitor", "review", "audit",
            env={**env, "AUDIT_KEY": os.urandom(32).hex()},
            judges={"scripted": {"model": "openai/scripted", "api_base": url}},
            chains={"main": {"stages": ["secrets", "pii", "tools", {"confidence": {"sample": 0.01}}]}},
            budgets=[{"tokens": 10**9, "per": "hour", "by": "tenant"}],
            drift={"semantic": True},
            cache={"megabytes": 1},
            audit={},
        )  # fmt: skip

        def send(count):
            nonlocal sent
            names = range(sent, sent := sent + count)
            site.send(*(chance.choice(pool) | owner(number) for number in names))

        while sent < WARMING:
            send(10_000)
            wait_for(lambda: published(site, site.topic("verdicts")) >= sent)
        process, began = psutil.Process(service.pid), time.monotonic()
        for second in range(1, options.minutes * 60 + 1):
            send(options.rate)
            time.sleep(max(0, began + second - time.monotonic()))
            if second % (options.minutes * 6) == 0:
                print(f"Minute {second / 60:g}: {process.memory_info().rss / 1e6:.0f} MB", file=sys.stderr)
                lines.append(
                    (
                        f"{second / 60:g}",
                        f"{sent:,}",
                        f"{process.memory_info().rss / 1e6:.1f}",
                        process.num_fds(),
                    )
                )
        wait_for(lambda: published(site, site.topic("verdicts")) >= sent)
        assert service.stop() == 0, service.log
    harness.table("Soak", ["Minute", "Events", "Resident MB", "Open files"], lines)


if __name__ == "__main__":
    main()
