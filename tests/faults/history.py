"""Checks what a campaign left on the topics. It reads them with another client, and shares no code with the roles."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field


@dataclass
class Sent:
    events: set = field(default_factory=set)
    malformed: set = field(default_factory=set)
    failing: set = field(default_factory=set)
    reviewed: set = field(default_factory=set)
    conversations: dict = field(default_factory=lambda: defaultdict(set))


class History:
    """Keeps only what the checks need, since a campaign has too many verdicts to hold whole."""

    def __init__(self, site):
        self._site = site
        self.verdict_ids = defaultdict(list)
        self.outcomes, self.causes, self.alerts = Counter(), Counter(), []
        self.wholes, self.covered, self.forks, self.replaced = {}, {}, 0, set()
        self.accepted, self.escalated, self.settled = set(), set(), Counter()
        self.escalations, self.dead_letters, self.audited = Counter(), Counter(), Counter()

    def update_verdicts(self):
        for verdict in self._new("verdicts"):
            if verdict["decided_by"] == "review":
                self.settled[verdict["supersedes"]] += 1
                continue
            if verdict.get("scope") == "conversation":
                self._whole(verdict)
            else:
                self.verdict_ids[verdict["event_id"]].append(verdict["id"])
                self.outcomes[verdict["cause"] or verdict["outcome"]] += 1
                self.causes[verdict["tenant"], verdict["cause"]] += 1
            if verdict["action"] == "accept":
                self.accepted.add(verdict["event_id"])
            elif verdict["action"] == "escalate":
                self.escalated.add(verdict["id"])

    def update(self):
        self.update_verdicts()
        # Probes come in bunches, so theirs is the one stream whose mix does change.
        alerts = (alert for alert in self._new("drift") if alert["stream"] != "shared-probe")
        self.alerts += [f"{alert['stream']}: {alert['summary']}" for alert in alerts]
        self.escalations.update(escalation["verdict"]["id"] for escalation in self._new("escalations"))
        self.dead_letters.update(letter["excerpt"] for letter in self._new("dead-letters"))
        entries = (
            json.loads(line) for record in self._site.take("audit") for line in record.value().splitlines()
        )
        self.audited.update(entry["data"]["id"] for entry in entries if entry["kind"] == "verdict")

    def _whole(self, verdict):
        earlier = self.wholes.setdefault(name := verdict["conversation"], [])
        self.forks += verdict["supersedes"] != (earlier[-1] if earlier else None)
        earlier.append(verdict["id"])
        self.replaced.add(verdict["supersedes"])
        checked = verdict["outcome"] != "unverified"
        self.covered[name] = sorted(turn["event_id"] for turn in verdict["coverage"]["turns"] if checked)

    def _new(self, suffix):
        return (json.loads(record.value()) for record in self._site.take(suffix))

    def lost(self, sent):
        every_verdict = {ids[0] for ids in self.verdict_ids.values()}.union(*self.wholes.values())
        return {
            "events without a verdict": len(sent.events - self.verdict_ids.keys()),
            "malformed records without a dead letter": len(sent.malformed - self.dead_letters.keys()),
            "conversations without a verdict on all their turns": sum(
                self.covered.get(name) != sorted(turns) for name, turns in sent.conversations.items()
            ),
            "escalations lost": len(self.escalated - self.escalations.keys()),
            # A conversation that went on has a newer verdict, which a review of the older must not overturn.
            "reviews without a verdict": len(sent.reviewed - self.settled.keys() - self.replaced),
            "verdicts missing from the audit trail": len(every_verdict - self.audited.keys()),
        }

    def repeats(self):
        counts = [
            *map(len, self.verdict_ids.values()),
            *self.escalations.values(),
            *self.dead_letters.values(),
        ]
        return sum(counts) - len(counts)

    def violations(self, sent, exactly_once):
        found = {
            **self.lost(sent),
            "failing events accepted": len(sent.failing & self.accepted),
            "events with two verdict ids": sum(len(set(ids)) > 1 for ids in self.verdict_ids.values()),
            "conversation verdicts that do not supersede the one before": self.forks,
            "reviews with two verdicts": sum(count > 1 for count in self.settled.values()),
            "verdicts audited twice": sum(count > 1 for count in self.audited.values()),
            "duplicates": self.repeats() * exactly_once,
        }
        return {name: count for name, count in found.items() if count}
