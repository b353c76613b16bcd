"""Decides which waiting event starts next, so that no chain or tenant holds up another."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from xxhash import xxh32_hexdigest

# A tenant's own bookkeeping takes as much memory as this many waiting events.
_TENANT_WEIGHT = 6
# How much more than what is free a chain may hold: for a tenant's first event, and for its others.
_FOR_FIRST, _FOR_MORE = 4, 1
# The ranks of a tenant, by how much it has running.
_IDLE, _BELOW_SHARE, _BUSY = range(3)


def queue_of(chain: str, tenant: str | None, urgent: bool = False) -> str:
    """The tenant is hashed, as its name may be long. Its `urgent` events do not wait behind its others."""
    return f"{chain}/{xxh32_hexdigest((tenant or '').encode())}{'!' if urgent else ''}"


def chain_of(queue: str) -> str:
    return queue.rpartition("/")[0]


class Queued(Protocol):
    """`queue` comes from `queue_of`, and `size` is the bytes that it holds while it runs."""

    queue: str
    size: int


ItemT = TypeVar("ItemT", bound=Queued)


@dataclass(slots=True)
class _Tenant(Generic[ItemT]):
    waiting: deque[ItemT] = field(default_factory=deque)
    running: int = 0
    rank: int = _IDLE


@dataclass(slots=True)
class _Chain(Generic[ItemT]):
    width: int
    running: int = 0
    size: int = 0
    tenants: dict[str, _Tenant[ItemT]] = field(default_factory=dict)
    lines: list[dict[str, _Tenant[ItemT]]] = field(default_factory=lambda: [{}, {}, {}])
    """The tenants that wait, by rank, and the next first."""

    def rank(self, tenant: _Tenant[ItemT] | None) -> int:
        if tenant is None or not tenant.running:
            return _IDLE
        return _BELOW_SHARE if tenant.running < self.width // (2 * len(self.tenants)) else _BUSY

    def line_up(self, queue: str, tenant: _Tenant[ItemT]) -> None:
        """It keeps its place in the line while its rank stays the same."""
        if (rank := self.rank(tenant)) != tenant.rank:
            self.lines[tenant.rank].pop(queue, None)
            tenant.rank = rank
        if tenant.waiting:
            self.lines[rank].setdefault(queue, tenant)
        elif not tenant.running:
            del self.tenants[queue]


class FairQueue(Generic[ItemT]):
    """A chain runs `widths[chain]` events at once, and its tenants take turns for these places.

    A tenant may start half of an even share beyond that, and at least one event. So it need not wait for a place
    that another's events hold, or hang in. All chains share `most` events and `most_bytes`. Each leaves some of that
    free, so one that is stuck keeps out no other chain.
    """

    def __init__(self, widths: Mapping[str, int], most: int, most_bytes: int) -> None:
        self._widths = widths
        self._free, self._free_bytes = most, most_bytes
        self._chains: dict[str, _Chain[ItemT]] = {}
        self._waiting = 0

    @property
    def weight(self) -> int:
        """The memory that it takes, counted in waiting events."""
        return self._waiting + _TENANT_WEIGHT * sum(len(chain.tenants) for chain in self._chains.values())

    def has_room(self, queue: str) -> bool:
        """Whether an event that came now would start at once."""
        tenant = (chain := self._chain(queue)).tenants.get(queue)
        return not (tenant and tenant.waiting) and self._admits(chain, chain.rank(tenant))

    def first(self, queue: str) -> ItemT:
        """The event that has waited longest in it. There must be one."""
        return self._chain(queue).tenants[queue].waiting[0]

    def add(self, item: ItemT) -> None:
        chain = self._chain(item.queue)
        if (tenant := chain.tenants.get(item.queue)) is None:
            tenant = chain.tenants[item.queue] = _Tenant[ItemT]()
        tenant.waiting.append(item)
        self._waiting += 1
        chain.line_up(item.queue, tenant)

    def take(self) -> ItemT | None:
        """An event that may start now. Give it to `done` when it has ended."""
        for name, chain in self._chains.items():
            for rank, line in enumerate(chain.lines):
                if line and self._admits(chain, rank):
                    item = line.pop(next(iter(line))).waiting.popleft()
                    self._waiting -= 1
                    self._count(item, 1)
                    self._chains[name] = self._chains.pop(name)
                    return item
        return None

    def done(self, item: ItemT) -> None:
        self._count(item, -1)

    def clear(self) -> None:
        """Drops all that wait."""
        for chain in self._chains.values():
            running = {queue: tenant.running for queue, tenant in chain.tenants.items() if tenant.running}
            chain.tenants = {queue: _Tenant(running=count) for queue, count in running.items()}
            chain.lines = [{}, {}, {}]
        self._waiting = 0

    def _chain(self, queue: str) -> _Chain[ItemT]:
        """Events may have been deferred under a config whose chain is gone by now."""
        name = chain_of(queue)
        if (chain := self._chains.get(name)) is None:
            width = self._widths.get(name) or min(self._widths.values(), default=1)
            chain = self._chains[name] = _Chain(width)
        return chain

    def _admits(self, chain: _Chain[ItemT], rank: int) -> bool:
        factor = _FOR_FIRST if rank == _IDLE else _FOR_MORE
        fits = chain.running < factor * self._free and chain.size < factor * self._free_bytes
        return fits and (rank != _BUSY or chain.running < chain.width)

    def _count(self, item: ItemT, events: int) -> None:
        chain = self._chain(item.queue)
        tenant = chain.tenants[item.queue]
        tenant.running += events
        chain.running += events
        chain.size += events * item.size
        self._free -= events
        self._free_bytes -= events * item.size
        chain.line_up(item.queue, tenant)
