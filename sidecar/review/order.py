"""The order of work: queues by priority, their tenants in turn, and each tenant's groups in turn."""

from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from pydantic_core import to_json

from sidecar.review.item import Item
from sidecar.review.settings import ReviewSettings
from sidecar.review.view import TenantLoad, TenantQueue, View

Scope = Literal["item", "identical", "group"]


class Group(NamedTuple):
    """Pending items that are alike, and so can be decided together."""

    id: str
    pending: int


@dataclass(frozen=True)
class Selection:
    """The part of the queues that someone may see, and wants to."""

    tenants: Collection[str] | None = None
    queue: str | None = None

    def covers(self, tenant: str | None) -> bool:
        return self.tenants is None or (tenant or "") in self.tenants

    def of_tenants(self) -> tuple[str, tuple[str, ...]]:
        """A condition on the view's items, and its values."""
        if self.tenants is None:
            return "1", ()
        return "tenant IN (SELECT value FROM json_each(?))", (to_json(list(self.tenants)).decode(),)

    def settled(self) -> tuple[str, tuple[str | None, ...]]:
        """The condition for its settled items, and its values."""
        tenants, values = self.of_tenants()
        return f"settled IS NOT NULL AND queue = coalesce(?, queue) AND {tenants}", (self.queue, *values)

    def tenant_queues(self, view: View) -> dict[TenantQueue, TenantLoad]:
        if self.tenants is None and self.queue is None:
            return view.tenant_queues
        return {
            tenant_queue: load
            for tenant_queue, load in view.tenant_queues.items()
            if self.queue in (None, tenant_queue.queue)
            and (self.tenants is None or tenant_queue.tenant in self.tenants)
        }


def groups(view: View, settings: ReviewSettings, selection: Selection) -> Iterator[Group]:
    """Reads lazily, so the first page costs the same however long the queue is."""
    tenant_queues = selection.tenant_queues(view)
    priority = {
        queue: settings.queue(queue).priority
        for queue in {tenant_queue.queue for tenant_queue in tenant_queues}
    }
    # Two stable sorts make no tuples, which matters with a tenant for every item.
    ordered = sorted(tenant_queues, key=lambda tenant_queue: tenant_queues[tenant_queue].turn)
    ordered.sort(key=lambda tenant_queue: -priority[tenant_queue.queue])
    query = "SELECT grp, pending FROM groups WHERE queue = ? AND tenant = ? ORDER BY turn"
    for _, level in groupby(ordered, key=lambda tenant_queue: priority[tenant_queue.queue]):
        waiting: deque[Iterator[tuple[str, int]]] = deque()
        for tenant_queue in level:
            rows = view.db.execute(query, tenant_queue)
            yield Group(*next(rows))
            if tenant_queues[tenant_queue].groups > 1:
                waiting.append(rows)
        while waiting:
            if (row := next(waiting[0], None)) is None:
                waiting.popleft()
            else:
                waiting.rotate(-1)
                yield Group(*row)


def members(view: View, group: str) -> Iterator[str]:
    """The ids of a group's pending items, oldest first."""
    rows = view.db.execute(
        "SELECT id FROM items WHERE grp = ? AND settled IS NULL ORDER BY arrived", (group,)
    )
    return (item_id for (item_id,) in rows)


def next_item(view: View, settings: ReviewSettings, selection: Selection, taken: set[str]) -> str | None:
    """Prefers a group with no item in `taken`, since the one who has that item may settle all of it."""
    busy = {view.one("SELECT grp FROM items WHERE id = ? AND settled IS NULL", item_id) for item_id in taken}
    shared: str | None = None
    for group in groups(view, settings, selection):
        free = next((item_id for item_id in members(view, group.id) if item_id not in taken), None)
        if group.id not in busy:
            priority_matters = shared is not None and _outranks(view, settings, shared, free)
            return shared if priority_matters else free
        shared = shared or free
    return shared


def alike(view: View, item: Item, scope: Scope, before: float) -> list[str]:
    """The other pending items that a decision of this scope settles, of those that came by `before`."""
    if scope == "item" or item.sample_probability is not None:
        return []
    query, values = _alike(item, scope, before)
    return [item_id for (item_id,) in view.db.execute(f"SELECT id {query} ORDER BY arrived", values)]


def count_alike(view: View, item: Item, scope: Scope, before: float, held: Collection[str] = ()) -> int:
    if item.sample_probability is not None:
        return 0
    query, values = _alike(item, scope, before)
    query = f"SELECT count(*) {query} AND id NOT IN (SELECT value FROM json_each(?))"
    return int(view.one(query, *values, to_json(list(held)).decode()))


def latest_arrival(view: View, item: Item) -> float:
    """In the item's group. It is on the role's clock, so it tells exactly which items this view has."""
    return view.one("SELECT max(arrived) FROM items WHERE grp = ? AND settled IS NULL", item.group) or 0.0


def _alike(item: Item, scope: Scope, before: float) -> tuple[str, tuple[object, ...]]:
    query = "FROM items WHERE grp = ? AND settled IS NULL AND arrived <= ? AND id != ?"
    values = (item.group, before, item.id)
    return (f"{query} AND twins = ?", (*values, item.twins)) if scope == "identical" else (query, values)


def _outranks(view: View, settings: ReviewSettings, first: str, second: str | None) -> bool:
    queues = (view.one("SELECT queue FROM items WHERE id = ?", item_id) for item_id in (first, second))
    higher, lower = (settings.queue(queue).priority for queue in queues)
    return higher > lower
