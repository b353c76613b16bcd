"""The life of one signal in one stream: learning, steady, changed, and back again."""

from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple

from sidecar.drift.allowance import DAY
from sidecar.drift.catalogue import Kind, kind_of, summary
from sidecar.drift.detectors import FRESH, Detectors, Lead, Level, angle
from sidecar.drift.status import State
from sidecar.events.drift import DriftAlert

OTHER = "(other)"
SEPARATOR = "\n"
"""In a key, between a signal's name and its basis. Both may hold any printable character."""
_MOST_REFERENCES = 10
_CYCLE_SLACK = 3 * 3600
_CYCLE_MEMORY = 4 * DAY
_MOST_CYCLES = 8


class Rules(NamedTuple):
    reference: int
    min_shift: float


@dataclass
class Episode:
    """A time away from normal."""

    normal: Level
    row: int
    peak: list[float]
    """The furthest that each rate has been from normal, as a signed angle."""
    told: float
    """How far from normal people know the signal to go. Twice as far is news again."""
    start: float | None
    end: float | None = None
    settled: bool = False
    turned: bool = False
    withheld: DriftAlert | None = None
    """While it looks like an earlier day's episode."""
    due: float = 0.0


@dataclass
class Watch:
    name: str
    basis: str
    left: float
    """Events until the next `milestone`."""
    armed: bool = False
    labels: list[str] = field(default_factory=list)
    last_seen: int = 0
    episode: Episode | None = None
    cycles: list[Episode] = field(default_factory=list)

    def __post_init__(self) -> None:
        kind = kind_of(self.name)
        if kind is None:
            raise ValueError("not a known signal")
        self.kind: Kind = kind
        self.key = self.name + SEPARATOR + self.basis if self.basis else self.name
        self.rows, self.share = slice(0), 0.0

    @property
    def state(self) -> State:
        if self.episode:
            return "recurring" if self.episode.withheld else "drifting"
        return "steady" if self.armed else "learning"

    def code(self, label: str | None) -> int | None:
        """A label's index. The last is shared by those that came too late for one of their own."""
        if label is None:
            return None
        if label not in self.labels:
            room = len(self.kind.ranges) - len(self.labels)
            if not room:
                return len(self.labels) - 1
            self.labels.append(OTHER if room == 1 and self.kind.named else label)
            return len(self.labels) - 1
        return self.labels.index(label)

    def value(self, level: Level, row: int) -> float:
        return level.hits[row] / level.weight if self.kind.form == "label" else level.mean

    def normal(self, detectors: Detectors) -> Level | None:
        if self.episode:
            return self.episode.normal
        return detectors.level(self.rows) if self.armed else None

    def relearn(self, detectors: Detectors, events: int) -> None:
        detectors.restart(self.rows)
        self.armed, self.left = False, events

    def aim(self, detectors: Detectors, rules: Rules) -> None:
        if self.armed:
            detectors.aim(self.rows, rules.min_shift, self.kind.rising, self.share)

    def is_shift(self, level: Level, lead: Lead, rules: Rules) -> bool:
        """Whether a change, however sure, is large enough to matter."""
        if (
            not lead.weight
            or abs(angle(lead.hits / lead.weight) - level.angles()[lead.row]) < rules.min_shift
        ):
            return False
        least = self.kind.least * (level.mean if self.kind.relative else 1)
        return abs(lead.total / lead.weight - level.mean) >= least

    def shifted(
        self, detectors: Detectors, lead: Lead, alert: DriftAlert, now: float | None, rules: Rules
    ) -> DriftAlert | None:
        """The signal has left its level. Returns the alert, if that is news."""
        level, episode = detectors.level(self.rows), self.episode
        self.relearn(detectors, rules.reference // 4)
        normal = episode.normal if episode else level
        shift = float(angle(lead.hits / lead.weight) - normal.angles()[lead.row])
        if episode is None:
            peak = [shift if row == lead.row else 0.0 for row in range(len(level.hits))]
            start = None if now is None else now - lead.seconds
            self.episode = episode = Episode(level, lead.row, peak, abs(shift), start)
            if now is not None and (earlier := self._earlier_day(episode, now, rules)):
                lasted, episode.told = earlier
                episode.withheld, episode.due, episode.settled = (
                    alert,
                    now + 1.5 * lasted + _CYCLE_SLACK,
                    True,
                )
                return None
            return alert
        was = level.angles()[lead.row] - normal.angles()[lead.row]
        if abs(was) >= rules.min_shift and (was > 0) != lead.rising:
            episode.turned = True
            return None
        if abs(shift) < 2 * episode.told:
            return None
        episode.row, episode.told, episode.settled, episode.turned = lead.row, abs(shift), False, False
        episode.peak[lead.row], episode.withheld = shift, None
        return alert

    def milestone(self, detectors: Detectors, now: float | None, rules: Rules) -> DriftAlert | None:
        """Ends the learning, or lets the reference grow. It may release an alert that was withheld."""
        span = rules.reference // 4 if self.episode else rules.reference
        if self.armed:
            # Events wait a whole span before they join, so that a change is found before it is absorbed.
            detectors.advance(
                self.rows, detectors.level(self.rows).weight < _MOST_REFERENCES * rules.reference
            )
        elif (fresh := detectors.level(self.rows, FRESH)).weight >= max(span / 10, 5):
            detectors.restart(self.rows, fresh)
        else:
            return None
        self.armed, self.left = True, span
        alert = self._follow(self.episode, detectors, now, rules) if self.episode else None
        self.aim(detectors, rules)
        return alert

    def _follow(
        self, episode: Episode, detectors: Detectors, now: float | None, rules: Rules
    ) -> DriftAlert | None:
        level = detectors.level(self.rows)
        shifts = (level.angles() - episode.normal.angles()).tolist()
        episode.peak = [max(pair, key=abs) for pair in zip(episode.peak, shifts, strict=True)]
        peak = episode.peak[episode.row]
        away = shifts[episode.row] * (1 if peak > 0 else -1)
        surely_back = away + 2 / sqrt(level.weight) < max(rules.min_shift, abs(peak) / 3)
        if surely_back or (episode.turned and away < episode.told / 2):
            self._end(episode, detectors, now, rules)
            return None
        if not episode.settled:
            episode.told, episode.settled = max(away, 0), True
        if episode.withheld is None or now is None or (now < episode.due and away < 2 * episode.told):
            return None
        alert, episode.withheld, episode.told = episode.withheld, None, away
        alert.after = self.value(level, episode.row)
        alert.summary = summary(self.name, alert.category, alert.before, alert.after)
        return alert

    def _end(self, episode: Episode, detectors: Detectors, now: float | None, rules: Rules) -> None:
        detectors.restart(self.rows, episode.normal)
        self.episode, self.left = None, rules.reference
        if now is not None and episode.start is not None and now - episode.start < DAY:
            episode.end, episode.withheld = now, None
            self.cycles = [*self.cycles[1 - _MOST_CYCLES :], episode]

    def _earlier_day(self, episode: Episode, now: float, rules: Rules) -> tuple[float, float] | None:
        """How long and how far the signal went this way, at this time of day, on one of the last few days."""
        alike = []
        for cycle in self.cycles:
            if cycle.start is None or cycle.end is None:
                continue
            since, lasted, peak = (
                now - cycle.start + _CYCLE_SLACK,
                cycle.end - cycle.start,
                cycle.peak[episode.row],
            )
            same_hours = DAY <= since <= _CYCLE_MEMORY + DAY and since % DAY <= lasted + 2 * _CYCLE_SLACK
            if same_hours and peak * episode.peak[episode.row] > 0 and abs(peak) >= rules.min_shift / 2:
                alike.append((lasted, abs(peak)))
        return (max(lasted for lasted, _ in alike), max(peak for _, peak in alike)) if alike else None
