"""Escalations for which there was no room. They stay on their topic; this remembers where."""

from sidecar.events import Position
from sidecar.events.wire import Published
from sidecar.review.view import Changelog, View


class Stretch(Published):
    """The offsets of one partition that hold `count` escalations not yet queued, among others that are."""

    topic: str
    partition: int
    first: int
    last: int
    count: int = 0
    cut: bool = False
    """Retention has removed some of it."""


def stretches(view: View) -> list[Stretch]:
    return [Stretch.model_validate_json(body) for _, body in view.records("overflow")]


def waiting(view: View) -> int:
    return sum(stretch.count for stretch in stretches(view))


def leave(changelog: Changelog, at: Position) -> None:
    stretch = _stretch(changelog.view, at) or Stretch(
        topic=at.topic, partition=at.partition, first=at.offset, last=at.offset
    )
    stretch.last, stretch.count = at.offset, stretch.count + 1
    changelog.put("overflow", _name(at), stretch.to_bytes())


def mark_cut(changelog: Changelog, stretch: Stretch) -> None:
    if (current := _stretch(changelog.view, stretch)) is not None:
        current.cut = True
        changelog.put("overflow", _name(stretch), current.to_bytes())


def advance(changelog: Changelog, past: Position, queued: int) -> int:
    """Forgets the offsets up to `past`. If that ends the stretch, returns how many were lost to retention."""
    stretch = _stretch(changelog.view, past)
    if stretch is None:
        return 0
    stretch.first, stretch.count = past.offset + 1, max(0, stretch.count - queued)
    ended = stretch.first > stretch.last
    changelog.put("overflow", _name(past), None if ended else stretch.to_bytes())
    return stretch.count if ended and stretch.cut else 0


def _name(at: Position | Stretch) -> str:
    return f"{at.topic}/{at.partition}"


def _stretch(view: View, at: Position | Stretch) -> Stretch | None:
    return view.read(Stretch, "overflow", _name(at))
