"""A record of spans holds many deferred answers, which come back one at a time."""

from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import pytest

from sidecar.config import load
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.deferred import place_of
from sidecar.kafka.removals import Removals
from sidecar.service.decoding import trace_memory
from sidecar.service.verify import rereading
from tests.support.otlp import batch, chat


@pytest.fixture
def decodings(monkeypatch):
    monkeypatch.setattr(trace_memory.TraceMemory, "recall_around", AsyncMock())
    monkeypatch.setattr(trace_memory, "read_spans", counting := Mock(wraps=trace_memory.read_spans))
    return counting


async def answers(offsets_and_parts):
    config = load({"topics": {"input": [{"name": "spans", "format": "otlp_proto"}]}})
    again = rereading.Rereading(config, Cluster(config.kafka, config.topics), ["spans"], Removals("verify"))
    found = []
    for offset, part in offsets_and_parts:
        value = batch(*(chat(10 * offset + number, f"{offset}.{number}") for number in (1, 2, 3)))
        record = SimpleNamespace(
            topic="spans", partition=0, offset=offset, timestamp=1, key=None, value=value, headers=()
        )
        job = await again.job(record, place_of(offset, part))
        found.append(job and job.event.output)
    return found


async def test_a_record_is_decoded_once_for_all_its_answers_though_tenants_take_turns(decodings):
    assert await answers([(0, 2), (7, 1), (0, 3), (7, 2), (0, 1)]) == ["0.2", "7.1", "0.3", "7.2", "0.1"]
    assert decodings.call_count == 2


async def test_answers_that_were_let_go_for_room_are_decoded_again(decodings, monkeypatch):
    monkeypatch.setattr(rereading, "_KEPT_BYTES", 0)
    assert await answers([(0, 1), (7, 1), (0, 2), (0, 4)]) == ["0.1", "7.1", "0.2", None]
    assert decodings.call_count == 4
