import asyncio
import contextlib

import pytest

from sidecar.config import build, load
from sidecar.errors import CheckError, SidecarError
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.topics import LEDGER
from sidecar.service.shared import budgets as shared_budgets
from sidecar.telemetry.metrics import REGISTRY
from sidecar.testing import ScriptedServer
from tests.support.ledger import event, tokens
from tests.support.service import wait_for


@contextlib.asynccontextmanager
async def replica(site, cap=20_000):
    config = load(site.config(budgets=[{"tokens": cap, "per": "month"}]))
    resources = build.resources(config, patient=True)
    async with Cluster(config.kafka, config.topics) as cluster:
        await cluster.ensure({site.topic("ledger"): LEDGER})
        async with shared_budgets.attach(cluster, config.budgets, resources):
            yield resources.pool


async def spend(pool, calls=10_000):
    for call in range(calls):
        try:
            hold = await pool.reserve(event(), "judge", tokens(300))
        except CheckError:
            return call * 100
        await asyncio.sleep(0.001)
        hold.settle(tokens(100))
    return calls * 100


async def test_three_replicas_use_one_budget_up_and_no_more(site):
    async with replica(site) as a, replica(site) as b, replica(site) as c:
        spent = await asyncio.gather(*map(spend, [a] * 8 + [b] * 2 + [c]))
    assert 19_000 <= sum(spent) <= 20_000


async def test_a_restart_reads_on_from_a_snapshot_and_passes_over_junk(site, monkeypatch):
    monkeypatch.setattr(shared_budgets, "SNAPSHOT_EVERY", 4)
    async with replica(site) as pool:
        assert await spend(pool, 40) == 4000
    assert any(entry["snapshot"] for entry in site.read("ledger", 12))
    site.send(b"\xff", None, *[{"lines": "no"}] * 10, topic="ledger")
    async with replica(site, cap=5000) as pool:
        assert await spend(pool) == 800


async def test_a_ledger_from_a_newer_release_is_refused(site):
    site.create("ledger", retention_ms=-1)
    site.send({"schema_version": 2}, topic="ledger")
    with pytest.raises(SidecarError, match="newer sidecar"):
        async with replica(site):
            pass


async def test_a_topic_that_would_forget_within_the_window_is_refused(site):
    site.create("ledger", retention_ms=7 * 86_400_000)
    with pytest.raises(SidecarError, match=r"retention\.ms of at least"):
        async with replica(site):
            pass


def test_a_killed_service_and_its_successor_stay_under_the_cap(site):
    site.create()
    site.send(*({"input": "Hi", "output": f"Answer {number}"} for number in range(300)))
    with ScriptedServer(latency=0.1) as server:
        sections = {
            "judges": {"j": server.settings(concurrency=4)},
            "chains": {"all": {"stages": ["confidence"]}},
            "budgets": [{"tokens": 30_000, "per": "month"}],
            "kafka": {"session_seconds": 3},
        }
        first = site.start(**sections)
        wait_for(lambda: server.usage.calls >= 10)
        first.kill()
        with site.running(**sections):
            wait_for(lambda: len({verdict["id"] for verdict in site.read("verdicts")}) == 300)
    assert 20_000 < server.usage.input_tokens + server.usage.output_tokens <= 30_000
    assert {verdict["cause"] for verdict in site.read("verdicts")} == {None, "budget"}
    labels = {"budget": "tokens/month/all", "name": ""}
    assert 0.9 < REGISTRY.get_sample_value("sidecar_budget_used_ratio", labels) <= 1
