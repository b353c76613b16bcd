"""Everything that the monitor knows about one stream."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from sidecar.drift.catalogue import CUT_SHORT, KINDS, title
from sidecar.drift.detector_set import MOST_SIGNALS, DetectorSet, Tuning
from sidecar.drift.examples import Seen, as_datetime
from sidecar.drift.meaning import Anchors, anchors_for, decode
from sidecar.drift.settings import DriftSettings
from sidecar.drift.signal_state import SEPARATOR, Rules, SignalState
from sidecar.drift.status import Acceptance, SignalStatus, State, StreamStatus
from sidecar.drift.verdict_order import MOST_SLOTS, VerdictOrder
from sidecar.events.drift import DriftAlert, Measured, Signals

LEXICAL = "lexical"
"""As a basis: the vectors count words, and say nothing of meaning."""

Whence = tuple[str, str, int | None, tuple[str, int, int] | None]
"""An event's id, its verdict's id and time, and its place in Kafka."""

_MEANING_SHARE = 0.4
_LABELS = frozenset(name for name, kind in KINDS.items() if kind.form == "label")
_NO_CHECKS = _LABELS | {CUT_SHORT}
_MOST_CUT_SHORT, _CUT_SHORT_MEMORY = 0.08, 50
_WORST_FIRST: tuple[State, ...] = ("drifting", "recurring", "steady", "learning")


class Plan:
    """The settings, as the two detector sets of a stream need them."""

    def __init__(
        self, settings: DriftSettings, embedded: int | None = None, block_seconds: float = 300
    ) -> None:
        """`embedded` is the reference of the sampled events, where it differs."""
        embedded = embedded or settings.reference
        self.anchors = anchors_for(embedded)
        self.events = Tuning(
            settings, Rules(settings.reference, settings.min_shift), 1 - _MEANING_SHARE, block_seconds
        )
        self.meaning = Tuning(
            settings, Rules(embedded - self.anchors, settings.min_shift), _MEANING_SHARE, block_seconds
        )


@dataclass
class Meaning:
    """Sampled events have a detector set of their own, so that the other signals never wait for an embedding."""

    model: str
    track: DetectorSet = field(default_factory=DetectorSet)
    anchors: dict[str, Anchors] = field(default_factory=dict)
    strangers: int = 0
    """Records in a row that came from another model."""


@dataclass
class Stream:
    """Takes the signals of one stream's events, in the order of the events, and returns alerts."""

    name: str
    position: int = 0
    time: float | None = None
    """The latest time of any event. It never runs backward."""
    alerts: int = 0
    track: DetectorSet = field(default_factory=DetectorSet)
    meaning: Meaning | None = None
    alerted: dict[str, int] = field(default_factory=dict)
    """The position of each signal's latest alert."""
    accepted: dict[str, Acceptance] = field(default_factory=dict)
    waiting: dict[str, VerdictOrder] = field(default_factory=dict)
    cut_short: dict[str, float] = field(default_factory=dict)
    """The recent share of verdicts that a judge or a budget left undecided. Both are by chain and version."""

    def take(self, signals: Signals, plan: Plan) -> list[DriftAlert]:
        if signals.kind == "accept":
            self._accept(signals, plan)
            return []
        if signals.kind == "meaning":
            return self._take_meaning(signals, plan)
        if signals.kind == "checks":
            if waiting := self.waiting.get(signals.basis):
                waiting.fill(signals.id, signals.checks)
            return self._take_due(signals.verdict_time, plan)
        return self._take_event(signals, _whence(signals), plan)

    def take_event(self, event: Measured, record: Signals, plan: Plan) -> list[DriftAlert]:
        """One of the `events` of `record`."""
        source = record.source
        place = (source.topic, source.partition, event.offset) if source else None
        return self._take_event(event, (event.event_id, event.id, record.verdict_time, place), plan)

    def observe(
        self, values: dict[str, Any], time: float | None, conversation: int | None, whence: Whence, plan: Plan
    ) -> list[DriftAlert]:
        """One event's numbers and labels, by signal."""
        return self._add(self.track, self._next(time, conversation, whence), values, plan.events)

    def finish(self, plan: Plan) -> list[DriftAlert]:
        """Closes the open blocks, as at the end of a file."""
        detector_sets = zip(self._detector_sets(), (plan.events, plan.meaning), strict=False)
        return [
            alert
            for detector_set, tuning in detector_sets
            if detector_set.pending
            for alert in self._close(detector_set, tuning)
        ]

    def status(self) -> StreamStatus:
        signals = [
            row
            for detector_set in self._detector_sets()
            for signal in _current(detector_set)
            for row in _rows(detector_set, signal)
        ]
        return StreamStatus(
            stream=self.name,
            events=self.position,
            state=min((row.state for row in signals), key=_WORST_FIRST.index, default="learning"),
            alerts=self.alerts,
            time=as_datetime(self.time),
            semantic=self.meaning is not None,
            signals=signals,
            accepted=self.accepted,
        )

    def _detector_sets(self) -> list[DetectorSet]:
        return [self.track, self.meaning.track] if self.meaning else [self.track]

    def _next(self, time: float | None, conversation: int | None, whence: Whence) -> Seen:
        self.position += 1
        if time is not None and (self.time is None or time > self.time):
            self.time = time
        return Seen(self.position, self.track.conversations.weigh(conversation), *whence)

    def _take_event(self, event: Measured | Signals, whence: Whence, plan: Plan) -> list[DriftAlert]:
        """Its checks wait their turn if it, or an earlier event of its chain, has no verdict yet."""
        values: dict[str, Any] = {**event.values, **event.labels}
        # A label where a number belongs would spoil its whole block.
        if not (event.labels.keys() <= _LABELS and _LABELS.isdisjoint(event.values)):
            values = {
                name: value for name, value in values.items() if (name in _LABELS) == isinstance(value, str)
            }
        seen = self._next(event.time, event.conversation, whence)
        if event.checks is None or event.basis in self.waiting:
            self.track.postponed += 1
            self.waiting.setdefault(event.basis, VerdictOrder()).add(seen, event.checks)
            if sum(len(each.slots) for each in self.waiting.values()) > MOST_SLOTS:
                max(self.waiting.values(), key=lambda each: len(each.slots)).halve()
        else:
            values.update(self._keyed(event.checks, event.basis))
        alerts = self._add(self.track, seen, values, plan.events)
        return alerts + self._take_due(seen.verdict_time, plan) if self.waiting else alerts

    def _take_due(self, now: int | None, plan: Plan) -> list[DriftAlert]:
        alerts = []
        for basis, waiting in list(self.waiting.items()):
            for seen, checks in waiting.due(now or 0):
                self.track.again += 1
                late = seen._replace(position=self.position)
                alerts += self._add(self.track, late, self._keyed(checks, basis), plan.events)
            if not waiting.slots:
                del self.waiting[basis]
        return alerts

    def _keyed(self, checks: dict[str, float], basis: str) -> dict[str, float]:
        """Failures do not count while many chains are cut short: the rules go on failing, and nothing passes."""
        share, left_out = self.cut_short.pop(basis, 0), _NO_CHECKS
        if share or CUT_SHORT in checks:
            share += ((CUT_SHORT in checks) - share) / _CUT_SHORT_MEMORY
            if share > _MOST_CUT_SHORT / 100:
                self.cut_short = dict([*self.cut_short.items(), (basis, share)][-MOST_SIGNALS:])
            if share > _MOST_CUT_SHORT:
                left_out = left_out | {"failure"}
        suffix = basis and SEPARATOR + basis
        return {name + suffix: value for name, value in checks.items() if name not in left_out}

    def _add(
        self, detector_set: DetectorSet, seen: Seen, values: dict[str, Any], tuning: Tuning
    ) -> list[DriftAlert]:
        return self._close(detector_set, tuning) if detector_set.add(seen, values, self.time, tuning) else []

    def _close(self, detector_set: DetectorSet, tuning: Tuning) -> list[DriftAlert]:
        alerts = detector_set.close_block(self.time, tuning)
        for alert in alerts:
            self.alerts += 1
            alert.stream, self.alerted[alert.signal] = self.name, alert.position
            alert.id = sha256(alert.to_bytes()).hexdigest()[:16]
        return alerts

    def _take_meaning(self, signals: Signals, plan: Plan) -> list[DriftAlert]:
        meaning = self.meaning
        if meaning and meaning.model != signals.basis:
            # Replicas change model one by one. The old one is given up once it is no longer heard from.
            meaning.strangers += 1
            if meaning.strangers < plan.anchors:
                return []
        if meaning is None or meaning.model != signals.basis:
            meaning = self.meaning = Meaning(signals.basis, DetectorSet(position=self.position))
        meaning.strangers = 0
        values: dict[str, Any] = {}
        for side, text in signals.vectors.items():
            anchors = meaning.anchors.get(side) or meaning.anchors.setdefault(side, Anchors())
            if (placed := anchors.place(decode(text), signals.conversation, plan.anchors)) is None:
                continue
            if signals.basis == LEXICAL:
                values[f"{side}_lexical"] = placed[0]
            else:
                values[f"{side}_meaning"], values[f"{side}_topics"] = placed[0], str(placed[1])
        if not values:
            return []
        seen = Seen(self.position, meaning.track.conversations.weigh(signals.conversation), *_whence(signals))
        return self._add(meaning.track, seen, values, plan.meaning)

    def _accept(self, request: Signals, plan: Plan) -> None:
        """A signal that has not alerted since it was last accepted keeps what it has learned since."""
        watched = [signal.name for each in self._detector_sets() for signal in each.watches]
        seen_until = self.position if request.position is None else request.position
        names = [
            name
            for name in request.accepted or watched
            if name not in self.accepted
            or self.accepted[name].position < min(self.alerted.get(name, 0), seen_until)
        ]
        self.track.forget(names, plan.events.rules)
        for side in ("input", "output"):
            # Both rest on the side's first texts.
            pair = [f"{side}_meaning", f"{side}_topics"]
            if self.meaning and set(pair) & set(names):
                self.meaning.anchors.pop(side, None)
                self.meaning.track.forget(pair, plan.meaning.rules)
                names += pair
        now = Acceptance(position=self.position, time=as_datetime(request.time))
        accepted = self.accepted | dict.fromkeys(names, now)
        self.accepted = {name: accepted[name] for name in watched if name in accepted}


def _whence(signals: Signals) -> Whence:
    source = signals.source
    place = (source.topic, source.partition, source.offset) if source else None
    return signals.event_id, signals.id, signals.verdict_time, place


def _current(detector_set: DetectorSet) -> list[SignalState]:
    """Of a chain's signals, those of the version that was heard from last."""
    latest = {
        signal.basis.rpartition("@")[0]: signal.basis
        for signal in sorted(detector_set.watches, key=lambda w: w.last_seen)
    }
    return [signal for signal in detector_set.watches if signal.basis in latest.values()]


def _rows(detector_set: DetectorSet, signal: SignalState) -> Iterator[SignalStatus]:
    normal = signal.normal(detector_set.detectors)
    row = SignalStatus(
        signal=signal.name,
        title=title(signal.name),
        state=signal.state,
        chain=signal.basis.rpartition("@")[0] or None,
    )
    if signal.kind.form != "label":
        row.window, row.known = detector_set.window.mean(signal.key)
        row.reference, row.history = normal.mean if normal else None, detector_set.window.history(signal.key)
    if signal.kind.form != "label" or not signal.kind.named:
        yield row
        return
    counts = detector_set.window.labels(signal.key)
    for index, label in enumerate(signal.labels):
        yield row.model_copy(
            update={
                "title": title(signal.name, label),
                "category": label,
                "reference": normal and signal.value(normal, index),
                "window": counts[label] / counts.total() if counts else None,
                "known": counts.total(),
            }
        )
