"""A group carries on from commits and notes as earlier versions stored them."""

import asyncio
import json
import time
from pathlib import Path

import pytest
from aiokafka import AIOKafkaConsumer, TopicPartition

from sidecar.testing import ScriptedServer
from tests.support.service import wait_for

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"


async def commit(site, offset, metadata):
    """confluent-kafka would add a zero byte to the metadata."""
    async with AIOKafkaConsumer(
        bootstrap_servers=site.bootstrap, group_id=site.prefix, enable_auto_commit=False
    ) as client:
        client.assign([partition := TopicPartition(site.input, 0)])
        await client.commit({partition: (offset, metadata)})


@pytest.mark.parametrize(
    ("version", "unfinished"),
    [("v1", [100, 104, 105, 107, 108, 109]), ("v2", [100, 102, 104, 106, 108, 109])],
)
def test_only_what_was_unfinished_is_verified_and_none_of_it_is_history(site, version, unfinished):
    site.create(retention_ms="-1")
    old = int((time.time() - 90 * 86_400) * 1000)
    site.send(*({"input": "Count.", "output": str(number)} for number in range(110)), timestamp=old)
    for notes in (FORMATS / version).glob("deferred.jsonl"):
        site.create("deferred")
        site.send(*notes.read_bytes().splitlines(), topic="deferred", key=f"{site.prefix}/{site.input}/0")
    asyncio.run(commit(site, **json.loads((FORMATS / version / "commit.json").read_text())))
    with ScriptedServer() as judge:
        with site.running(judges={"j": judge.settings()}, chains={"main": {"stages": ["confidence"]}}):
            wait_for(lambda: site.committed().offset == 110, "the rest")
    verdicts = sorted((each["source"]["offset"], each["outcome"]) for each in site.read("verdicts"))
    assert verdicts == [(offset, "pass") for offset in unfinished]
