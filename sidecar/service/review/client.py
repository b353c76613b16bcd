"""The queues as a console or a command sees them: it follows the state, and sends claims and reviews."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Collection
from typing import TypeVar

from pydantic import ValidationError

from sidecar.config import Config
from sidecar.errors import InputError, SidecarError
from sidecar.events import Review
from sidecar.events.requests import Erasure, Label, Request, Undo
from sidecar.kafka import topics
from sidecar.kafka.cluster import BrokerError, Cluster
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Outgoing, Record
from sidecar.review import order
from sidecar.review.batches import Batch, stored_batch
from sidecar.review.claims import Claim, Claims, SignOut
from sidecar.review.erasures import Forgotten, stored_erasure
from sidecar.review.labels import label_id, label_mark
from sidecar.review.superseding import digest
from sidecar.review.view import View
from sidecar.service.review.reading import apply_state
from sidecar.telemetry.logs import log

FoundT = TypeVar("FoundT")

_PATIENCE = 10
_SLICE = 200


_SIGN_OUT = b"/sign-out"
"""The key of such a record among the claims. No verdict has this id."""


class Unconfirmed(SidecarError):
    """Kafka did not answer in time. What was sent may be on its topic all the same."""


class ReviewClient:
    """Keeps a copy of the review state, and claims and decides items by publishing to the `review` role's topics."""

    def __init__(self, cluster: Cluster, config: Config) -> None:
        self.cluster = cluster
        self.settings = config.review
        self.config = config
        self.view = View()
        self.claims = Claims()
        self.signed_out: dict[str, float] = {}
        """The sessions that have ended early, with when they would have."""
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

    async def claim(self, verdict_id: str, reviewer: str, tab: str | None = None) -> Claim | None:
        """Asks for the item, or for more time with it. Returns whoever holds it then."""
        await self._send_claim(verdict_id, reviewer, self.settings.claim, tab)
        return self.claims.holder(verdict_id, time.time())

    async def release(self, verdict_id: str, reviewer: str, tab: str | None = None) -> None:
        await self._send_claim(verdict_id, reviewer, 0, tab)

    async def sign_out(self, ending: SignOut) -> None:
        self._end_session(ending)
        await self.cluster.publish(
            Outgoing(self.cluster.name(topics.REVIEW_CLAIMS), _SIGN_OUT, ending.to_bytes())
        )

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

    async def decide(self, review: Review) -> bool:
        """True once the role has recorded it, as standing or as late; False if the role is slow to."""
        await self._send(review.verdict_id, review)
        return await self._recorded(review.verdict_id, digest(review))

    async def label(self, label: Label) -> bool:
        name = label_id(label.subject.verdict.id)
        await self._send(name, label)
        return await self._recorded(name, label_mark(label))

    async def undo(self, undo: Undo) -> Batch | None:
        """The batch once it is undone. None if the role is slow to."""

        def undone() -> Batch | None:
            batch = stored_batch(self.view, undo.id)
            return batch if batch and batch.undone_by and batch.done else None

        await self._send(undo.id, undo)
        return await self._until(undone)

    async def forget(self, erasure: Erasure) -> Forgotten | None:
        """What was erased. None if the role is slow to."""

        def erased() -> Forgotten | None:
            found = stored_erasure(self.view, erasure)
            return found if found and found.erasure.id == erasure.id and found.done else None

        await self._send(erasure.id, erasure)
        return await self._until(erased)

    async def _recorded(self, item_id: str, mark: str) -> bool:
        def recorded() -> bool:
            item = self.view.item(item_id)
            return item is not None and any(made.digest == mark for made in item.decisions)

        return await self._until(recorded)

    def _end_session(self, ending: SignOut) -> None:
        now = time.time()
        self.signed_out = {session: until for session, until in self.signed_out.items() if until > now}
        self.signed_out[ending.session] = ending.until

    def _is_pending(self, item_id: str) -> bool:
        return bool(self.view.one("SELECT settled IS NULL FROM items WHERE id = ?", item_id))

    async def _send(self, key: str, message: Review | Request) -> None:
        record = Outgoing(self.cluster.name(topics.REVIEWS), key.encode(), message.to_bytes())
        if record.size() > self.cluster.limit(record.topic):
            raise InputError(f"It is too large for {record.topic}.")
        try:
            await self.cluster.publish(record)
        except BrokerError as error:
            log.warning("a review may not have reached its topic", error=str(error))
            raise Unconfirmed(
                "Kafka has not confirmed it, so it may or may not take effect. It is safe to send it again."
            ) from None

    async def _send_claim(self, verdict_id: str, reviewer: str, seconds: float, tab: str | None) -> None:
        """Returns once the view has read the claim back, and so every claim that came before it."""
        now = time.time()
        value = Claim(
            verdict_id=verdict_id, reviewer=reviewer, time=now, until=now + seconds, tab=tab
        ).to_bytes()
        self._awaited_claims.add(value)
        try:
            await self.cluster.publish(
                Outgoing(self.cluster.name(topics.REVIEW_CLAIMS), verdict_id.encode(), value)
            )
            if not await self._until(lambda: value not in self._awaited_claims):
                raise BrokerError("Kafka took the claim, but has not given it back.")
        finally:
            self._awaited_claims.discard(value)

    async def _until(self, condition: Callable[[], FoundT]) -> FoundT:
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
                    if record.key == _SIGN_OUT:
                        self._end_session(SignOut.model_validate_json(record.value))
                    else:
                        self.claims.apply(Claim.model_validate_json(record.value))
            if count % _SLICE == 0:
                await asyncio.sleep(0)
        if records:
            self.view.checkpoint()
            self._changed.set()
