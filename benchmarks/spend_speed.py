"""What shared budgets and cascades add to an event, and how fast replay goes, on real Kafka."""

import asyncio
import time

from aiokafka import AIOKafkaProducer

from benchmarks import harness
from sidecar import Verifier
from sidecar.cli.common import run_async
from sidecar.config import build, load
from sidecar.kafka.cluster import Cluster
from sidecar.replay.replayer import replay
from sidecar.replay.selection import Selection
from sidecar.service.app import all_topics
from sidecar.service.shared import budgets as shared_budgets
from tests.support.ledger import event, tokens
from tests.support.service import wait_for
from tests.support.tiers import TIERS, teaching_events, told

CALLERS = 64


async def per_second(step, count):
    async def caller(first):
        for number in range(first, count, CALLERS):
            await step(number)

    began = time.perf_counter()
    await asyncio.gather(*map(caller, range(CALLERS)))
    return count / (time.perf_counter() - began)


async def reservations(site):
    config = load(site.config(budgets=[{"tokens": 10**12, "per": "day", "by": "tenant"}]))
    resources = build.resources(config, patient=True)
    async with Cluster(config.kafka, config.topics) as cluster:
        await cluster.ensure(all_topics(config))
        async with AIOKafkaProducer(**cluster.arguments, enable_idempotence=True) as producer:
            topic = site.topic("retries")
            await producer.send_and_wait(topic, b"warm")
            plain = await per_second(lambda _: producer.send_and_wait(topic, b"x" * 200), 20_000)
        yield [
            "One acknowledged Kafka write for each call, the plain way to share a cap",
            f"{plain:,.0f}",
            "",
        ]
        async with shared_budgets.attach(cluster, config.budgets, resources):
            for tenants in (1, 1000):
                events = [event(f"tenant-{number}") for number in range(tenants)]

                async def call(number, events=events):
                    hold = await resources.pool.reserve(events[number % len(events)], "j", tokens(1000))
                    await asyncio.sleep(0)
                    hold.settle(tokens(300))

                rate = await per_second(call, 60_000)
                yield [f"Reserve and settle, {tenants:,} tenant(s)", f"{rate:,.0f}", f"{rate / plain:.1f}"]


async def cascades():
    async def rate(*stages):
        verifier = Verifier(*stages)
        for calibration in teaching_events():
            await verifier.averify(calibration)
        return await per_second(lambda number: verifier.averify(told(number, "pass", "pass")), 10_000)

    plain, nested = await rate(*TIERS), await rate({"cascade": {"stages": TIERS, "recall": 0.9}})
    return [
        ["Two instant stages in a chain", f"{plain:,.0f}", ""],
        ["The same as a calibrated cascade", f"{nested:,.0f}", f"{nested / plain:.2f}"],
    ]


def replays(site, data, count=40_000):
    sections = {"chains": {"all": {"stages": ["secrets", "pii"]}}, "drift": {"enabled": False}}
    site.send(*harness.kilobyte_events(data, count))
    with site.running(**sections):
        began = time.perf_counter()
        wait_for(lambda: site.committed().offset == count)
        live = count / (time.perf_counter() - began)
    yield ["The `verify` role: `secrets` and `pii` on 1 KB events", f"{live:,.0f}", ""]
    for name, selection in (
        ("Looking through verdicts for unverified ones", Selection(unverified=True)),
        ("Replaying all the events", Selection(from_offset=0)),
    ):
        began = time.perf_counter()
        run_async(replay(load(site.config(**sections)), selection))
        rate = count / (time.perf_counter() - began)
        yield [name, f"{rate:,.0f}", f"{rate / live:.2f}"]


async def in_process(site):
    return [line async for line in reservations(site)] + await cascades()


def main():
    arguments = harness.parser(__doc__).parse_args()
    with harness.broker() as address, harness.site(address) as site:
        lines = [*run_async(in_process(site)), *replays(site, arguments.data)]
    harness.table("Budgets, cascades and replay", ["", "A second", "Ratio"], lines)


if __name__ == "__main__":
    main()
