"""How the service is doing just now, as the `review` role stores it for every console."""

from collections import defaultdict

from sidecar.events.notices import REPEAT_SECONDS, Notice
from sidecar.events.wire import Published, Time, Wire
from sidecar.review.view import Changelog, View

BEAT_SECONDS = 15
_LASTS = 3 * REPEAT_SECONDS


class Pulse(Published):
    """The role's latest reading."""

    time: float
    counted_until: float
    """Every verdict published by then is in the overview."""
    lag: int


class Outage(Wire):
    """A judge that is down, for one replica or more."""

    judge: str
    problem: str
    since: Time | None
    replicas: int


class _Heard(Notice):
    expires: float


def beat(changelog: Changelog, lag: int, counted_until: float, now: float) -> None:
    """Writes only what is news, so that an idle service stays nearly so."""
    last = pulse(changelog.view)
    if (
        last is None
        or last.lag != lag
        or max(now - last.time, counted_until - last.counted_until) >= BEAT_SECONDS
    ):
        changelog.put("pulse", "now", Pulse(time=now, counted_until=counted_until, lag=lag).to_bytes())
    for name, _ in changelog.view.expired("outage", now, 1000):
        changelog.put("outage", name, None)


def pulse(view: View) -> Pulse | None:
    return view.read(Pulse, "pulse", "now")


def hear(changelog: Changelog, notice: Notice, sent: float) -> None:
    """Takes an `outage` or a `recovery`."""
    heard = _Heard(**dict(notice), expires=sent + _LASTS).to_bytes()
    changelog.put("outage", f"{notice.replica}/{notice.judge}", heard if notice.kind == "outage" else None)


def outages(view: View, now: float) -> list[Outage]:
    by_judge = defaultdict[str, list[_Heard]](list)
    for _, body in view.records("outage"):
        if (heard := _Heard.model_validate_json(body)).expires > now:
            by_judge[heard.judge].append(heard)
    return [
        Outage(
            judge=judge,
            problem=told[0].problem,
            since=min((each.since for each in told if each.since), default=None),
            replicas=len(told),
        )
        for judge, told in sorted(by_judge.items())
    ]
