"""Seeded faults against replicas with all roles, while traffic and reviews flow."""

import contextlib
import json
import os
import random
import signal
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from confluent_kafka.admin import NewPartitions

from sidecar.testing import Reply, ScriptedServer
from tests.faults import load
from tests.faults.history import History, Sent
from tests.support.command import sidecar
from tests.support.service import Process
from tests.support.spans import receiver

GOOD = {"reason": "Scripted.", "confidence": 0.9, "relevance": 0.9}
SESSION_SECONDS = 6
FAULT_SECONDS = 12
JUDGED_SHARE = 0.02
# A little less than the judged events need, so that the cap is reached while faults still come.
TOKENS_PER_JUDGED_EVENT = 160


def say(words):
    print(f"{time.strftime('%T')} {words}", file=sys.stderr)


class Campaign:
    def __init__(
        self, site, kafka, *, events, delivery, seed, replicas=3, broken=False, waiting=0, strict=False
    ):
        """`waiting` is the noisy tenant's backlog. With `strict`, a late verdict or a drift alert is a violation."""
        self.site, self.kafka, self.events, self.delivery = site, kafka, events, delivery
        self.chance, self.sent, self.history = random.Random(seed), Sent(), History(site)
        self.cap = int(events * JUDGED_SHARE * TOKENS_PER_JUDGED_EVENT)
        self.replicas, self.partitions = [None] * replicas, load.PARTITIONS
        self.waiting, self.strict = waiting, strict
        self._traffic_chance, self._allowed = random.Random(seed + 1), 0
        self._program = "tests.faults.commits_first" if broken else "sidecar"
        self._collector = contextlib.ExitStack()
        self.brokers = len(site.bootstrap.split(","))

    def run(self, faults, patience=60):
        """Returns the violations found, by name. It stops waiting after `patience` seconds with no progress."""
        self.site.create(partitions=self.partitions, replication=self.brokers)
        seconds, rounds = FAULT_SECONDS * len(faults), 3 if self.strict else 1
        self.load = load.Load(
            self.site, self.sent, self.history, waiting=self.waiting, seconds=seconds, rounds=rounds
        )
        with ScriptedServer(GOOD, latency=0.02) as self.judge, self.load.judge, self._collector:
            self.env = self._collector.enter_context(receiver("http/protobuf", lambda _: None))
            self.env["AUDIT_KEY"] = os.urandom(32).hex()
            self.replicas = [self._start() for _ in self.replicas]
            for replica in self.replicas:
                replica.wait_until_ready()
            traffic = threading.Thread(target=self._traffic, daemon=True)
            traffic.start()
            for number, fault in enumerate(faults, 1):
                say(f"fault {number}: {fault}")
                self._allowed = self.events * number // len(faults)
                time.sleep(self.chance.uniform(0.2, 1))
                if fault in load.FAULTS:
                    getattr(self.load, fault)(self.replicas)
                else:
                    getattr(self, fault)()
                self._review_some()
            traffic.join()
            say("waiting for the rest")
            self._wait_until_nothing_is_missing(patience)
            self._stop_all()
        say("checking")
        self.history.update()
        violations = self.history.violations(self.sent, self.delivery == "exactly_once")
        violations |= self.load.violations(self.strict)
        self.spent = self.judge.usage.input_tokens + self.judge.usage.output_tokens
        if self.spent > self.cap:
            violations["tokens over the budget"] = self.spent - self.cap
        audit = sidecar("audit", "verify", "--config", self.site.config_file(audit={}), env=self.env)
        if audit.returncode:
            violations["the audit trail does not verify"] = audit.stdout + audit.stderr
        return violations

    def kill(self):
        which = self.chance.randrange(len(self.replicas))
        self.replicas[which].kill()
        self.replicas[which] = self._start().wait_until_ready()

    def freeze(self):
        replica = self.chance.choice(self.replicas)
        replica.popen.send_signal(signal.SIGSTOP)
        time.sleep(SESSION_SECONDS + 4)
        replica.popen.send_signal(signal.SIGCONT)

    def roll(self):
        for which, replica in enumerate(self.replicas):
            assert replica.stop() == 0, replica.log
            self.replicas[which] = self._start().wait_until_ready()

    def restart(self):
        self._stop_all()
        self.replicas = [self._start() for _ in self.replicas]
        for replica in self.replicas:
            replica.wait_until_ready()

    def kill_broker(self):
        which = self.chance.randrange(self.brokers)
        self.kafka.kill(which)
        time.sleep(self.chance.uniform(2, 6))
        self.kafka.restart(which)

    def add_partition(self):
        request = NewPartitions(self.site.input, self.partitions + 1)
        self.site.admin.create_partitions([request])[self.site.input].result(60)
        self.partitions += 1

    def judge_hangs(self):
        self._judge_gives(Reply(hang=True))

    def judge_limits(self):
        self._judge_gives(Reply(status=429, retry_after=1))

    def judge_babbles(self):
        self._judge_gives('{"reason": "confidence": 1, 1, 1')

    def lose_collector(self):
        self._collector.close()
        time.sleep(4)
        port = int(self.env["OTEL_EXPORTER_OTLP_ENDPOINT"].rpartition(":")[2])
        self._collector.enter_context(receiver("http/protobuf", lambda _: None, port))

    def _stop_all(self):
        """Together, or each would first take over from the one before."""
        with ThreadPoolExecutor(len(self.replicas)) as threads:
            for replica, status in zip(self.replicas, threads.map(Process.stop, self.replicas), strict=True):
                assert status == 0, replica.log

    def _judge_gives(self, reply):
        self.judge.script(reply)
        time.sleep(3)
        self.judge.script(GOOD)

    def _start(self):
        stages = ["secrets", "pii", {"confidence": {"sample": JUDGED_SHARE}}]
        judge, chains, budget = self.load.config()
        cap = {"tokens": self.cap, "per": "month", "by": "judge", "overrides": {"shared": 10**12}}
        return self.site.start(
            "verify", "conversations", "monitor", "review", "audit",
            program=self._program,
            ready=False,
            env=self.env,
            kafka={"delivery": self.delivery, "session_seconds": SESSION_SECONDS, "drain_seconds": 5},
            topics={"partitions": 3},
            judges={"scripted": self.judge.settings(timeout=2), "shared": judge},
            chains={
                **chains,
                "main": {"stages": stages},
                "runs": {"scope": "conversation", "idle": 5, "stages": ["stuck"]},
            },
            budgets=[cap, budget],
            tracing={"sample": 0.05},
            audit={},
        )  # fmt: skip

    def _traffic(self):
        chance, number = self._traffic_chance, 0
        while number < self.events:
            batch = []
            for number in range(number + 1, min(number + 60, self._allowed) + 1):  # noqa: B020
                batch.append(self._event(f"e{number:07}", chance.random()))
            self.site.send(*batch)
            time.sleep(0.1)

    def _event(self, name, draw):
        if draw < 0.002:
            self.sent.malformed.add(torn := f'{{"id": "{name}", "outp')
            return torn.encode()
        self.sent.events.add(name)
        if draw < 0.012:
            self.sent.failing.add(name)
            return {"id": name, "tenant": name[-1], "output": f"Order {name}: card 4111 1111 1111 1111."}
        # Twenty conversations are open at a time, and half of them never say that they have ended.
        number = int(name[1:])
        conversation = f"c{number // 160}-{number % 20}"
        self.sent.conversations[conversation].add(name)
        return {
            "id": name,
            "conversation": conversation,
            "end": number % 160 >= 150,
            "agent": f"agent-{name[-1]}",
            "input": "Where is it?",
            "output": f"Order {name} has shipped.",
        }

    def _review_some(self):
        self.history.update()
        waiting = sorted(self.history.escalations.keys() - self.sent.reviewed)[:20]
        self.sent.reviewed.update(waiting)
        self.site.send(
            *({"verdict_id": name, "decision": "reject", "reviewer": "script"} for name in waiting),
            topic="reviews",
        )

    def _wait_until_nothing_is_missing(self, patience):
        self._review_some()
        missing, since = None, time.monotonic()
        while time.monotonic() < since + patience:
            self.history.update()
            if (now := sum(self.history.lost(self.sent).values())) == 0:
                return
            if now != missing:
                missing, since = now, time.monotonic()
            time.sleep(1)

    def summary(self, faults):
        return json.dumps(
            {
                "delivery": self.delivery,
                "records": len(self.sent.events) + len(self.sent.malformed),
                "faults": Counter(faults),
                "outcomes": self.history.outcomes,
                "conversations": len(self.sent.conversations),
                "escalations": len(self.history.escalations),
                "reviews": len(self.sent.reviewed),
                "of replaced verdicts": len(
                    self.sent.reviewed & self.history.replaced - self.history.settled.keys()
                ),
                "repeated": self.history.repeats(),
                "tokens": f"{self.spent:,} of {self.cap:,}",
                **self.load.summary(),
            }
        )
