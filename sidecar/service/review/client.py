"""The queues as a console or a command sees them: it follows the state, and sends claims and reviews."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Collection
from typing import Literal, NamedTuple

from pydantic import ValidationError

from sidecar.config import Config
from sidecar.events import Review
from sidecar.kafka import topics
from sidecar.kafka.cluster import BrokerError, Cluster
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Outgoing, Record
from sidecar.review import order
from sidecar.review.claims import Claim, Claims
from sidecar.review.item import Item
from sidecar.review.superseding import digest
from sidecar.review.view import View
from sidecar.service.review.reading import apply_state

MAX_BULK = 10_000
_PATIENCE = 10
_SLICE = 200


class Decided(NamedTuple):
    """What became of a reviewer's decision."""

    result: Literal["stands", "too_late", "sent"]
    """`sent` is on the reviews topic, but the `review` role has not answered yet."""
    others: int = 0
    """The similar items that were decided with it."""


class ReviewClient:
    """Keeps a copy of the review state, and claims and decides items by publishing to the `review` role's topics."""

    def __init__(self, cluster: Cluster, config: Config) -> None:
        self.cluster = cluster
        self.settings = config.review
        self.config = config
        self.view = View()
        self.claims = Claims()
        self.ready = asyncio.Event()
        """Set once the view holds all that was committed when reading began."""
        self._changed = asyncio.Event()
        self._awaited_claims: set[bytes] = set()

    async def follow(self) -> None:
        """Keeps the view current, until cancelled."""
        names = [self.cluster.name(topics.REVIEW_STATE), self.cluster.name(topics.REVIEW_CLAIMS)]
        try:
            async with Reader(self.cluster, names) as reader:
                async for records in reader.until():
                    await self._apply(records)
                self.ready.set()
                while True:
                    await self._apply(await reader.poll())
        finally:
            self.ready.clear()
            self.view.close()
            self.view, self.claims = View(), Claims()

    async def claim(self, verdict_id: str, reviewer: str) -> Claim | None:
        """Asks for the item, or for more time with it. Returns whoever holds it then."""
        await self._send_claim(verdict_id, reviewer, self.settings.claim)
        return self.claims.holder(verdict_id, time.time())

    async def release(self, verdict_id: str, reviewer: str) -> None:
        await self._send_claim(verdict_id, reviewer, 0)

    async def claim_next(
        self, reviewer: str, selection: order.Selection, skip: Collection[str]
    ) -> str | None:
        taken = set(skip)
        while item_id := order.next_item(
            self.view, self.settings, selection, taken | self.claims.of_others(reviewer, time.time())
        ):
            holder = await self.claim(item_id, reviewer)
            if holder is not None and holder.reviewer == reviewer and self._is_pending(item_id):
                return item_id
            taken.add(item_id)
        return None

    async def decide(self, item: Item, review: Review, scope: order.Scope, before: float) -> Decided:
        """Similar items follow only if this decision stands. Those that others hold are left to them."""
        mark, began = digest(review), time.time()

        def answered() -> bool:
            return any(made.digest == mark for made in (self.view.item(item.id) or item).decisions)

        await self._send([review])
        if not await self._until(answered):
            return Decided("sent")
        standing = (self.view.item(item.id) or item).standing
        if standing is None or standing.digest != mark:
            return Decided("too_late")
        held = self.claims.of_others(review.reviewer, began)
        others = [other for other in order.alike(self.view, item, scope, before) if other not in held][
            :MAX_BULK
        ]
        for start in range(0, len(others), _SLICE):
            await self._send(
                [
                    review.model_copy(
                        update={"verdict_id": other, "bulk": True, "override": False, "id": None}
                    )
                    for other in others[start : start + _SLICE]
                ]
            )
        unsettled = list(others)

        def all_settled() -> bool:
            while unsettled and not self._is_pending(unsettled[-1]):
                unsettled.pop()
            return not unsettled

        await self._until(all_settled)
        return Decided("stands", len(others))

    def _is_pending(self, item_id: str) -> bool:
        return bool(self.view.one("SELECT settled IS NULL FROM items WHERE id = ?", item_id))

    async def _send(self, reviews: list[Review]) -> None:
        topic = self.cluster.name(topics.REVIEWS)
        await self.cluster.publish(
            *(Outgoing(topic, each.verdict_id.encode(), each.to_bytes()) for each in reviews)
        )

    async def _send_claim(self, verdict_id: str, reviewer: str, seconds: float) -> None:
        """Returns once the view has read the claim back, and so every claim that came before it."""
        now = time.time()
        value = Claim(verdict_id=verdict_id, reviewer=reviewer, time=now, until=now + seconds).to_bytes()
        self._awaited_claims.add(value)
        try:
            await self.cluster.publish(
                Outgoing(self.cluster.name(topics.REVIEW_CLAIMS), verdict_id.encode(), value)
            )
            if not await self._until(lambda: value not in self._awaited_claims):
                raise BrokerError("Kafka took the claim, but has not given it back.")
        finally:
            self._awaited_claims.discard(value)

    async def _until(self, condition: Callable[[], bool]) -> bool:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE):
                while not condition():
                    self._changed.clear()
                    await self._changed.wait()
        return condition()

    async def _apply(self, records: list[Record]) -> None:
        claims = self.cluster.name(topics.REVIEW_CLAIMS)
        for count, record in enumerate(records, 1):
            if record.topic != claims:
                apply_state(self.view, record)
            elif record.value is not None:
                self._awaited_claims.discard(record.value)
                with contextlib.suppress(ValidationError):
                    self.claims.apply(Claim.model_validate_json(record.value))
            if count % _SLICE == 0:
                await asyncio.sleep(0)
        if records:
            self.view.checkpoint()
            self._changed.set()
