"""Escalations made to order, and the review logic with a list in place of Kafka."""

import contextlib
import json
from datetime import UTC, datetime
from unittest import mock

import httpx

from sidecar.events import AgentOutput, Escalation, Finding, Position, Review, StageResult, Verdict
from sidecar.review import labels
from sidecar.review.claims import Claims
from sidecar.review.listing import Listing
from sidecar.review.order import Selection
from sidecar.review.queue import ReviewQueue
from sidecar.review.settings import ReviewSettings
from sidecar.review.view import Changelog, View
from tests.support.service import merged, wait_for

NOW = 1_800_000_000.0
TOKENS = {name: f"{name}-0123456789abcdef" for name in ("ana", "ben", "outsider")}
PII = "Write to jo.marsh@fastmail.com about it."


def verdict(name, *, kind="email", outcome="fail", time=NOW, **fields):
    findings = [Finding(kind=kind, path="/output", start=0, end=5)] if outcome == "fail" else []
    stage = StageResult(
        stage="pii",
        outcome=outcome if outcome != "unverified" else "error",
        reason=f"Quoted words of {name}.",
        findings=findings,
    )
    usual = {
        "id": name,
        "event_id": f"event-{name}",
        "agent": "support",
        "time": datetime.fromtimestamp(time, UTC),
        "outcome": outcome,
        "action": "escalate" if outcome == "fail" else "accept",
        "reason": stage.reason,
        "decided_by": "pii",
        "stages": [stage],
        "failure_kind": f"pii:{kind}" if findings else None,
    }
    return Verdict(**{**usual, **fields})


def escalation(name, *, output=None, queue="default", due=None, sample_probability=None, **fields):
    return Escalation(
        verdict=verdict(name, **fields),
        event=AgentOutput(input="A question?", output=output or f"Words of the agent in {name}"),
        queue=queue,
        due=due and datetime.fromtimestamp(due, UTC),
        sample_probability=sample_probability,
    )


class Office:
    def __init__(self, **settings):
        self.settings = ReviewSettings(**settings)
        self.state, self.published, self.offset, self.now = {}, [], 0, NOW
        self.restart()

    def restart(self):
        """Forgets everything but the compacted state."""
        self.view = View()
        for key, value in self.state.items():
            self.view.apply(key, value)
        self.changelog = Changelog(self.view)
        self.review_queue = ReviewQueue(self.settings, self.changelog)

    def commit(self):
        for key, value in self.changelog.take().items():
            self.state.pop(key, None)
            if value is not None:
                self.state[key] = value
        self.published += self.review_queue.outbox
        self.review_queue.outbox = []

    def escalate(self, name, **fields):
        made = escalation(name, **fields)
        self.review_queue.escalated(made, made.to_bytes(), self._next("escalations"), None, self.now)
        self.commit()

    def review(self, name, decision="approve", reviewer="ana", sent=None, **fields):
        review = Review(verdict_id=name, decision=decision, reviewer=reviewer, **fields)
        self.review_queue.reviewed(review, self._next("reviews"), sent or self.now, self.now)
        self.commit()

    def request(self, model, reviewer="ana", **fields):
        self._next("reviews")
        self.review_queue.requested(model(**{"id": str(self.offset), **fields}, reviewer=reviewer), self.now)
        self.commit()

    def export(self, bulk=False):
        pages = labels.labelled(self.view, Selection(), bulk)
        return [labels.export_line(self.view, item) for page in pages for item in page]

    def sweep(self, later=0, heard=None):
        self.now += later
        self.review_queue.sweep(self.now, self.now if heard is None else heard)
        self.commit()

    @property
    def verdicts(self):
        return [result.verdict for result in self.published if hasattr(result, "verdict")]

    @property
    def listing(self):
        return Listing(self.view, Claims(), self.settings, self.now)

    def _next(self, topic):
        self.offset += 1
        self.now += 0.001
        return Position(topic=topic, partition=0, offset=self.offset)


class Console(httpx.Client):
    """The API of a running console."""

    def __init__(self, url, **headers):
        super().__init__(base_url=url, headers=headers, timeout=60, verify=False)
        wait_for(lambda: self.get("/api/queues").status_code != 503, "the console's view")

    def queues(self, **query):
        return self.get("/api/queues", params=query).json()

    def pending(self, count, **query):
        wait_for(lambda: self.queues(**query)["pending"] == count, f"{count} pending items")
        return self.get("/api/items", params={"limit": 500, **query}).json()

    def decide(self, verdict_id, decision="approve", **more):
        return self.post(f"/api/items/{verdict_id}/decision", json={"decision": decision, **more})


@contextlib.contextmanager
def console(site, *roles, **sections):
    """The `review` role and its console on a thread. Yields the console's address."""
    from sidecar.console.app import serve

    sections = merged({"drift": {"enabled": "monitor" in roles}, "kafka": {"commit_seconds": 0.02}}, sections)
    with (
        mock.patch("sidecar.service.review.leadership._TICK_SECONDS", 0.1),
        site.running("review", *roles, servers=[serve], **sections) as service,
    ):
        yield f"http://127.0.0.1:{wait_for(lambda: service.status.ports.get('console'), 'the console')}"


def escalate(site, *names, topic="escalations", **fields):
    site.send(*(escalation(name, **fields).to_bytes() for name in names), topic=topic)


def decisions(site, count, tenant=None):
    """The verdicts that reviews gave, once there are `count`."""

    def given():
        values = (record.value() for record in site.records("verdicts"))
        read = (json.loads(value) for value in values if b'"review"' in value)
        found = [each for each in read if (each["decided_by"], each["tenant"]) == ("review", tenant)]
        return len(found) >= count and found

    return wait_for(given, f"{count} superseding verdicts")
