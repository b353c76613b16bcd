"""Picks, from all of an event's evidence, the few passages that bear on a claim."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from sidecar.stages.local.support.passages import Passage, Reading


class _Breadth(NamedTuple):
    whole: int
    """Evidence of at most this many characters is given to the model whole."""
    enough: int
    least_gain: float
    """Past `enough` characters, a passage must add more than this share of the claim's terms, by weight."""


# Wider evidence costs a quarter more time. It is worth that where each claim is much of the output.
_WIDE, _NARROW = _Breadth(800, 400, 0), _Breadth(400, 250, 0.08)
_FEW_CLAIMS = 3
_MOST = 750
_EMBED_ALL = 120
_SHORTLIST = 24
_POSTINGS = 2000
_REFERS_BACK = re.compile(r"(?:He|She|It|They|This|These|That|His|Her|Its|Their)\b")


class Index:
    """Every passage of every source, by the terms in it."""

    def __init__(self, readings: Sequence[Reading], claims: int) -> None:
        self._breadth = _WIDE if claims <= _FEW_CLAIMS else _NARROW
        self.passages: list[Passage] = []
        self.origins: list[int] = []
        """For each passage, the position of its source."""
        self.postings: dict[str, list[int]] = defaultdict(list)
        for origin, reading in enumerate(readings):
            for passage in reading.passages:
                for term in set(passage.terms):
                    self.postings[term].append(len(self.passages))
                self.passages.append(passage)
                self.origins.append(origin)
        self._whole = sum(len(passage.text) for passage in self.passages) <= self._breadth.whole

    def weight(self, term: str) -> float:
        """Rare terms say more about which passage is meant."""
        return math.log(1 + len(self.passages) / (1 + len(self.postings.get(term, ()))))

    def shortlist(self, terms: Sequence[str]) -> list[int]:
        """The passages worth embedding for a claim: all of short evidence, or the best by shared terms."""
        if len(self.passages) <= _EMBED_ALL:
            return list(range(len(self.passages)))
        scores: dict[int, float] = dict.fromkeys(range(_SHORTLIST), 0.0)
        # Rarest first. A very common term finds no more candidates, but still counts for those found.
        for term in sorted(set(terms), key=lambda term: (-self.weight(term), term)):
            weight, places = self.weight(term), self.postings.get(term, [])
            if len(places) > _POSTINGS and len(scores) > _SHORTLIST:
                places = [at for at in islice(scores, _POSTINGS) if term in self.passages[at].terms]
            for at in places[:_POSTINGS]:
                scores[at] = scores.get(at, 0.0) + weight
        return heapq.nlargest(_SHORTLIST, scores, key=scores.__getitem__)

    def needs_meaning(self, terms: Sequence[str]) -> bool:
        """Whether the claim shares too few words with the evidence to find its passages by them."""
        return not self._whole and 3 * sum(term in self.postings for term in terms) <= len(terms)

    def word_cosines(self, terms: Sequence[str], shortlist: Sequence[int]) -> dict[int, float]:
        """How near each passage is to the claim by shared terms, which costs far less than embedding it."""
        own = set(terms)
        return {
            at: len(own & theirs) / math.sqrt(len(own) * len(theirs) or 1)
            for at in shortlist
            for theirs in [set(self.passages[at].terms)]
        }

    def choose(self, terms: Sequence[str], cosines: Mapping[int, float]) -> list[int]:
        """Passages that together cover the claim's terms and are near it in meaning, the best first."""
        weights = {term: self.weight(term) for term in terms if term in self.postings}
        total = sum(weights.values()) or 1.0
        left = {at: weights.keys() & self.passages[at].terms for at in cosines}
        chosen: list[int] = []
        length = 0
        while left:
            gains = {at: math.fsum(weights[term] for term in shared) / total for at, shared in left.items()}
            best = max(left, key=lambda at: gains[at] + 0.5 * cosines[at])
            covered = left.pop(best)
            size = len(self.passages[best].text)
            needless = length >= self._breadth.enough and gains[best] <= self._breadth.least_gain
            if chosen and not self._whole and (needless or length + size > _MOST):
                continue
            chosen.append(best)
            length += size
            left = {at: shared - covered for at, shared in left.items()}
        first = chosen[0]
        follows = first > 0 and self.origins[first - 1] == self.origins[first] and first - 1 not in chosen
        if follows and _REFERS_BACK.match(self.passages[first].text):
            chosen.append(first - 1)
        return chosen

    def premise(self, chosen: Sequence[int]) -> str:
        texts = (self.passages[at].text for at in sorted(chosen))
        return " ".join(f"{text}." if text[-1].isalnum() else text for text in texts)
