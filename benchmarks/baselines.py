"""What the sidecar is measured against. Each runs as a process of its own, until it is ended."""

import asyncio
import json
import os
import sys
import time

import uvloop

RULES = ["secrets", "pii", {"schema": {"schema": {"type": "string"}}}]


async def bare_loop(bootstrap, source, sink):
    """The limit: parses each record, publishes a small one, and commits each batch. It checks nothing."""
    from aiokafka import AIOKafkaConsumer, AIOKafkaProducer

    options = {"group_id": sink, "enable_auto_commit": False, "auto_offset_reset": "earliest"}
    async with (
        AIOKafkaConsumer(source, bootstrap_servers=bootstrap, **options) as consumer,
        AIOKafkaProducer(
            bootstrap_servers=bootstrap, enable_idempotence=True, max_batch_size=2**19
        ) as producer,
    ):
        while True:
            for records in (await consumer.getmany(timeout_ms=500)).values():
                for record in records:
                    verdict = {"event_id": json.loads(record.value)["id"], "outcome": "pass"}
                    await producer.send(sink, json.dumps(verdict).encode(), partition=0)
                await producer.flush()
                await consumer.commit()


async def _subscribe(bootstrap, source, sink, handler, **options):
    from faststream import AckPolicy
    from faststream.kafka import KafkaBroker

    broker = KafkaBroker(bootstrap, acks="all", enable_idempotence=True, logger=None, max_batch_size=2**20)
    subscriber = broker.subscriber(
        source, group_id=sink, auto_offset_reset="earliest", ack_policy=AckPolicy.ACK, **options
    )
    subscriber(broker.publisher(sink, batch=options.get("batch", False))(handler))
    await broker.start()
    await asyncio.Event().wait()


async def plain_subscriber(bootstrap, source, sink):
    """An at-least-once FastStream subscriber that runs our own chain."""
    from sidecar import Verifier

    verifier = Verifier(*RULES)

    async def handle(event: dict):
        return (await verifier.averify(event)).to_bytes()

    await _subscribe(bootstrap, source, sink, handle)


async def batch_orca(bootstrap, source, sink):
    """A batch FastStream subscriber that runs orca-verify's three checks."""
    from orcaverify import NoPII, NoSecrets, Schema, Verifier
    from pydantic import RootModel

    verifier = Verifier([NoSecrets(), NoPII(), Schema(RootModel[str])])

    async def handle(events: list[dict]):
        results = [(event["id"], verifier.check(event["output"]).ok) for event in events]
        return [{"event_id": name, "outcome": "pass" if ok else "fail"} for name, ok in results]

    await _subscribe(bootstrap, source, sink, handle, batch=True, max_records=1000)


async def bare_litellm(url, concurrency, calls):
    """Prints the calls a second of litellm alone, once it is warm."""
    os.environ.update(
        LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_MODE="PRODUCTION", LITELLM_OFFLINE_MODE="true"
    )
    os.environ.update(LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS="True")
    import litellm

    left, finished = iter(range(int(calls))), []

    async def work():
        for number in left:
            messages = [{"role": "user", "content": f"{number} " + "word " * 200}]
            await litellm.acompletion(
                "openai/scripted", messages, api_base=url, api_key="none", max_retries=0
            )
            finished.append(time.monotonic())

    await asyncio.gather(*(work() for _ in range(int(concurrency))))
    warm = len(finished) // 5
    print((len(finished) - warm) / (finished[-1] - finished[warm - 1]))


async def sdk_spans(count):
    """Prints the CPU seconds that the SDK alone takes to make and export a span like ours."""
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    provider = TracerProvider()
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(), max_queue_size=int(count)))
    tracer, began = provider.get_tracer("bare"), time.process_time()
    attributes = {f"sidecar.attribute.{number}": "support" if number > 2 else 0 for number in range(14)}
    for _ in range(int(count)):
        span = tracer.start_span("verify main", attributes=attributes)
        span.add_event("gen_ai.evaluation.result", {"name": "main", "label": "pass"})
        span.end()
    provider.shutdown()
    print((time.process_time() - began) / int(count))


if __name__ == "__main__":
    uvloop.run(globals()[sys.argv[1]](*sys.argv[2:]))
