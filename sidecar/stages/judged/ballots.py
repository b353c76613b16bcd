"""What a set of votes comes to, for `panel` and `jury`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sidecar.stages.judged.voting import Seat, majority, weighted_mean


class Ballot(NamedTuple):
    """One judge's vote."""

    approves: bool | None
    """None is a vote that the matter cannot be decided. It counts against both sides."""
    confidence: float
    reason: str

    @property
    def belief(self) -> float:
        """From 0, sure that the output is wrong, to 1, sure that it is right."""
        if self.approves is None:
            return 0.5
        return 0.5 + self.confidence / (2 if self.approves else -2)

    @property
    def favour(self) -> tuple[int, float]:
        """Orders ballots from the least favourable."""
        return (False, None, True).index(self.approves), self.belief


class Count(NamedTuple):
    """What the ballots come to."""

    approves: bool | None
    """None when neither side has more than half."""
    confidence: float
    """The mean of those in the majority, or 0 without one."""
    convergence: float
    """The share of the largest group."""
    score: float
    reason: str
    """That of the most confident in the majority."""
    dissent: list[Seat]
    """Those outside the majority. Without one, everybody."""

    def details(self, ballots: Mapping[Seat, Ballot], words: Mapping[bool | None, str]) -> dict[str, Any]:
        votes = {
            seat: {"judge": seat.label, "vote": words[approves], "confidence": confidence, "reason": reason}
            for seat, (approves, confidence, reason) in ballots.items()
        }
        return {
            "confidence": self.confidence,
            "convergence": self.convergence,
            "votes": list(votes.values()),
            "dissent": [votes[seat] for seat in self.dissent],
        }


def count(ballots: Mapping[Seat, Ballot]) -> Count:
    # Each choice is wrapped, since None is one of them.
    winner = majority(((ballot.approves,), seat.weight) for seat, ballot in ballots.items())
    agreeing = {seat: ballot for seat, ballot in ballots.items() if (ballot.approves,) == winner}
    shares = [
        weighted_mean((ballot.approves is choice, seat.weight) for seat, ballot in ballots.items())
        for choice in (True, False, None)
    ]
    confidences = [(ballot.confidence, seat.weight) for seat, ballot in agreeing.items()]
    return Count(
        approves=winner[0] if winner else None,
        confidence=weighted_mean(confidences) if agreeing else 0.0,
        convergence=max(shares),
        score=weighted_mean((ballot.belief, seat.weight) for seat, ballot in ballots.items()),
        reason=max(((ballot.confidence, ballot.reason) for ballot in agreeing.values()), default=(0, ""))[1],
        dissent=[seat for seat in ballots if seat not in agreeing],
    )
