"""The life of one signal in one stream: learning, steady, changed, and back again."""

from dataclasses import dataclass, field
from math import sqrt
from typing import Annotated, Any, NamedTuple, TypeVar

import numpy as np
from pydantic import Field, GetPydanticSchema

from sidecar.drift.arrays import Array
from sidecar.drift.catalogue import KINDS, Kind, kind_of
from sidecar.drift.day import LONGEST_CYCLE, SLOT_SECONDS, Day
from sidecar.drift.detectors import FRESH, HELD, SLOT, Detectors, Lead, Level, angle
from sidecar.drift.status import State
from sidecar.drift.week import Spell, weekly_shift, with_spell
from sidecar.drift.wording import summary
from sidecar.events.drift import DriftAlert

T = TypeVar("T")
Derived = Annotated[T, GetPydanticSchema(lambda _, schema_of: schema_of(Any)), Field(exclude=True)]
"""A field that is not stored."""

OTHER = "(other)"
SEPARATOR = "\n"
"""In a key, between a signal's name and its basis. Both may hold any printable character."""
_MOST_REFERENCES = 10


class Rules(NamedTuple):
    """How many events a signal learns its normal from, and the least shift that counts as a change."""

    reference: int
    min_shift: float


@dataclass
class Episode:
    """A time away from normal."""

    normal: Level
    row: int
    side: int
    """The rate that raised the alarm, and 1 if it rose or -1 if it fell."""
    size: float
    """How far it went, as an angle. Twice as far is news again."""
    start: float | None
    checked: float | None
    settled: bool = False
    """Until then `size` is from the few events that raised the alarm, which overstate it."""
    turned: bool = False
    told: bool = False
    withheld: DriftAlert | None = None
    """While the signal does no more than it usually does at this time of the day or the week."""
    shifts: Array | None = None
    """Once it has settled: how far each of the signal's rates went."""
    weekly: bool = False


@dataclass(slots=True)
class SignalState:
    """One signal of one stream: whether it has learned its normal, and whether it is away from it."""

    name: str
    basis: str
    left: float
    """Events until the next `milestone`."""
    armed: bool = False
    labels: list[str] = field(default_factory=list)
    last_seen: int = 0
    episode: Episode | None = None
    day: Day | None = None
    spells: list[Spell] = field(default_factory=list)
    kind: Derived[Kind] = KINDS["length"]
    key: Derived[str] = ""
    rows: Derived[slice] = field(default_factory=lambda: slice(0))
    share: Derived[float] = 0.0

    def __post_init__(self) -> None:
        kind = kind_of(self.name)
        if kind is None:
            raise ValueError("not a known signal")
        self.kind = kind
        self.key = self.name + SEPARATOR + self.basis if self.basis else self.name

    @property
    def state(self) -> State:
        if self.episode:
            return "drifting" if self.episode.told else "recurring"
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

    def end_slot(self, detectors: Detectors, ended: int, begun: int) -> None:
        self.day = self.day or Day.blank(len(self.kind.ranges))
        self.day.turn(ended, begun, detectors.level(self.rows, SLOT))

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
        if episode:
            was = level.angles()[lead.row] - normal.angles()[lead.row]
            if abs(was) >= rules.min_shift and (was > 0) != lead.rising:
                episode.turned = True
                return None
            if episode.told and abs(shift) < 2 * episode.size:
                return None
        start = None if now is None else now - lead.seconds
        told = episode is not None and episode.told
        self._end_episode(now)
        episode = Episode(normal, lead.row, 1 if shift > 0 else -1, abs(shift), start, start, told=told)
        self.episode, episode.withheld = episode, alert
        return self._released(episode, abs(shift), lead.weight, now, rules)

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
        level, held = detectors.level(self.rows), detectors.level(self.rows, HELD)
        away = _away(episode, level)
        surely_back = away + 2 / sqrt(level.weight) < max(rules.min_shift, episode.size / 4)
        if surely_back or (episode.turned and away < episode.size / 2):
            detectors.restart(self.rows, episode.normal)
            self._end_episode(now)
            self.left = rules.reference
            return None
        if not episode.settled:
            episode.size, episode.settled = max(away, 0), True
            episode.shifts = (level.angles() - episode.normal.angles()).astype(np.float32)
        today = now is not None and episode.start is not None and now - episode.start < LONGEST_CYCLE
        latest = held if held.weight and today else level
        away = _away(episode, latest)
        alert = self._released(episode, away, latest.weight, now, rules, again=True)
        if alert:
            episode.size, alert.after = away, round(self.value(latest, episode.row), 4)
            alert.summary = summary(self.name, alert.category, alert.before, alert.after)
        episode.checked = now
        return alert

    def _end_episode(self, now: float | None) -> None:
        episode, self.episode = self.episode, None
        if episode is None or episode.start is None or episode.shifts is None or now is None:
            return
        # Those that the daily profile accounts for would crowd out the rest.
        if episode.told or episode.weekly:
            self.spells = with_spell(self.spells, Spell(episode.start, now, episode.shifts))

    def _released(
        self,
        episode: Episode,
        away: float,
        weight: float,
        now: float | None,
        rules: Rules,
        again: bool = False,
    ) -> DriftAlert | None:
        """The withheld alert, unless the time of the day or the week accounts for a shift of `away`."""
        if episode.withheld is None:
            return None
        usual = 0.0
        if self.day and now is not None and episode.start is not None and episode.checked is not None:
            normal = episode.normal.angles()[episode.row]
            usual = self.day.usual_shift(episode.row, normal, episode.side, episode.checked, now)
            # A peak shorter than a slot shows there diluted.
            lasted = now - episode.start
            usual *= 2.5 if lasted < SLOT_SECONDS else 1 if lasted < LONGEST_CYCLE else 0
        if now is not None and (weekly := weekly_shift(self.spells, episode.row, episode.side, now)):
            usual, episode.weekly = max(usual, weekly), True
        if (usual or again) and away < usual + rules.min_shift + 3 / sqrt(weight):
            return None
        alert, episode.withheld, episode.told = episode.withheld, None, True
        return alert


def _away(episode: Episode, level: Level) -> float:
    return float(level.angles()[episode.row] - episode.normal.angles()[episode.row]) * episode.side
