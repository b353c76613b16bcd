"""When a provider shuts a model down, by litellm's bundled list."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any, NamedTuple

# Some providers give every model a date when they release it, which is no news for a year.
_NOTICE = timedelta(days=180)


class Retirement(NamedTuple):
    """The day on which a model is shut down, and the model that its provider names in its place."""

    day: date
    successor: str | None

    @classmethod
    def of(cls, listed: Mapping[str, Any]) -> "Retirement | None":
        try:
            return cls(date.fromisoformat(listed["deprecation_date"]), listed.get("successor_model"))
        except (KeyError, TypeError, ValueError):
            return None

    def notice(self, today: date) -> str | None:
        """What to tell the operator, once the day is near or past."""
        if self.day - today > _NOTICE:
            return None
        tense = "is to be" if today < self.day else "was due to be"
        instead = f", such as {self.successor}" if self.successor else ""
        return f"The model {tense} shut down on {self.day}. Choose another{instead}."
