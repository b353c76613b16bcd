"""Crashes, stops and rebalances lose nothing, and repeat only what was not committed."""

import json
from collections import Counter

import pytest

from tests.support.service import wait_for

DELIVERIES = pytest.mark.parametrize("delivery", ["at_least_once", "exactly_once"])


def config(function, delivery, **kafka):
    stages = [{"predicate": {"function": f"tests.support.stages:{function}"}}]
    return {
        "chains": {"main": {"stages": stages}},
        "kafka": {"delivery": delivery, "session_seconds": 3, **kafka},
    }


def ids(site, count=0):
    return [verdict["event_id"] for verdict in site.read("verdicts", count)]


@DELIVERIES
def test_after_a_kill_only_the_record_that_hung_is_verified_again(site, delivery):
    first = site.start(env={"HANG": "1"}, **config("hangs_when_told", delivery))
    site.send(*({"id": output, "output": output} for output in ("before", "hang", "after")))
    wait_for(lambda: '"runs":[1' in site.committed().metadata, "a commit above the prefix")
    assert (site.committed().offset, json.loads(site.committed().metadata)["runs"]) == (1, [1, 1])
    first.kill()
    site.start(**config("hangs_when_told", delivery))
    wait_for(lambda: site.committed().offset == 3, "the rest")
    assert ids(site) == ["before", "after", "hang"]


@DELIVERIES
def test_sigterm_drains_and_commits(site, delivery):
    process = site.start(**config("sleeps", delivery))
    site.send({"id": "slow", "output": "2"}, {"id": "quick", "output": "0"})
    assert ids(site, 1)[0] == "quick"
    assert process.stop() == 0
    assert (ids(site), site.committed().offset) == (["quick", "slow"], 2)


@DELIVERIES
def test_a_member_that_joins_and_leaves_causes_no_loss_and_no_repeat(site, delivery):
    site.create(partitions=4)
    settings, sent = config("sleeps", delivery, session_seconds=30), 0

    def send_until(condition):
        def more():
            nonlocal sent
            site.send(
                *({"id": sent + n, "output": str(n % 5 / 10)} for n in range(20)), partition=sent // 20 % 4
            )
            sent += 20
            return condition()

        wait_for(more)

    def held(process):
        lines = [line for line in process.log.splitlines() if "partitions assigned" in line]
        return lines and len(json.loads(lines[-1])["partitions"])

    first = site.start(**settings)
    second = site.start(ready=False, **settings)
    send_until(lambda: held(first) == held(second) == 2)
    second.popen.terminate()
    send_until(lambda: held(first) == 4)
    assert Counter(ids(site, sent)) == Counter(map(str, range(sent)))
    assert second.popen.wait(60) == 0


def test_exactly_once_holds_back_what_the_commit_cannot_record(site):
    """Every other record hangs, which makes more runs than the metadata has room for."""
    site.create()
    site.send(*({"id": n, "output": "fine" if n % 2 else "hang"} for n in range(3000)))
    first = site.start(env={"HANG": "1"}, **config("hangs_when_told", "exactly_once"))
    wait_for(lambda: 'sidecar_in_flight{role="verify"} 0.0' not in first.get("/metrics").text and ids(site))
    first.kill()
    site.start(**config("hangs_when_told", "exactly_once"))
    wait_for(lambda: site.committed().offset == 3000, "the rest")
    assert Counter(ids(site)) == Counter(map(str, range(3000)))
