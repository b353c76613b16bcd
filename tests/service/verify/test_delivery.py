"""Crashes, stops and rebalances lose nothing, and repeat only what was not committed."""

import re
from collections import Counter
from signal import SIG_DFL, SIGHUP, SIGTERM, signal

import pytest

from tests.support.service import wait_for

DELIVERIES = pytest.mark.parametrize("delivery", ["at_least_once", "exactly_once"])


def config(function, delivery, **kafka):
    stages = [{"predicate": {"function": f"tests.support.stages:{function}"}}]
    return {
        "chains": {"main": {"stages": stages}},
        "kafka": {"delivery": delivery, "session_seconds": 30, **kafka},
    }


def ids(site, count=0):
    return [verdict["event_id"] for verdict in site.read("verdicts", count)]


@DELIVERIES
def test_after_a_kill_only_the_record_that_hung_is_verified_again(site, delivery):
    first = site.start(env={"HANG": "1"}, **config("hangs_when_told", delivery, session_seconds=4))
    site.send(*({"id": output, "output": output} for output in ("before", "hang", "after")))

    def only_that_is_unfinished():
        commit = site.committed()
        return commit.offset == 1 and '"runs":[1,1]' in commit.metadata

    wait_for(only_that_is_unfinished, "a commit above the prefix")
    first.kill()
    site.start(**config("hangs_when_told", delivery))
    wait_for(lambda: site.committed().offset == 3, "the rest")
    assert sorted(ids(site, 3)) == ["after", "before", "hang"]


@pytest.mark.parametrize(("delivery", "stop"), [("at_least_once", SIGHUP), ("exactly_once", SIGTERM)])
def test_a_signal_drains_and_commits(site, delivery, stop, tmp_path):
    # If the suite runs under nohup, the service would inherit that SIGHUP is ignored.
    signal(SIGHUP, SIG_DFL)
    process, gate = site.start(**config("waits_for_file", delivery)), tmp_path / "gate"
    site.send({"id": "slow", "output": str(gate)}, {"id": "quick", "output": str(tmp_path)})
    assert ids(site, 1) == ["quick"]
    process.popen.send_signal(stop)
    wait_for(lambda: '"draining"' in process.log, "the drain")
    gate.touch()
    assert process.popen.wait(90) == 0
    assert (ids(site, 2), site.committed().offset) == (["quick", "slow"], 2)


@DELIVERIES
def test_a_member_that_joins_and_leaves_causes_no_loss_and_no_repeat(site, delivery):
    site.create(partitions=4)
    settings, sent = config("sleeps", delivery), 0

    def send_until(condition):
        """At a pace that the slowest machine keeps up with, or a drain would run out of time."""

        def more():
            nonlocal sent
            if sent - len(ids(site)) < 200:
                events = ({"id": sent + n, "output": str(n % 5 / 10)} for n in range(20))
                site.send(*events, partition=sent // 20 % 4)
                sent += 20
            return condition()

        wait_for(more)

    def has_verified(process):
        return "sidecar_verdicts_total{" in process.get("/metrics").text

    first = site.start(**settings)
    second = site.start(ready=False, **settings)
    send_until(lambda: has_verified(first) and has_verified(second))
    second.popen.terminate()
    send_until(lambda: second.popen.poll() is not None)
    wait_for(lambda: sum(site.committed(partition=number).offset for number in range(4)) == sent, "the rest")
    assert Counter(ids(site, sent)) == Counter(map(str, range(sent)))
    assert second.popen.returncode == 0


def test_exactly_once_holds_back_what_the_commit_cannot_record(site):
    """Every other record hangs, which makes more runs than the metadata has room for."""
    site.create()
    site.send(*({"id": n, "output": "fine" if n % 2 else "hang"} for n in range(3000)))
    settings = config("hangs_when_told", "exactly_once", session_seconds=4, max_deferred=0)
    first = site.start(env={"HANG": "1"}, **settings)
    verified = re.compile(r"^sidecar_verdicts_total.* 1500.0$", re.MULTILINE)
    wait_for(lambda: verified.search(first.get("/metrics").text), "all that do not hang")
    assert len(ids(site)) < 1500
    first.kill()
    site.start(**config("hangs_when_told", "exactly_once"))
    wait_for(lambda: site.committed().offset == 3000, "the rest")
    assert Counter(ids(site, 3000)) == Counter(map(str, range(3000)))
