"""The false alarms that a stream may raise, handed out as its events arrive."""

from dataclasses import dataclass

from sidecar.drift.settings import FalseAlarm

DAY = 86_400
_FIRST_EVENTS = 1000


@dataclass
class Allowance:
    """Over n events and d days it hands out at most n / `events`, and at most (d + 1) / `days`.

    Time is saved up and spent a little on each event, so a burst is watched as closely as a trickle.
    """

    saved_days: float = 1.0
    events: int = 0

    def take(self, events: int, seconds: float | None, limit: FalseAlarm) -> float:
        """For `events` that came in `seconds`, or that have no times."""
        self.events += events
        by_events = events / limit.events
        if seconds is None:
            return by_events
        self.saved_days += seconds / DAY
        taken = min(by_events, self.saved_days / limit.days * events / (self.events + _FIRST_EVENTS))
        self.saved_days -= taken * limit.days
        return taken
