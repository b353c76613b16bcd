import io
import json
import time
from datetime import UTC, datetime
from decimal import Decimal

import fastavro
import pytest
from confluent_kafka.schema_registry import SchemaRegistryClient, header_schema_id_serializer
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.serialization import SerializationContext
from hypothesis import given
from hypothesis import strategies as st

from sidecar.errors import ConfigError, InputError
from sidecar.ingest.avro import AvroSchema
from sidecar.ingest.records import decoder
from sidecar.ingest.registry import Registry, RegistryError, SchemaNeeded
from sidecar.ingest.settings import IngestSettings, InputTopic, RegistrySettings
from tests.support.registry import FakeRegistry


def record(name, **fields):
    return {"type": "record", "name": name, "fields": [{"name": n, "type": t} for n, t in fields.items()]}


REPLY = record(
    "Reply",
    answer=["null", "string"],
    time={"type": "long", "logicalType": "timestamp-millis"},
    sources={"type": "array", "items": "bytes"},
    metadata={
        "type": "map",
        "values": {"type": "bytes", "logicalType": "decimal", "precision": 4, "scale": 2},
    },
)
NOON = datetime(2025, 3, 1, 12, tzinfo=UTC)
VALUE = {"answer": "Hi", "time": NOON, "sources": [b"Facts."], "metadata": {"price": Decimal("3.50")}}


@pytest.fixture
def server():
    with FakeRegistry() as server:
        yield server


async def decode(server, value, headers=(), **settings):
    registry = Registry(RegistrySettings(url=server.url, **settings), time.monotonic)
    topic = InputTopic(name="t", format="avro", fields={"output": "answer"})
    read = decoder(topic, IngestSettings(), registry.unpack)
    with pytest.raises(SchemaNeeded) as needed:
        read(value, headers)
    await registry.fetch(needed.value.id)
    return read(value, headers)


def framed(entry, schema, value):
    fastavro.schemaless_writer(payload := io.BytesIO(), schema, value)
    return b"\0" + entry["id"].to_bytes(4) + payload.getvalue()


@pytest.mark.parametrize("conf", [{}, {"schema.id.serializer": header_schema_id_serializer}])
async def test_what_confluents_serializer_writes_is_read(server, conf):
    conf = {"subject.name.strategy": lambda *_: "replies", **conf}
    write = AvroSerializer(SchemaRegistryClient({"url": server.url}), json.dumps(REPLY), conf=conf)
    value = write(VALUE, context := SerializationContext("t", "value", []))
    event = await decode(server, value, context.headers)
    assert (event.output, event.time, event.sources, event.metadata) == (
        "Hi",
        NOON,
        ["Facts."],
        {"price": "3.50"},
    )


async def test_references_are_followed_with_the_login(server, monkeypatch):
    monkeypatch.setenv("REGISTRY_SECRET", "pw")
    text = record("Text", body="string")
    server.add("a/b", text)
    entry = server.add("outer", record("Outer", answer="Text"), references=[{"subject": "a/b", "version": 1}])
    value = framed(entry, record("Outer", answer=text), {"answer": {"body": "Hi"}})
    event = await decode(server, value, username="me", password_env="REGISTRY_SECRET")
    assert (event.output, server.logins) == ({"body": "Hi"}, ["Basic bWU6cHc="] * 2)


@pytest.mark.parametrize("status", [401, 404, 429, 500])
async def test_an_outage_or_a_wrong_setting_is_not_the_records_fault(server, status):
    server.status = status
    with pytest.raises(RegistryError):
        await decode(server, b"\0\0\0\0\1")


async def test_an_unknown_schema_is_the_records_fault(server):
    with pytest.raises(InputError, match="schema 9: not in the schema registry"):
        await decode(server, b"\0\0\0\0\x09")


def test_a_missing_password_is_named_at_start():
    with pytest.raises(ConfigError, match="NO_SUCH_SECRET"):
        Registry(RegistrySettings(url="http://127.0.0.1", password_env="NO_SUCH_SECRET"), time.monotonic)


def test_a_small_record_cannot_exhaust_the_stack_or_memory():
    with pytest.raises(InputError, match="nested too deeply"):
        AvroSchema(record("Link", next=["null", "Link"])).read(b"\2" * 500_000 + b"\0")
    with pytest.raises(InputError, match="nothing bounds"):
        AvroSchema(record("Many", items={"type": "array", "items": record("Nothing", a="null")}))


@given(st.binary(max_size=40))
def test_any_payload_is_a_value_or_an_input_error(payload):
    try:
        value = AvroSchema(REPLY).read(payload)
    except InputError:
        return
    assert json.dumps(value)
