"""An older version is stopped with work of every kind unfinished, and this one has to finish it."""

import asyncio
import json
import os
import subprocess
import sys
import threading
import time

from sidecar.testing import Reply, ScriptedServer
from sidecar.testing.script import PASSING
from tests.faults.history import History, Sent
from tests.support.command import sidecar
from tests.support.service import wait_for

ROLES = "verify", "monitor", "review", "audit"
PARTITIONS = 2
TOKENS_PER_CALL = 100
FRUGAL_CAP = 20_000


class Handover:
    def __init__(self, site, older, packages, delivery):
        self.site, self.delivery = site, delivery
        self.sent, self.history = Sent(), History(site)
        self._env = {"AUDIT_KEY": os.urandom(32).hex()}
        # Without the second, Python would find this checkout first, in the working folder.
        self._older = {**self._env, "PYTHONPATH": f"{older}{os.pathsep}{packages}", "PYTHONSAFEPATH": "1"}
        where = [sys.executable, "-c", "import sidecar; print(sidecar.__file__)"]
        assert subprocess.check_output(where, env=os.environ | self._older, text=True).startswith(str(older))
        self._released, self._frugal_calls = threading.Event(), 0

    def run(self, overlap):
        """Returns the violations found, by name."""
        site = self.site
        site.create(partitions=PARTITIONS)
        with ScriptedServer(self._reply) as self.judge:
            old = self._start(self._older)
            self._leave_work_unfinished()
            new = self._start(self._env) if overlap else None
            assert old.stop() == 0, old.log
            # These are old, but the group is not new, so they are no history.
            self._send("late", 50, timestamp=int((time.time() - 2 * 86_400) * 1000))
            new = new or self._start(self._env)
            self._released.set()
            self._finish_the_work()
            assert new.stop() == 0, new.log
        self.history.update()
        violations = self.history.violations(self.sent, exactly_once=True)
        audit = sidecar("audit", "verify", "--config", site.config_file(audit={}), env=self._env)
        found = {
            "the audit trail does not verify": audit.returncode and audit.stdout + audit.stderr,
            "events taken for history": self.history.outcomes["history"],
            "tokens over the budget": max(self._frugal_calls * TOKENS_PER_CALL - FRUGAL_CAP, 0),
            "errors in the log": [line for line in new.log.splitlines() if '"level": "error"' in line],
        }
        return violations | {name: what for name, what in found.items() if what}

    def summary(self):
        return json.dumps({"events": len(self.sent.events), "outcomes": self.history.outcomes})

    def _leave_work_unfinished(self):
        """Gaps in each commit, open review items, a spent budget, a drift baseline and a trail."""
        self._send("before", 600)
        self._send("frugal", 300, tenant="frugal", agent="frugal")
        self._wait_until_nothing_is_missing()
        held = self._send("gaps", 100, hold=True)
        wait_for(lambda: self.history.update() or self.sent.events - held <= self.history.verdict_ids.keys())
        wait_for(
            lambda: all('"runs":[1,' in self.site.committed(partition=n).metadata for n in range(PARTITIONS))
        )
        wait_for(lambda: self.site.records("monitor-state") and self.site.records("review-state"), "state")

    def _finish_the_work(self):
        self._send("after", 300)
        self._send("frugal again", 100, tenant="frugal", agent="frugal")
        self.sent.reviewed.update(self.history.escalations)
        reviews = (
            {"verdict_id": id, "decision": "reject", "reviewer": "script"} for id in self.sent.reviewed
        )
        self.site.send(*reviews, topic="reviews")
        self._wait_until_nothing_is_missing()

    def _wait_until_nothing_is_missing(self):
        deadline = time.monotonic() + 180
        while time.monotonic() < deadline:
            self.history.update()
            if not any(self.history.lost(self.sent).values()):
                return
            time.sleep(0.5)

    def _send(self, batch, count, hold=False, timestamp=0, **fields):
        """Every twentieth fails. Returns those that the judge sits on."""
        events, held = [], set()
        for number in range(count):
            name, text = f"{batch} {number}", "It has shipped."
            if number % 20 == 10:
                self.sent.failing.add(name)
                text = "Its card is 4111 1111 1111 1111."
            elif hold and number % 10 < PARTITIONS:
                held.add(name)
                text = "It is on hold here."
            output = f"Order {len(self.sent.events):05}{'.' if not fields else ', frugal.'} {text}"
            self.sent.events.add(name)
            events.append({"id": name, "input": "Where is it?", "output": output, **fields})
        for partition in range(PARTITIONS):
            self.site.send(*events[partition::PARTITIONS], partition=partition, timestamp=timestamp)
        return held

    async def _reply(self, call):
        self._frugal_calls += "frugal" in call.user
        while "on hold" in call.user and not self._released.is_set():
            await asyncio.sleep(0.05)
        return Reply(PASSING, usage=(TOKENS_PER_CALL - 20, 20))

    def _start(self, env):
        return self.site.start(
            *ROLES,
            env=env,
            kafka={"delivery": self.delivery, "drain_seconds": 2},
            judges={"scripted": self.judge.settings(timeout=600)},
            chains={"main": {"stages": ["secrets", "pii", "confidence"]}},
            budgets=[{"tokens": 10**9, "per": "month", "by": "tenant", "overrides": {"frugal": FRUGAL_CAP}}],
            audit={},
        )
