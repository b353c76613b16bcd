"""A simulated stream with a biased judge, as the counts that the `review` role would keep."""

from collections import Counter
from datetime import UTC, datetime

import numpy as np

from sidecar.events import Verdict
from sidecar.review.failure_rate import label_counts, stratum, verdict_counts

_KINDS = [("pass", None), ("fail", None), ("uncertain", None), ("unverified", "paced")]


def verdict(outcome, cause=None, **fields):
    names = {
        "id": "v",
        "event_id": "e",
        "agent": "a",
        "time": datetime.now(UTC),
        "action": "none",
        "reason": "",
    }
    return Verdict(outcome=outcome, cause=cause, **names, **fields)


def simulate(seed, spells, labels, misses=0.3, false_alarms=0.08, events=20_000):
    """Each spell is a true failure rate and the share of events checked. Returns the truth and the counts."""
    random, counts, failures = np.random.default_rng(seed), Counter(), 0
    drawn_share = labels / events
    for rate, probability in spells:
        size = events // len(spells)
        bad = random.random(size) < rate
        kind = np.where(random.random(size) < np.where(bad, 1 - misses, false_alarms), 1, 0)
        kind[random.random(size) < np.where(bad, 0.1, 0.02)] = 2
        kind[random.random(size) >= probability] = 3
        drawn = random.random(size) < drawn_share
        failures += bad.sum()
        for number, (outcome, cause) in enumerate(_KINDS):
            one, these = verdict(outcome, cause, probability=probability), kind == number
            _add(counts, verdict_counts(one), these.sum())
            for failed in (False, True):
                label = label_counts(stratum(one), probability, drawn_share, failed)
                _add(counts, label, (these & drawn & (bad == failed)).sum())
    return failures / events, counts


def _add(counts, more, times):
    counts.update({key: value * int(times) for key, value in more.items()})
