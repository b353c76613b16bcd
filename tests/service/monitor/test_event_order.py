"""The verify and monitor roles together, on a mix that never changes."""

import asyncio
import json
import random
import threading
import time

import pytest
from confluent_kafka import Producer
from confluent_kafka.admin import NewPartitions

from sidecar.kafka.records import partition_of
from sidecar.testing.server import ScriptedServer
from tests.service.monitor.test_worker import DRIFT, status
from tests.support.drift import signals, step
from tests.support.service import wait_for

SPANISH = "Su pedido está en camino y llegará a su casa mañana por la tarde."


def mixed(site, numbers, output):
    """In one order over three partitions. `output` takes the partition and a random source."""
    chance, producer = (
        random.Random(numbers[0]),
        Producer({"bootstrap.servers": site.bootstrap, "log_level": 0}),
    )
    for number in numbers:
        partition = chance.randrange(3)
        event = {
            "id": f"e{number}",
            "agent": "bot",
            "input": f"Q{number}",
            "output": output(partition, chance),
        }
        producer.produce(
            site.input, json.dumps(event), partition=partition, timestamp=int(time.time() * 1000)
        )
    assert not producer.flush(30)


@pytest.mark.parametrize("delivery", ["at_least_once", "exactly_once"])
def test_a_backlog_on_partitions_with_their_own_languages_is_no_drift(site, delivery):
    site.create(partitions=3)
    mixed(
        site, range(1500), lambda partition, _: SPANISH if partition else "Your order is on its way to you."
    )
    with site.running("verify", "monitor", drift=DRIFT, kafka={"delivery": delivery}):
        assert status(site, "bot", lambda now: now.events == 1500).alerts == 0
    assert len([record for record in site.read("signals") if record["kind"] == "events"]) < 100


def test_records_that_are_taken_and_not_yet_handled_keep_their_place_in_time(site, monkeypatch):
    # As on a slow machine, the clocks tick between any two records.
    monkeypatch.setattr("sidecar.service.verify.signals._TICK_SECONDS", 0)
    monkeypatch.setattr("sidecar.kafka.member._TURN_SECONDS", 0)
    monkeypatch.setattr("sidecar.kafka.member._SLICE", 1000)
    site.create(partitions=3)
    mixed(site, range(300), lambda *_: "Fine.")
    stamped = {
        json.loads(record.value())["id"]: record.timestamp()[1] / 1000 for record in site.records("outputs")
    }
    with site.running("verify", drift=DRIFT):
        site.read("verdicts", 300)
    rows = [row for record in site.read("signals") for row in record.get("events", ())]
    assert {event_id: written for _, event_id, _, written, *_ in rows} == stamped


def test_failures_that_finish_first_are_no_drift_even_across_a_kill(site):
    judging = threading.Event()

    async def judge(_):
        while not judging.is_set():
            await asyncio.sleep(0.05)
        return {"reason": "Fine.", "confidence": 0.9, "relevance": 0.9}

    def output(_, chance):
        return "Your card is 4111 1111 1111 1111." if chance.random() < 0.6 else "Your order is on its way."

    def judged(now):
        return any(row.signal == "failure" and row.known > 580 for row in now.signals)

    site.create(partitions=3)
    with ScriptedServer(judge) as server:
        sections = {
            "drift": {"reference": 100, "window": 2000},
            "judges": {"j": server.settings()},
            "chains": {"c": {"stages": ["pii", "confidence"], "on_fail": "reject"}},
            "kafka": {"session_seconds": 2},
        }
        mixed(site, range(600), output)
        first = site.start("verify", **sections)
        wait_for(lambda: len(site.read("verdicts")) > 300, "the failures")
        first.kill()
        judging.set()
        with site.running("verify", "monitor", **sections):
            now = status(site, "bot", judged)
    assert (now.events, now.alerts) == (600, 0)


def test_a_stream_keeps_its_normal_when_partitions_are_added(site):
    name = next(name for name in "abcdefgh" if partition_of(name.encode(), 2))
    records = [record.to_bytes() for record in signals(400, step(0, 1, at=300), stream=name)]
    with site.running("monitor", drift=DRIFT):
        site.send(*records[:300], topic="signals", key=name)
        wait_for(lambda: site.committed("monitor", "signals").offset >= 300, "a commit")
    grown = [NewPartitions(site.topic(topic), 2) for topic in ("signals", "monitor-state")]
    for done in site.admin.create_partitions(grown).values():
        done.result(30)
    with site.running("monitor", drift=DRIFT):
        # Another codec has another producer, which knows of the new partition.
        site.send(*records[300:], topic="signals", key=name, codec="lz4")
        assert status(site, name, lambda now: now.events == 400).state == "drifting"
