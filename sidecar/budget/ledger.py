"""Who got what of each budget. Every replica reads the same entries in the same order, and so agrees.

Amounts are whole numbers, of tokens or of billionths of a dollar, so that sums are exact.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from pydantic import Field

from sidecar.events.wire import Published, Wire

Units = Annotated[int, Field(ge=0)]

SILENT_SECONDS = 6.0
"""A holder that has said nothing for this long is taken for dead: what it holds counts as spent."""
KEEP_SECONDS = 120
"""How long after its end a window is remembered, for replicas whose clocks are behind."""
_PER_PART = 500


class Key(NamedTuple):
    """One cap: a budget, the name that it counts for, such as a tenant, and the end of its window."""

    budget: str
    name: str
    end: int


class Line(Wire):
    """A holder's word on one budget: it gives `back`, and then claims from `need` up to `want`."""

    key: Key
    cap: Units
    back: int = 0
    """Negative when calls cost more than was reserved for them."""
    need: Units = 0
    want: Units = 0
    open: Units = 0
    """What it still holds unspent, before this claim."""


class Snapshot(Wire):
    """One of `parts` records that together sum up the entries before the offset `upto`."""

    upto: int
    part: int
    parts: int
    totals: list[tuple[Key, int, float]]


class Entry(Published):
    """One record of the ledger topic: a replica's claims and returns, or part of a snapshot."""

    holder: str
    number: int = 0
    time: float = Field(allow_inf_nan=False)
    lines: list[Line] = Field(default_factory=list)
    snapshot: Snapshot | None = None


@dataclass(slots=True)
class Balance:
    """How much of one cap has been granted, and what each replica still holds of it."""

    taken: int
    since: float
    """When it was first claimed."""
    holders: dict[str, tuple[int, float]] = field(default_factory=dict)
    """What each last said that it held, and when. It decides whether to wait, and never what is granted."""


class Ledger:
    """The balance of every cap, from the entries applied so far."""

    def __init__(self) -> None:
        self.balances: dict[Key, Balance] = {}

    def apply(self, entry: Entry, now: float) -> list[int]:
        """Returns what each line was granted."""
        grants = []
        for line in entry.lines:
            balance = self.balances.setdefault(line.key, Balance(0, entry.time))
            balance.taken -= line.back
            left = line.cap - balance.taken
            # A quarter at most, unless one call needs more, so that a busy replica leaves some.
            grant = min(line.want, max(line.need, left // 4)) if line.need <= left else 0
            balance.taken += grant
            if line.open + grant:
                balance.holders[entry.holder] = line.open + grant, min(entry.time, now)
            else:
                balance.holders.pop(entry.holder, None)
            grants.append(grant)
        return grants

    def taken(self, key: Key) -> int:
        return self.balances[key].taken if key in self.balances else 0

    def held_by_others(self, key: Key, holder: str, now: float) -> int:
        """What living replicas hold, and may yet give back."""
        holders = self.balances[key].holders if key in self.balances else {}
        return sum(
            held for name, (held, heard) in holders.items() if name != holder and now - heard < SILENT_SECONDS
        )

    def forget(self, now: float) -> None:
        self.balances = {key: kept for key, kept in self.balances.items() if key.end + KEEP_SECONDS > now}

    def snapshot(self, holder: str, upto: int, now: float) -> Iterator[Entry]:
        totals = [(key, balance.taken, balance.since) for key, balance in self.balances.items()]
        starts = range(0, len(totals) or 1, _PER_PART)
        for part, start in enumerate(starts):
            snapshot = Snapshot(
                upto=upto, part=part, parts=len(starts), totals=totals[start : start + _PER_PART]
            )
            yield Entry(holder=holder, time=now, snapshot=snapshot)


def restore(tail: Sequence[tuple[int, Entry]], start: int, now: float) -> Ledger | None:
    """The ledger after `tail`, the entries from the offset `start` on, if a snapshot allows it."""
    found: dict[tuple[int, str], dict[int, Snapshot]] = {}
    for _, entry in reversed(tail):
        snapshot = entry.snapshot
        # A writer whose clock is far ahead has forgotten windows that are still open here.
        if snapshot is None or snapshot.upto < start or entry.time > now + KEEP_SECONDS:
            continue
        parts = found.setdefault((snapshot.upto, entry.holder), {})
        parts[snapshot.part] = snapshot
        if len(parts) == snapshot.parts:
            ledger = Ledger()
            ledger.balances = {
                key: Balance(taken, since) for part in parts.values() for key, taken, since in part.totals
            }
            for offset, later in tail:
                if offset >= snapshot.upto:
                    ledger.apply(later, now)
            return ledger
    return None
