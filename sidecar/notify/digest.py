"""Folds any number of notices into a few messages of bounded size. Times are arguments, in seconds since 1970."""

import uuid
from hashlib import blake2b

from pydantic import Field

from sidecar.events.wire import Published, Wire
from sidecar.notify.settings import Event

MAX_NOTICES = 50
GATHER_SECONDS = 2.0
"""Things that happen together should arrive together."""
MOST_DOUBLINGS = 4
EXAMPLES = 3


class Example(Wire):
    """Where to find one case in the console."""

    event_id: str
    verdict_id: str | None = None


class Notice(Wire):
    """Something that happened `count` times. It holds names and numbers, never agent or judge text."""

    type: str
    """Such as `escalated` or `judge_down`."""
    about: dict[str, str]
    """The names that tell it from others of its type, such as the agent and the queue."""
    facts: dict[str, str | int | float] = Field(default_factory=dict)
    """What was known the last time."""
    count: int = 1
    first: float
    last: float
    examples: list[Example] = Field(default_factory=list)


class Digest(Wire):
    """The notices of one message."""

    id: str = Field(default_factory=lambda: f"msg_{uuid.uuid4().hex}")
    event: Event
    opened: float
    notices: dict[str, Notice] = Field(default_factory=dict)
    others: int = 0
    """How many happenings found no room among `notices`."""

    @property
    def count(self) -> int:
        return self.others + sum(notice.count for notice in self.notices.values())

    def add(self, notice: Notice) -> None:
        key = blake2b(repr((notice.type, notice.about)).encode(), digest_size=12).hexdigest()
        if known := self.notices.get(key):
            known.count += notice.count
            known.first, known.last = min(known.first, notice.first), max(known.last, notice.last)
            known.facts = notice.facts
            known.examples = (known.examples + notice.examples)[:EXAMPLES]
        elif len(self.notices) < MAX_NOTICES:
            self.notices[key] = notice.model_copy()
        else:
            self.others += notice.count


class Outbox(Published):
    """What one receiver has yet to hear of one kind of event.

    A digest is sealed before it is sent, and never changes after that. So every try has the same id and content,
    while later notices gather in the next digest.
    """

    gathering: Digest | None = None
    sealed: Digest | None = None
    sent_at: float = 0.0
    doublings: int = 0

    def add(self, event: Event, notice: Notice, now: float, every: float) -> None:
        if self.gathering is None:
            self.gathering = Digest(event=event, opened=now)
            calm = self.sealed is None and now >= self._quiet_until(every)
            if calm:
                self.sent_at, self.doublings = 0.0, 0
        self.gathering.add(notice)

    def seal(self, now: float, every: float) -> bool:
        """True if a digest was due."""
        if self.sealed or self.gathering is None:
            return False
        if now < max(self.gathering.opened + min(GATHER_SECONDS, every), self._quiet_until(every)):
            return False
        if self.sent_at:
            self.doublings = min(self.doublings + 1, MOST_DOUBLINGS)
        self.sealed, self.gathering = self.gathering, None
        return True

    def delivered(self, now: float) -> None:
        self.sealed, self.sent_at = None, now

    def _quiet_until(self, every: float) -> float:
        return self.sent_at + every * (1 << self.doublings)
