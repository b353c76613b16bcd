"""Retry requests of a native sidecar, whose group, topics and chains the `review` role does not have."""

import queue
from unittest import mock

import httpx
import pytest

from sidecar.chain.policy import parse, written
from sidecar.events.followups import RetryOrigin
from sidecar.kafka.cluster import BrokerError
from sidecar.review.retries import Retries
from sidecar.service.review.origins import Origins
from tests.support.review import PII
from tests.support.service import wait_for


def test_a_sidecars_retry_follows_its_own_policy_and_waits_for_its_own_backlog(site):
    sidecar = {
        "native_sidecar": True,
        "kafka": {"group": f"{site.prefix}.app"},
        "topics": {"input": site.topic("app")},
        "chains": {"all": {"stages": ["pii"], "on_fail": "retry(1) -> repair -> escalate(privacy)"}},
        "review": {"retry_timeout": 0.01},
    }
    # It has the same name and another policy, but cannot tell whether a repair passes.
    central = {"chains": {"all": {"stages": ["secrets"], "on_fail": "retry(1) -> repair -> reject"}}}
    with site.running(**sidecar) as service:
        site.send({"id": "late", "output": PII}, topic="app")
        url = f"http://127.0.0.1:{service.status.ports['ingest.gate']}/v1/verify"
        for event in ({"id": "silent"}, {"id": "prompt"}, {"id": "prompt", "attempt": 2, "output": "Hello."}):
            httpx.post(url, json={"output": PII, **event}, timeout=60).raise_for_status()
        site.read("retry-waits", 3)
    site.send({"id": "late", "attempt": 2, "output": "Hello."}, topic="app")

    drained, postpone = queue.Queue(), Retries.postpone

    def noting(self, name, until, is_drained):
        drained.put(is_drained)
        postpone(self, name, until, is_drained)

    with mock.patch.object(Retries, "postpone", noting), site.running("review", **central):
        assert drained.get(timeout=90) is False
        with site.running(**sidecar):
            [escalation] = site.read("escalations", 1)
            wait_for(lambda: len(site.read("verdicts")) >= 6)
    actions = {"late": [], "silent": [], "prompt": []}
    for verdict in site.read("verdicts"):
        actions[verdict["event_id"]].append(verdict["action"])
    assert actions == {
        "late": ["retry", "accept"],
        "silent": ["retry", "escalate"],
        "prompt": ["retry", "accept"],
    }
    assert escalation["queue"] == "privacy"


async def test_a_backlog_that_may_not_be_seen_holds_no_request_back():
    cluster = mock.Mock(commits=mock.AsyncMock(side_effect=BrokerError("the broker's ACLs deny access")))
    assert await Origins(cluster).drained(RetryOrigin(group="app", inputs=["in"], policy="retry"), 1)


@pytest.mark.parametrize(
    "policy", ["retry(3) -> repair -> escalate(a.b)", "repair -> retry", "retry -> accept"]
)
def test_a_policy_is_read_as_it_was_written(policy):
    assert parse(written(parse(policy) + parse("reject"))) == parse(policy)
