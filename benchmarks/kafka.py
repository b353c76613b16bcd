"""The rules-only fast path on real Kafka, against the alternatives and the limit."""

import os
import threading
import time

from benchmarks import harness
from benchmarks.baselines import RULES
from benchmarks.throughput import baseline, printed, published, sidecar, watch
from tests.support.service import wait_for
from tests.support.spans import receiver

CHAIN = {"chains": {"main": {"stages": RULES}}}
DEFAULTS = {**CHAIN, "drift": {"semantic": True}}
VERIFY_ALONE = {**CHAIN, "drift": {"enabled": False}}


def theirs(name, filled, count):
    with baseline(name, filled) as (process, sink):
        return watch(filled, sink, count, [process.pid])


def ours(filled, count, **sections):
    with sidecar(filled, **sections) as (site, process):
        return watch(site, site.topic("verdicts"), count, [process.pid])


def all_roles(filled, count):
    roles, env = ("verify", "monitor", "review", "audit"), {"AUDIT_KEY": os.urandom(32).hex()}
    with sidecar(filled, *roles, env=env, audit={}, **CHAIN) as (site, process):
        signals = []

        def caught_up():
            """First asked when the last verdict is out. Records of progress go on for a while after that."""
            if not signals:
                signals.append(published(site, site.topic("signals")))
            ends = [
                ("monitor", "signals", signals[0]),
                ("review", "verdicts", count),
                ("audit", "verdicts", count),
            ]
            return all(site.committed(role, topic).offset >= end for role, topic, end in ends)

        return watch(site, site.topic("verdicts"), count, [process.pid], caught_up)


def traced(filled, count):
    received = []

    def count_spans(request):
        received.extend(
            len(scope.spans) for resource in request.resource_spans for scope in resource.scope_spans
        )

    with receiver("http/protobuf", count_spans) as env:
        sdk = printed("sdk_spans", count // 4, env={**os.environ, **env})
        received.clear()
        with sidecar(filled, env=env, **VERIFY_ALONE) as (site, process):
            speed = watch(site, site.topic("verdicts"), count, [process.pid])
            process.stop()
    return speed, sdk, count - sum(received)


def latency(site, sink, events):
    """The 99th percentile from produce to verdict, at 1,000 events a second, after two seconds' warming."""
    import json

    from confluent_kafka import Consumer, Producer, TopicPartition

    client = {"bootstrap.servers": site.bootstrap, "log_level": 0}
    producer, consumer = Producer({**client, "linger.ms": 0}), Consumer({**client, "group.id": "latency"})
    consumer.assign([TopicPartition(sink, 0, published(site, sink))])
    sent, took = {}, []

    def send():
        began = time.monotonic()
        for number, event in enumerate(events):
            time.sleep(max(0, began + number / 1000 - time.monotonic()))
            sent[f"e{number}"] = time.monotonic()
            producer.produce(site.input, event)

    threading.Thread(target=send).start()
    while len(took) < len(events):
        record = consumer.poll(60)
        took.append(time.monotonic() - sent[json.loads(record.value())["event_id"]])
    consumer.close()
    steady = sorted(took[2000:])
    return steady[int(len(steady) * 0.99)]


def latencies(bootstrap, events):
    with harness.site(bootstrap) as site:
        site.create()
        with baseline("bare_loop", site) as (_, sink):
            site.send({"id": "first"})
            wait_for(lambda: published(site, sink))
            bare = latency(site, sink, events)
    with harness.site(bootstrap) as site:
        site.start(**VERIFY_ALONE)
        return latency(site, site.topic("verdicts"), events), bare


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--events", type=int, default=300_000)
    options = parser.parse_args()
    count, events = options.events, list(harness.kilobyte_events(options.data, options.events))
    with harness.broker() as bootstrap, harness.site(bootstrap) as filled:
        filled.create()
        filled.send(*events)
        theirs("bare_loop", filled, count)  # Warms the broker's JIT compiler.
        # Most ratios rest on these four, so each is the median of three runs, taken in turn.
        runs = [
            (
                theirs("bare_loop", filled, count),
                theirs("batch_orca", filled, count // 5),
                ours(filled, count, **VERIFY_ALONE),
                ours(filled, count, **DEFAULTS),
            )
            for _ in range(3)
        ]
        bare, orca, alone, signals = (
            sorted(each, key=lambda speed: speed.cpu_each)[1] for each in zip(*runs, strict=True)
        )
        speeds = {
            "Bare aiokafka loop": bare,
            "Plain FastStream subscriber, our chain": (
                plain := theirs("plain_subscriber", filled, count // 30)
            ),
            "Batch FastStream subscriber, orca-verify": orca,
            "`verify`": alone,
            "`verify`, every default on": signals,
            "`verify`, exactly once": (
                once := ours(filled, count, kafka={"delivery": "exactly_once"}, **VERIFY_ALONE)
            ),
            "All four roles": (four := all_roles(filled, count)),
        }
        speeds["`verify`, a span for each event"], sdk, dropped = spanned, *_ = traced(filled, count)
        p99, bare_p99 = latencies(bootstrap, events[:10_000])
    harness.table(f"{count:,} events of 1 KB, one partition", ["Consumer", "Speed"], speeds.items())
    span = spanned.cpu_each - alone.cpu_each
    harness.table(
        "Ratios",
        ["Figure", "Measured", "Target"],
        [
            (
                "Events/s against the plain subscriber",
                f"{alone.per_second / plain.per_second:.1f}",
                "5 or more",
            ),
            (
                "Events per CPU-second against orca-verify",
                f"{orca.cpu_each / alone.cpu_each:.1f}",
                "3 or more",
            ),
            ("The same with every default on", f"{orca.cpu_each / signals.cpu_each:.1f}", "2.5 or more"),
            (
                "Events per CPU-second against the bare loop",
                f"{bare.cpu_each / alone.cpu_each:.2f}",
                "0.25 or more",
            ),
            ("The same with every default on", f"{bare.cpu_each / signals.cpu_each:.2f}", ""),
            ("Peak memory, MB", f"{max(alone.megabytes, signals.megabytes):.0f}", "under 200"),
            (
                f"A span's cost against the SDK's own ({sdk * 1e6:.0f} µs)",
                f"{span / sdk:.2f}",
                "1.25 or less",
            ),
            ("Spans dropped", dropped, "0"),
            (
                "Four roles against `verify`, per CPU-second",
                f"{alone.cpu_each / four.cpu_each:.2f}",
                "0.33 or more",
            ),
            (
                "Exactly once against at least once, events/s",
                f"{once.per_second / alone.per_second:.2f}",
                "0.7 or more",
            ),
            (
                f"p99 latency ({p99 * 1000:.1f} ms) against the bare loop",
                f"{p99 / bare_p99:.1f}",
                "3 or less",
            ),
        ],
    )


if __name__ == "__main__":
    main()
