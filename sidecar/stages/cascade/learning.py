"""Where cascades keep their calibrations: in this process, or in a log that replicas share."""

import threading
from collections import deque
from typing import NamedTuple
from uuid import uuid4

from prometheus_client import Counter, Gauge

from sidecar.events import DriftAlert
from sidecar.events.wire import Published
from sidecar.stages.cascade.calibration import Calibration, Observation, Promise
from sidecar.telemetry.logs import log
from sidecar.telemetry.metrics import REGISTRY

_BLANK = Calibration()
_MOST_PENDING = 10_000

FALLBACKS = Counter(
    "sidecar_cascade_fallbacks",
    "Times that a cascade's promise broke.",
    ["chain", "stage"],
    registry=REGISTRY,
)
CALIBRATED = Gauge(
    "sidecar_cascade_calibrated",
    "1 while cheap tiers may pass events.",
    ["chain", "stage"],
    registry=REGISTRY,
)


class Subject(NamedTuple):
    """One cascade, in one version of one chain."""

    chain: str
    version: str
    stage: str
    promise: Promise
    tiers: int

    @property
    def key(self) -> str:
        return f"{self.chain}/{self.version}/{self.stage}"


class Learning:
    """The calibrations of this process's cascades, kept in memory."""

    def __init__(self) -> None:
        self.calibrations: dict[str, Calibration] = {}
        self._lock = threading.Lock()

    def calibration(self, subject: Subject) -> Calibration:
        return self.calibrations.get(subject.key, _BLANK)

    def observe(self, subject: Subject, seen: Observation) -> None:
        with self._lock:
            before = self.calibration(subject)
            self.calibrations[subject.key] = after = before.after(seen, subject.promise, subject.tiers)
        if after.epoch > before.epoch:
            _alert(subject, after)


class Revision(Published):
    """A calibration in the log. Of those with one `revision`, the first stands."""

    key: str
    revision: int
    writer: str
    lesson: Calibration


class SharedLearning(Learning):
    """Write what `propose` gives, and `read` the whole log in order.

    A replica adds what it has seen to the latest calibration, and does so again if another's revision came first.
    Every revision is a sound calibration by itself, so it does not matter which one compaction keeps.
    """

    def __init__(self) -> None:
        super().__init__()
        self._revisions: dict[str, int] = {}
        self._pending: dict[Subject, deque[Observation]] = {}
        self._unread: dict[str, tuple[Subject, list[Observation]]] = {}

    @property
    def settled(self) -> bool:
        """Whether all that it proposed has been read."""
        return not self._unread

    def observe(self, subject: Subject, seen: Observation) -> None:
        if self.calibration(subject).needs(seen):
            self._queue(subject).append(seen)

    def propose(self) -> list[Revision]:
        if self._unread:
            return []
        revisions, pending, self._pending = [], self._pending, {}
        for subject, observations in pending.items():
            calibration = self.calibration(subject)
            for seen in observations:
                calibration = calibration.after(seen, subject.promise, subject.tiers)
            number = self._revisions.get(subject.key, 0) + 1
            revisions.append(
                Revision(key=subject.key, revision=number, writer=uuid4().hex, lesson=calibration)
            )
            self._unread[revisions[-1].writer] = subject, list(observations)
        return revisions

    def read(self, revision: Revision) -> DriftAlert | None:
        """Returns an alert to the one replica whose revision made a cascade fall back."""
        before = self.calibrations.get(revision.key, _BLANK)
        stands = revision.revision > self._revisions.get(revision.key, 0)
        if stands:
            self._revisions[revision.key], self.calibrations[revision.key] = (
                revision.revision,
                revision.lesson,
            )
        if revision.writer not in self._unread:
            return None
        subject, observations = self._unread.pop(revision.writer)
        if not stands:
            self._queue(subject).extendleft(reversed(observations))
        return _alert(subject, revision.lesson) if stands and revision.lesson.epoch > before.epoch else None

    def write_off(self) -> None:
        """For a write that may or may not have landed. Evidence is better lost than counted twice."""
        self._unread.clear()

    def _queue(self, subject: Subject) -> deque[Observation]:
        return self._pending.setdefault(subject, deque(maxlen=_MOST_PENDING))


def _alert(subject: Subject, calibration: Calibration) -> DriftAlert:
    assert calibration.fallback
    FALLBACKS.labels(subject.chain, subject.stage).inc()
    log.warning(
        "a cascade no longer keeps its recall, and sends everything to its last stage",
        chain=subject.chain,
        stage=subject.stage,
    )
    return DriftAlert(
        stream=f"{subject.chain}/{subject.stage}",
        signal="cascade_recall",
        position=calibration.fallback.failures,
        before=subject.promise.recall,
        after=calibration.fallback.recall,
        examples=calibration.fallback.examples,
    )
