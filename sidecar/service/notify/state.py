"""What the active member of the `notify` role holds, and its records on the state topic."""

import asyncio
import time
from collections.abc import Iterable, Sequence

from sidecar.events.wire import Published
from sidecar.notify.digest import Digest, Outbox
from sidecar.notify.failures import FailureWatch, Series
from sidecar.notify.news import News
from sidecar.notify.standing import Standing
from sidecar.service.notify.receiver import Receiver
from sidecar.service.shared.repeats import Repeats

_FIRST_START_SECONDS = 600
"""Other roles may have started a little sooner."""
_START, _STANDING, _OUTBOX, _SERIES = "start", "standing", "outbox/", "series/"


class Start(Published):
    """Records from before this time are history. They teach which failures are usual, and nobody hears of them."""

    time: float


class State:
    """Made from the latest value of each key. `changes` gives what is to be written back."""

    def __init__(self, stored: dict[str, bytes], receivers: Sequence[Receiver]) -> None:
        self._receivers = receivers
        self._unsaved: dict[str, Published | None] = {}
        if _START in stored:
            self.start = Start.model_validate_json(stored[_START])
        else:
            self.start = self._unsaved[_START] = Start(time=time.time() - _FIRST_START_SECONDS)
        self._stored_standing = stored.get(_STANDING, Standing().to_bytes())
        self.standing = Standing.model_validate_json(self._stored_standing)
        self._outboxes = {
            key: Outbox.model_validate_json(stored.get(key, b"{}"))
            for receiver in receivers
            for key in _keys(receiver)
        }
        self.failures = FailureWatch()
        for key, value in stored.items():
            if key.startswith(_SERIES):
                self.failures.series[key.removeprefix(_SERIES)] = Series.model_validate_json(value)
            elif key.startswith(_OUTBOX) and key not in self._outboxes:
                self._unsaved[key] = None
        self.repeats = Repeats()
        self.committing: set[str] = set()
        """The outboxes whose sealed digest is not durable yet."""
        self.leaving = asyncio.Event()

    def tell(self, news: Iterable[News], now: float) -> None:
        for event, notice in news:
            for receiver in self._receivers:
                if outbox := self._outboxes.get(key := _key(receiver, event)):
                    outbox.add(event, notice, now, receiver.every)
                    self._unsaved[key] = outbox

    def changes(self, now: float) -> dict[str, Published | None]:
        """Seals the digests that are due."""
        for receiver in self._receivers:
            for key in _keys(receiver):
                if self._outboxes[key].seal(now, receiver.every):
                    self._unsaved[key] = self._outboxes[key]
                    self.committing.add(key)
        changes, self._unsaved = self._unsaved, {}
        if (standing := self.standing.to_bytes()) != self._stored_standing:
            changes[_STANDING], self._stored_standing = self.standing, standing
        changes |= {_SERIES + key: self.failures.series.get(key) for key in self.failures.changed}
        self.failures.changed.clear()
        return changes

    def next_for(self, receiver: Receiver) -> Digest | None:
        """The oldest digest that is ready to be sent."""
        sealed = (self._outboxes[key].sealed for key in _keys(receiver) if key not in self.committing)
        return min(filter(None, sealed), key=lambda digest: digest.opened, default=None)

    def delivered(self, receiver: Receiver, digest: Digest, now: float) -> None:
        outbox = self._outboxes[key := _key(receiver, digest.event)]
        outbox.delivered(now)
        self._unsaved[key] = outbox


def _key(receiver: Receiver, event: str) -> str:
    return f"{_OUTBOX}{receiver.name}/{event}"


def _keys(receiver: Receiver) -> list[str]:
    return [_key(receiver, event) for event in receiver.events]
