import asyncio
import json
import socket
import subprocess
import sys

import pytest
from opentelemetry.trace import NonRecordingSpan, SpanContext, TraceFlags, use_span

from sidecar import Emitter, InputError
from sidecar.emitter import EmitterFull
from sidecar.errors import SidecarError


def test_events_arrive_in_order_with_the_current_trace(site):
    with Emitter(config=site.config(), agent="support") as emitter:
        ids = [emitter.emit(output=str(number), conversation="c") for number in range(3000)]
        with use_span(NonRecordingSpan(SpanContext(0xAB, 0xCD, False, TraceFlags(1)))):
            ids.append(emitter.emit({"id": "traced", "output": {"a": 1}}))
    records = site.records("outputs", len(ids))
    assert [json.loads(record.value())["id"] for record in records] == ids
    assert (records[0].key(), json.loads(records[0].value())["agent"]) == (b"c", "support")
    assert dict(records[-1].headers()) == {"traceparent": f"00-{0xAB:032x}-{0xCD:016x}-01".encode()}


def test_what_is_queued_at_exit_is_still_sent(site):
    program = f"from sidecar import Emitter; Emitter(config={site.config()!r}).emit(output='last words')"
    subprocess.run([sys.executable, "-c", program], check=True)
    assert site.read("outputs")[0]["output"] == "last words"


def test_without_kafka_the_agent_goes_on_until_the_buffer_is_full_and_is_then_told():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
    emitter = Emitter(address, buffer_bytes=1000)
    with pytest.raises(InputError, match="at most"):
        emitter.emit(output="x" * 2_000_000)
    emitter.emit(output="x" * 600)
    with pytest.raises(EmitterFull):
        emitter.emit(output="x" * 600)
    with pytest.raises(SidecarError, match="1 events are not in Kafka yet"):
        emitter.close(timeout=0.2)


def test_a_flush_does_not_wait_for_events_that_come_after_it(monkeypatch):
    emitter, sent = Emitter("127.0.0.1:9"), []

    async def publish(*records):
        sent.extend(records)
        await asyncio.sleep(0.01)
        if busy:
            emitter.emit(output="from another thread")

    busy = True
    monkeypatch.setattr(emitter, "_has_topic", True)
    monkeypatch.setattr(emitter._cluster, "publish", publish)
    with emitter:
        emitter.emit(output="mine")
        emitter.flush(timeout=5)
        busy = False
    assert b"mine" in sent[0].value
