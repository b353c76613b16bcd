"""Faults that are nobody's crash: a noisy tenant, refused texts, a closed account and a spent budget.

They share a judge and a chain with a quiet tenant, and the noisy tenant's backlog stays from the first to the last.
"""

import itertools
import random
import sys
import time
from collections import Counter, defaultdict

from sidecar.testing import Reply, ScriptedServer
from sidecar.testing.script import PASSING
from tests.support.keys import openai_key
from tests.support.service import wait_for

FAULTS = "noisy_tenant", "refused_texts", "closed_account", "spent_budget"
PARTITIONS = 4
"""More than there are replicas."""
LATENCY = 1.0
CONCURRENCY = 8
LIMITS = {"leaked key": 2.0, "quiet tenant": 3 * LATENCY}
"""In seconds, from sending an event to reading its verdict."""
TOKENS_PER_CALL = 200
_LEAKING_SHARE = 0.005
_REFUSALS = 403, 429, 500
_CLOSED = Reply("This organization has been disabled.", status=400)
_PATIENCE = 60


class Load:
    """The noisy tenant has partition 0. Its budget lasts for `seconds` of the judge's whole attention."""

    def __init__(self, site, sent, history, *, waiting, seconds, rounds):
        self.site, self.sent, self.history, self.waiting = site, sent, history, waiting
        self.rounds = rounds
        self.calls = int(seconds * CONCURRENCY / LATENCY)
        self.judge = ScriptedServer(self._reply)
        self.judge.keep_calls = False
        self.delays, self.found, self.fewest_waiting = defaultdict(list), Counter(), float("inf")
        self._chance, self._numbers, self._noisy = random.Random(1), itertools.count(), []
        self._closed = self._hurried = self._refusing = False

    def config(self):
        """The judge, the chains and the budget. A replica that starts once that is spent has no judge for the noise."""
        chains = {"unjudged": {"match": {"tenant": "noisy"}, "stages": ["secrets"]}} if self._hurried else {}
        stages = ["secrets", {"confidence": {"judge": "shared"}}]
        chains["shared"] = {"match": {"agent": "shared-*"}, "stages": stages}
        overrides = {"noisy": self.calls * TOKENS_PER_CALL}
        budget = {"tokens": 10**12, "per": "month", "by": "tenant", "overrides": overrides}
        return self.judge.settings(concurrency=CONCURRENCY, timeout=30), chains, budget

    def noisy_tenant(self, replicas):
        events = []
        while len(self._noisy) < self.waiting + self.calls:
            leaks = self._chance.random() < _LEAKING_SHARE
            events.append(event := self._event("noisy", "shared-steady", leaks=leaks))
            self._noisy += [] if leaks else [event["id"]]
        self.site.send(*events, partition=0)
        # One partition is read in order, and so are a leak and the burst before it.
        self._await([self._send("noisy", 0, leaks=True)], 10 * _PATIENCE)
        self._probe("noisy_tenant")

    def refused_texts(self, replicas):
        self._refusing = True
        for number in range(20):
            status = _REFUSALS[number % len(_REFUSALS)]
            self._send("refused", number % 2, f"Refuse this with {status}.")
        self._probe("refused_texts")

    def closed_account(self, replicas):
        self._closed, before = True, self._unverified()
        time.sleep(3 * LATENCY)
        self._probe("closed_account", judged=False)
        self.found["replicas all ready with a closed account"] += not any(
            replica.get("/readyz").json()["problems"] for replica in replicas
        )
        # It takes a few refusals to tell a closed account from a few bad texts.
        self.found["events given up on with a closed account"] += max(
            self._unverified() - before - 2 * CONCURRENCY, 0
        )
        self._closed = False
        self._await([self._send("quiet", partition) for partition in range(PARTITIONS)], _PATIENCE)

    def spent_budget(self, replicas):
        for replica in replicas:
            replica.wait_until_ready()
        self._await([self._send("quiet", partition) for partition in range(PARTITIONS)], _PATIENCE)
        self._hurried = True

        def spent():
            self.history.update_verdicts()
            return self.history.causes["noisy", "budget"]

        wait_for(spent, "the noisy tenant's budget to be spent", 10 * _PATIENCE)
        self._probe("spent_budget")
        # With no other call to compare it with, a text that draws a 429 would wait out `outage_wait`.
        self._refusing = False

    def violations(self, strict):
        """Without `strict` a probe must only get its verdict, since a loaded machine says nothing of delays."""
        late = {
            f"{kind} late with {fault}": f"{max(delays):.1f} s"
            for (fault, kind), delays in self.delays.items()
            if max(delays) > (LIMITS[kind] if strict else _PATIENCE)
        }
        given_up = sum(
            count for (tenant, cause), count in self.history.causes.items() if tenant == "quiet" and cause
        )
        found = {
            **late,
            **self.found,
            "quiet events left unverified": given_up,
            "drift alerts on a steady mix": strict and self.history.alerts,
        }
        return {name: what for name, what in found.items() if what}

    def summary(self):
        slowest = {f"{kind}, {fault}": round(max(each), 2) for (fault, kind), each in self.delays.items()}
        return {"fewest waiting at a probe": self.fewest_waiting, "slowest, in seconds": slowest}

    def _reply(self, call):
        if self._closed:
            return _CLOSED
        for status in _REFUSALS if self._refusing else ():
            if f"Refuse this with {status}." in call.user:
                return Reply("This request is not allowed.", status=status)
        delay = 0 if self._hurried and "noisy" in call.user else LATENCY
        return Reply(PASSING, delay=delay, usage=(TOKENS_PER_CALL - 20, 20))

    def _probe(self, fault, judged=True):
        """Every partition gets each probe, so some always share a replica with the backlog."""
        for _ in range(self.rounds):
            if fault != "spent_budget":
                waiting = sum(name not in self.history.verdict_ids for name in self._noisy)
                self.fewest_waiting = min(self.fewest_waiting, waiting)
            began, kinds = time.monotonic(), {}
            for partition in range(PARTITIONS):
                kinds[self._send("noisy", partition, leaks=True)] = "leaked key"
                if judged and partition:
                    kinds[self._send("quiet", partition)] = "quiet tenant"
            for name, seen in self._await(kinds, _PATIENCE + 1).items():
                self.delays[fault, kinds[name]].append(seen - began)
        print(f"  {self.summary()}", file=sys.stderr)

    def _await(self, names, seconds):
        """When each got its verdict, or when we gave up."""
        deadline, seen = time.monotonic() + seconds, {}
        while len(seen) < len(names) and time.monotonic() < deadline:
            time.sleep(0.02)
            self.history.update_verdicts()
            seen = {name: time.monotonic() for name in names if name in self.history.verdict_ids} | seen
        return {name: seen.get(name, deadline) for name in names}

    def _unverified(self):
        self.history.update_verdicts()
        return sum(
            count for (tenant, cause), count in self.history.causes.items() if tenant == "noisy" and cause
        )

    def _send(self, tenant, partition, text="", leaks=False):
        event = self._event(tenant, "shared-probe", text, leaks)
        self.site.send(event, partition=partition)
        return event["id"]

    def _event(self, tenant, agent, text="", leaks=False):
        name = f"{tenant}-{next(self._numbers):07}"
        self.sent.events.add(name)
        if leaks:
            self.sent.failing.add(name)
        output = f"Order {name} has shipped. {openai_key() if leaks else text}"
        return {"id": name, "tenant": tenant, "agent": agent, "input": "Where is it?", "output": output}
