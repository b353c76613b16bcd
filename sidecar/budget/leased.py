"""The `budgets`, shared by processes that lease small slices through one ordered log.

A process spends only what it has read that it was granted, and strikes off what it gives back before it
says so. Each entry is written at most once. So a crash or a lost entry can waste a slice, and can never
spend one twice.
"""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from uuid import uuid4

from sidecar.budget.lease import Lease
from sidecar.budget.ledger import SILENT_SECONDS, Entry, Key, Ledger, Line
from sidecar.budget.periods import window_end
from sidecar.budget.pool import MAX_NAMES, LocalPool
from sidecar.budget.settings import SharedBudget

_IDLE_SECONDS = SILENT_SECONDS / 3
_LINES = 200
_SPARE_CALLS = 256


@dataclass(slots=True)
class _Said:
    """Our last word in the ledger on a lease."""

    open: int = 0
    time: float = 0.0


class LeasedPool(LocalPool):
    """Write each entry that `propose` gives, and `read` every entry of the log in order."""

    def __init__(
        self, budgets: Sequence[SharedBudget], ledger: Ledger, clock: Callable[[], float] = time.time
    ) -> None:
        super().__init__(budgets, clock)
        self.ledger = ledger
        self.holder = uuid4().hex[:16]
        self.wake = asyncio.Event()
        """Set when a caller waits for something that only the ledger can give."""
        self.unread: Entry | None = None
        """Our entry on its way. There is one at a time, so that no need is claimed twice."""
        self._active: dict[Key, _Said] = {}
        self._returning: dict[Key, int] = {}
        self._entries = 0

    def shares(self, now: float) -> list[tuple[float, Key]]:
        """How much of each cap is spent or leased in its present window, by all replicas."""
        return [
            (balance.taken / cap if (cap := rule.cap(key.name)) else 1.0, key)
            for key, balance in list(self.ledger.balances.items())
            if (rule := self.rules.get(key.budget)) and key.end == window_end(rule.per, now)
        ]

    def propose(self, closing: bool = False) -> Entry | None:
        """Call it on `wake`, and a few times a second. When `closing`, it gives back all that is free."""
        now = self.now()
        if self.unread:
            return None
        lines = (self._line(self.leases[key], now, closing) for key in list(self._active))
        if not (said := list(islice(filter(None, lines), _LINES))):
            return None
        self._entries += 1
        self._returning = {line.key: line.back for line in said}
        self.unread = Entry(holder=self.holder, number=self._entries, time=now, lines=said)
        return self.unread

    def read(self, entry: Entry) -> None:
        now = self.now()
        grants = self.ledger.apply(entry, now)
        mine = entry.holder == self.holder
        if mine and self.unread and entry.number == self.unread.number:
            self.write_off()
        for line, grant in zip(entry.lines, grants, strict=True):
            if (lease := self.leases.get(line.key)) is None:
                continue
            if mine and grant:
                lease.free += grant
                self._active.setdefault(lease.key, _Said()).open += grant
            if mine or lease.waiting:
                self.serve(lease)

    def write_off(self) -> None:
        """Stops waiting for our entry. If it turns up after all, its grants still count."""
        self.unread, self._returning = None, {}
        self.wake.set()

    def serve(self, lease: Lease) -> None:
        if lease.key not in self.leases:
            return
        if lease.waiting:
            lease.serve(self._beyond(lease))
        if lease.waiting or lease.free or lease.held:
            self._active.setdefault(lease.key, _Said())
        if lease.waiting:
            self.wake.set()

    def progress(self, lease: Lease) -> tuple[int, float]:
        balance = self.ledger.balances.get(lease.key)
        if balance is None:
            return 0, lease.since
        return balance.taken - lease.free - lease.held - self._returning.get(lease.key, 0), balance.since

    def _open(self, key: Key, cap: int, now: float) -> Lease | None:
        full = max(len(self.leases), len(self.ledger.balances)) >= MAX_NAMES
        return None if full and key not in self.ledger.balances else Lease(key, cap, now)

    def _close_windows(self, now: float) -> None:
        super()._close_windows(now)
        self._active = {key: said for key, said in self._active.items() if key in self.leases}
        self.ledger.forget(now)

    def _left(self, lease: Lease) -> int:
        return lease.cap - self.ledger.taken(lease.key)

    def _beyond(self, lease: Lease) -> int:
        others = self.ledger.held_by_others(lease.key, self.holder, self._latest)
        return self._left(lease) + self._returning.get(lease.key, 0) + others

    def _spare(self, lease: Lease, now: float) -> int:
        """What is worth keeping at hand. It shrinks to nothing as the budget runs out."""
        if now - lease.last_used > _IDLE_SECONDS:
            return 0
        return max(0, min(_SPARE_CALLS * lease.last_amount, lease.cap // 200, self._left(lease) // 16))

    def _line(self, lease: Lease, now: float, closing: bool) -> Line | None:
        lease.serve(self._beyond(lease))
        said, spare = self._active[lease.key], 0 if closing else self._spare(lease, now)
        back = need = want = 0
        if lease.free < 0:
            back = lease.free
        elif lease.waiting and not closing:
            need = lease.waiting[0][0] - lease.free
            want = sum(amount for amount, _ in lease.waiting) - lease.free + spare
            if need > self._left(lease):
                # Replicas that each hold part of what one call needs must pool it.
                back, need, want = 0 if lease.held else lease.free, 0, 0
        elif lease.free > 2 * spare:
            back = lease.free - spare
        lease.free -= back
        held = lease.free + lease.held
        due = now - said.time >= _IDLE_SECONDS if held else said.open > 0
        if not (held or want or lease.waiting):
            del self._active[lease.key]
        if not (back or want or due):
            return None
        said.open, said.time = held, now
        if lease.key in self._active:
            # To the back of the queue, in case there are more lines than fit in one entry.
            self._active[lease.key] = self._active.pop(lease.key)
        return Line(key=lease.key, cap=lease.cap, back=back, need=need, want=want, open=held)
