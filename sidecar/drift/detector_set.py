"""Runs the detectors over a sequence of events, a block at a time."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from sidecar.drift.allowance import Allowance
from sidecar.drift.arrays import Array, with_columns
from sidecar.drift.catalogue import Kind, kind_of
from sidecar.drift.conversations import Conversations
from sidecar.drift.day import slot_of
from sidecar.drift.detectors import SLOT, Detectors, Floats, Lead, Level
from sidecar.drift.examples import Past, Seen, as_datetime, clearest, references
from sidecar.drift.rolling import RollingStats
from sidecar.drift.settings import DriftSettings
from sidecar.drift.signal_state import SEPARATOR, Rules, SignalState
from sidecar.drift.wording import share_beyond, summary
from sidecar.events.drift import DriftAlert

BLOCK = 16
MOST_SIGNALS = 64
_RECENT = 32


class Tuning(NamedTuple):
    """The settings of one set of detectors."""

    settings: DriftSettings
    rules: Rules
    share: float
    """This detector set's part of the stream's false alarms."""
    block_seconds: float


@dataclass
class DetectorSet:
    """Blocks end by count and by the events' own times, so the results do not depend on how events are fetched."""

    watches: list[SignalState] = field(default_factory=list)
    detectors: Detectors = field(default_factory=Detectors)
    conversations: Conversations = field(default_factory=Conversations)
    allowance: Allowance = field(default_factory=Allowance)
    window: RollingStats = field(default_factory=RollingStats)
    seen: list[Seen] = field(default_factory=list)
    """The recent events. The last `pending` of them are the open block."""
    pending: int = 0
    recent: Array = field(default_factory=lambda: np.zeros((_RECENT + BLOCK, 0), np.float32))
    """A row for each of `seen`, and a column for each signal. A label is its index, and NaN is unknown."""
    position: int = 0
    time: float | None = None
    """The stream's position and clock when the last block ended."""
    past: Past = field(default_factory=Past)
    again: int = 0
    """The rows of the open block that are late checks of events which have been counted already."""
    postponed: int = 0
    """Those whose checks will come later."""
    checks_allowance: Allowance = field(default_factory=Allowance)
    """For a chain's signals, which must have theirs when their values come and not before."""

    def __post_init__(self) -> None:
        self._lay_out()

    def add(self, seen: Seen, values: dict[str, Any], now: float | None, tuning: Tuning) -> bool:
        """True when the block is ready to be closed."""
        if not values.keys() <= self._columns.keys():
            self._admit(sorted(values.keys() - self._columns.keys()), tuning)
        row = list(map(values.get, self._columns))
        for column, signal in self._labelled:
            row[column] = signal.code(row[column])
        self.recent[len(self.seen)] = row
        self.seen.append(seen)
        self.pending += 1
        if self.time is None:
            self.time = now
        return self.pending >= BLOCK or (now or 0) - (self.time or 0) >= tuning.block_seconds

    def close_block(self, now: float | None, tuning: Tuning) -> list[DriftAlert]:
        """The alerts lack their stream and id."""
        events, position, filled = self.pending, self.seen[-1].position, len(self.seen)
        seconds = None if now is None or self.time is None else now - self.time
        alerts, counted = [], events - self.again
        if self.watches:
            block, counts = self._sums(self.recent[filled - events : filled].T, tuning.settings.window)
            block[3], block[4] = position - self.position, seconds or 0
            allowance = self._allowances(counted, events - self.postponed, seconds, tuning)
            if now is not None and self.time is not None and slot_of(now) != slot_of(self.time):
                self._end_slot(slot_of(self.time), slot_of(now))
            look = self.detectors.update(block, allowance)
            for index, (signal, count) in enumerate(zip(self.watches, counts, strict=True)):
                if not count:
                    continue
                signal.left, signal.last_seen = signal.left - count, position
                if look and (lead := self.detectors.winner(signal.rows)):
                    alerts.append(self._alarm(index, lead, now, tuning.rules))
                elif signal.left <= 0:
                    alerts.append(signal.milestone(self.detectors, now, tuning.rules))
        self.past.offer(self.seen, self.recent[:filled], counted, tuning.rules.reference)
        if filled > _RECENT:
            self.recent[:_RECENT], self.seen = self.recent[filled - _RECENT : filled], self.seen[-_RECENT:]
        self.pending = self.again = self.postponed = 0
        self.position, self.time = position, now
        if not any(alerts):
            return []
        time = as_datetime(now)
        return [alert.model_copy(update={"position": position, "time": time}) for alert in alerts if alert]

    def forget(self, names: list[str], rules: Rules) -> None:
        """The named signals learn their normal again."""
        for column, signal in enumerate(self.watches):
            if signal.name in names:
                self.recent[:, column] = np.nan
                self.past.forget(column)
                signal.relearn(self.detectors, rules.reference)
                signal.episode, signal.labels, signal.day, signal.spells = None, [], None, []

    def _allowances(self, counted: int, checked: int, seconds: float | None, tuning: Tuning) -> Floats:
        """For each rate. Its signal stakes its own share of it."""
        if not any(signal.armed for signal in self.watches):
            return np.zeros(1)
        limit = tuning.settings.false_alarm
        of_content = self.allowance.take(counted, seconds, limit) * tuning.share
        of_checks = self.checks_allowance.take(checked, seconds, limit) * tuning.share
        return np.where(self._of_checks, of_checks, of_content)

    def _end_slot(self, ended: int, begun: int) -> None:
        for signal in self.watches:
            signal.end_slot(self.detectors, ended, begun)
        self.detectors.tallies[SLOT] = 0

    def _sums(self, values: Floats, window: int) -> tuple[Floats, list[float]]:
        """The block as the detectors take it, and the events for which each signal is known."""
        owner, low, high = self._layout
        known, by_rate = values == values, values[owner]
        stacked = np.concatenate([(by_rate >= low) & (by_rate < high), known, np.where(known, values, 0)])
        weights = [seen.weight for seen in self.seen[-values.shape[1] :]]
        weighted, plain = np.array([weights, [1] * len(weights)], np.float32) @ stacked.T
        block = np.empty((5, len(owner)), np.float32)
        block[0], block[1:3] = weighted[: len(owner)], weighted[len(owner) :].reshape(2, -1)[:, owner]
        counts, totals = plain[len(owner) :].reshape(2, -1).tolist()
        self.window.advance(len(weights) - self.again, window)
        for signal, count, total in zip(self.watches, counts, totals, strict=True):
            if count and signal.kind.form != "label":
                self.window.add(signal.key, total, count)
            elif count and signal.kind.named:
                self.window.count(signal.key, signal.labels, plain[signal.rows].tolist())
        return block, counts

    def _alarm(self, index: int, lead: Lead, now: float | None, rules: Rules) -> DriftAlert | None:
        signal = self.watches[index]
        level, seen, values = (
            self.detectors.level(signal.rows),
            self.seen,
            self.recent[: len(self.seen), index],
        )
        low, high = signal.kind.ranges[lead.row]
        known, inside = values == values, (values >= low) & (values < high)
        lead = _narrowed(lead, level, seen, known, inside, values)
        if not signal.is_shift(level, lead, rules):
            return None
        onset = max(seen[-1].position - int(lead.events) + 1, 1)
        examples = clearest(
            seen, values, signal.kind, lead.row, lead.rising, range(onset, seen[-1].position + 1)
        )
        earlier = self.past.examples(index, signal.kind, lead.row, not lead.rising, onset)
        is_label = signal.kind.form == "label"
        category = signal.labels[lead.row] if is_label else None
        before, after = signal.value(level, lead.row), (lead.hits if is_label else lead.total) / lead.weight
        alert = DriftAlert(
            stream="",
            signal=signal.name,
            position=seen[-1].position,
            before=round(before, 4),
            after=round(after, 4),
            examples=[example.event_id for example in examples],
            summary=summary(signal.name, category, before, after) + _tail(signal, level, lead),
            category=category,
            onset=onset,
            onset_time=None if now is None else as_datetime(now - lead.seconds),
            chain=signal.basis or None,
            sources=references(examples),
            examples_before=[example.event_id for example in earlier],
            sources_before=references(earlier),
        )
        return signal.shifted(self.detectors, lead, alert, now, rules)

    def _admit(self, keys: list[str], tuning: Tuning) -> None:
        named = [key.partition(SEPARATOR) for key in keys]
        reference = tuning.rules.reference
        added = [
            SignalState(name, basis, reference, last_seen=self.position)
            for name, _, basis in named
            if kind_of(name)
        ]
        kept = self._still_wanted(added, self.position - reference)
        if not (added := added[: MOST_SIGNALS - len(kept)]):
            return
        keep = np.array([signal.key in kept for signal in self.watches], bool)
        self.detectors.keep(keep[self._layout[0]], sum(len(signal.kind.ranges) for signal in added))
        self.recent = with_columns(self.recent, keep, len(added))
        self.past.keep(keep, len(added))
        self.watches = [signal for signal in self.watches if signal.key in kept] + added
        self.window.keep(kept)
        self._lay_out()
        for signal in self.watches:
            signal.aim(self.detectors, tuning.rules)

    def _still_wanted(self, added: list[SignalState], stale: int) -> set[str]:
        """While a chain is rolled out its two versions take turns, so the one before a new one stays."""
        replaced = {(signal.name, signal.basis.rpartition("@")[0]): 0 for signal in added}
        kept, room = set[str](), MOST_SIGNALS - len(added)
        for signal in sorted(self.watches, key=lambda signal: -signal.last_seen):
            line = signal.name, signal.basis.rpartition("@")[0]
            if line in replaced:
                replaced[line] += 1
            if replaced.get(line, 0) <= 1 and (len(kept) < room or signal.last_seen >= stale):
                kept.add(signal.key)
        return kept

    def _lay_out(self) -> None:
        start, shares = 0, sum(signal.kind.share for signal in self.watches)
        for signal in self.watches:
            signal.rows = slice(start, start := start + len(signal.kind.ranges))
            signal.share = signal.kind.share / shares
        self._columns = dict.fromkeys(signal.key for signal in self.watches)
        self._labelled = [pair for pair in enumerate(self.watches) if pair[1].kind.form == "label"]
        self._layout = _layout(tuple(signal.kind for signal in self.watches))
        self._of_checks = np.array([bool(signal.basis) for signal in self.watches], bool)[self._layout[0]]


@lru_cache(maxsize=256)
def _layout(kinds: tuple[Kind, ...]) -> tuple[Any, Floats, Floats]:
    """For each rate: its signal, and the bounds of its range."""
    owner = np.array([index for index, kind in enumerate(kinds) for _ in kind.ranges], np.intp)
    bounds = np.array([pair for kind in kinds for pair in kind.ranges], np.float32).reshape(-1, 2)
    return owner, bounds[:, :1], bounds[:, 1:]


def _narrowed(lead: Lead, level: Level, seen: list[Seen], known: Any, inside: Any, values: Floats) -> Lead:
    """A stretch starts with a block. If it is short, events from before the change would dilute it."""
    since = seen[-1].position - lead.events
    first = next((at for at, event in enumerate(seen) if event.position > since), 0)
    if not lead.weight or seen[0].position > since + 1:
        return lead
    weights = known * np.array([event.weight for event in seen])
    tails = np.cumsum(
        [(weights * inside)[::-1], weights[::-1], (weights * np.nan_to_num(values))[::-1]], axis=1
    )
    hits, weight, total = tails[:, ::-1][:, first:]
    # The likeliest start is where the most weight lies beyond the midpoint of the two rates.
    midpoint = (lead.hits / lead.weight + level.hits[lead.row] / level.weight) / 2
    best = int(np.argmax((hits - midpoint * weight) * (1 if lead.rising else -1)))
    events = seen[-1].position - seen[first + best].position + 1
    sums = float(hits[best]), float(weight[best]), float(total[best])
    return Lead(lead.row, lead.rising, *sums, events, lead.seconds * events / max(lead.events, events))


def _tail(signal: SignalState, level: Level, lead: Lead) -> str:
    """A mean hardly moves when a tenth of the values do."""
    if signal.kind.form != "amount":
        return ""
    before, after = level.hits[lead.row] / level.weight, lead.hits / lead.weight
    return " " + share_beyond(signal.name, signal.kind.ranges[lead.row][0], before, after)
