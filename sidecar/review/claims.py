"""Who is working on what, and who has signed out.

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
    tab: Name | None = None
    """Tells one reviewer's pages and terminals apart. A release without it is for all of them."""


class SignOut(Published):
    """A session that has ended early. The topic keeps this for longer than any session lasts."""

    session: Name
    """A hash of its cookie."""
    until: float


class Claims:
    """The claim that stands on each item, from claims applied in their topic's order."""

    def __init__(self) -> None:
        self._held: dict[str, dict[str | None, Claim]] = {}

    def apply(self, claim: Claim) -> None:
        holder = self.holder(claim.verdict_id, claim.time)
        if holder is not None and holder.reviewer != claim.reviewer:
            return
        claiming = 0 < claim.until - claim.time <= LONGEST_CLAIM + 1
        # A claim without a tab lasts only until a page takes it over.
        tabs: dict[str | None, Claim] = {
            tab: held
            for tab, held in self._held.pop(claim.verdict_id, {}).items()
            if tab not in (None, claim.tab) and held.until > claim.time and (claiming or claim.tab)
        }
        if claiming:
            tabs[claim.tab] = claim
        if tabs:
            self._held[claim.verdict_id] = tabs
        while self._held and self.holder(oldest := next(iter(self._held)), claim.time) is None:
            del self._held[oldest]

    def holder(self, verdict_id: str, now: float) -> Claim | None:
        claims = (claim for claim in self._held.get(verdict_id, {}).values() if claim.until > now)
        return max(claims, key=lambda claim: claim.until, default=None)

    def of_others(self, reviewer: str, now: float) -> set[str]:
        """The items that someone else holds."""
        return {key for key in self._held if (claim := self.holder(key, now)) and claim.reviewer != reviewer}
