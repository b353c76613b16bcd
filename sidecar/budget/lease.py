"""What one process holds of one budget, for one name and one window."""

from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Literal

from sidecar.budget.ledger import Key
from sidecar.budget.pace import Pace

Answer = Literal["granted", "refused", "ended"]


@dataclass(slots=True, eq=False)
class Lease:
    """A part of a shared budget that this process may spend without asking, and the calls that wait for more."""

    key: Key
    cap: int
    since: float
    free: int = 0
    held: int = 0
    """Reserved for calls in flight."""
    waiting: deque[tuple[int, Future[Answer]]] = field(default_factory=deque)
    pace: Pace | None = None
    last_amount: int = 0
    last_used: float = 0.0

    def take(self, amount: int) -> None:
        self.free -= amount
        self.held += amount

    def settle(self, amount: int, spent: int) -> None:
        self.held -= amount
        self.free += amount - spent

    def serve(self, beyond: int) -> None:
        """Answers callers in order. `beyond` is the most that could still come from outside this process.

        Calls cost less than they reserve, so a caller is refused only if it could not fit even then.
        """
        while self.waiting:
            amount, answer = self.waiting[0]
            if answer.done():
                pass
            elif amount <= self.free:
                self.take(amount)
                answer.set_result("granted")
            elif amount > self.free + self.held + beyond:
                answer.set_result("refused")
            else:
                return
            self.waiting.popleft()

    def end(self) -> None:
        while self.waiting:
            _, answer = self.waiting.popleft()
            if not answer.done():
                answer.set_result("ended")
