"""Who is working on what.

Claims are records of one partition. Every console applies them in that order by the same rule, which
uses only the records' own times, so all agree on the holder without asking anyone.
"""

from sidecar.events.wire import Name, Published
from sidecar.review.settings import LONGEST_CLAIM


class Claim(Published):
    """Times are seconds since the epoch. A claim that ends when it starts is a release."""

    verdict_id: Name
    reviewer: Name
    time: float
    until: float


class Claims:
    """The claim that stands on each item, from claims applied in their topic's order."""

    def __init__(self) -> None:
        self._held: dict[str, Claim] = {}

    def apply(self, claim: Claim) -> None:
        holder = self.holder(claim.verdict_id, claim.time)
        if holder is not None and holder.reviewer != claim.reviewer:
            return
        self._held.pop(claim.verdict_id, None)
        if 0 < claim.until - claim.time <= LONGEST_CLAIM + 1:
            self._held[claim.verdict_id] = claim
        while self._held and (oldest := next(iter(self._held.values()))).until <= claim.time:
            del self._held[oldest.verdict_id]

    def holder(self, verdict_id: str, now: float) -> Claim | None:
        claim = self._held.get(verdict_id)
        return claim if claim is not None and claim.until > now else None

    def of_others(self, reviewer: str, now: float) -> set[str]:
        """The items that someone else holds."""
        return {key for key, claim in self._held.items() if claim.until > now and claim.reviewer != reviewer}
