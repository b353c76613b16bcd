"""Calendar windows in UTC."""

from datetime import UTC, datetime, timedelta

from sidecar.budget.settings import Period

SECONDS: dict[Period, int] = {"minute": 60, "hour": 3600, "day": 86_400, "month": 31 * 86_400}
"""The longest that each can be."""


def window_end(per: Period, now: float) -> int:
    """The Unix time at which the window that holds `now` gives way to the next."""
    if per != "month":
        return (int(now) // SECONDS[per] + 1) * SECONDS[per]
    today = datetime.fromtimestamp(int(now), UTC)
    later = datetime(today.year, today.month, 1, tzinfo=UTC) + timedelta(days=31)
    return int(later.replace(day=1).timestamp())
