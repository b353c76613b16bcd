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


@dataclass(slots=True)
class _Chain(Generic[ItemT]):
    width: int
    running: int = 0
    size: int = 0
    idle: dict[str, _Tenant[ItemT]] = field(default_factory=dict)
    """Tenants that wait and have nothing running, the next first."""
    busy: dict[str, _Tenant[ItemT]] = field(default_factory=dict)
    """The other tenants that wait."""


class FairQueue(Generic[ItemT]):
    """A chain runs `widths[chain]` events at once, and its tenants take turns for these places.

    A tenant with nothing running may start one event beyond that, so events that hang keep out no other tenant's.
    All chains share `most` events and `most_bytes`. Each leaves some of that free, so one that is stuck keeps out
    no other chain.
    """

    def __init__(self, widths: Mapping[str, int], most: int, most_bytes: int) -> None:
        self._widths = widths
        self._free, self._free_bytes = most, most_bytes
        self._chains: dict[str, _Chain[ItemT]] = {}
        self._tenants: dict[str, _Tenant[ItemT]] = {}
        self.waiting = 0

    @property
    def weight(self) -> int:
        """The memory that it takes, counted in waiting events."""
        return self.waiting + _TENANT_WEIGHT * len(self._tenants)

    def has_room(self, queue: str) -> bool:
        """Whether an event that came now would start at once."""
        tenant = self._tenants.get(queue)
        if tenant is None:
            return self._admits(self._chain(queue), first=True)
        return not tenant.waiting and self._admits(self._chain(queue), first=False)

    def first(self, queue: str) -> ItemT:
        """The event that has waited longest in it. There must be one."""
        return self._tenants[queue].waiting[0]

    def add(self, item: ItemT) -> None:
        if (tenant := self._tenants.get(item.queue)) is None:
            tenant = self._tenants[item.queue] = _Tenant[ItemT]()
        if not tenant.waiting:
            chain = self._chain(item.queue)
            (chain.busy if tenant.running else chain.idle)[item.queue] = tenant
        tenant.waiting.append(item)
        self.waiting += 1

    def take(self) -> ItemT | None:
        """An event that may start now. Give it to `done` when it has ended."""
        for name, chain in self._chains.items():
            line = chain.idle or chain.busy
            if line and self._admits(chain, first=bool(chain.idle)):
                tenant = line.pop(queue := next(iter(line)))
                item = tenant.waiting.popleft()
                self.waiting -= 1
                self._count(chain, tenant, 1, item.size)
                if tenant.waiting:
                    chain.busy[queue] = tenant
                self._chains[name] = self._chains.pop(name)
                return item
        return None

    def done(self, item: ItemT) -> None:
        chain, tenant = self._chain(item.queue), self._tenants[item.queue]
        self._count(chain, tenant, -1, -item.size)
        if not tenant.running:
            if chain.busy.pop(item.queue, None):
                chain.idle[item.queue] = tenant
            else:
                del self._tenants[item.queue]

    def clear(self) -> None:
        """Drops all that wait."""
        self._tenants = {
            queue: _Tenant(running=tenant.running)
            for queue, tenant in self._tenants.items()
            if tenant.running
        }
        for chain in self._chains.values():
            chain.idle, chain.busy = {}, {}
        self.waiting = 0

    def _chain(self, queue: str) -> _Chain[ItemT]:
        """Events may have been deferred under a config whose chain is gone by now."""
        name = chain_of(queue)
        if (chain := self._chains.get(name)) is None:
            chain = self._chains[name] = _Chain(
                self._widths.get(name) or min(self._widths.values(), default=1)
            )
        return chain

    def _admits(self, chain: _Chain[ItemT], first: bool) -> bool:
        factor = _FOR_FIRST if first else _FOR_MORE
        fits = chain.running < factor * self._free and chain.size < factor * self._free_bytes
        return fits and (first or chain.running < chain.width)

    def _count(self, chain: _Chain[ItemT], tenant: _Tenant[ItemT], events: int, size: int) -> None:
        tenant.running += events
        chain.running += events
        chain.size += size
        self._free -= events
        self._free_bytes -= size
