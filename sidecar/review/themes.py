"""Sorts a judge's free reasons into themes, for people to read. Nothing is decided by them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh32_intdigest

from sidecar.events.wire import Wire
from sidecar.review.failure_tables import BY_REASON
from sidecar.review.order import Selection
from sidecar.review.report import SHOWN_EXAMPLES, Example, Period
from sidecar.review.view import View

MAX_REASONS = 200
MAX_THEMES = 8
_ALIKE = 0.35
"""The least mean cosine between the reasons of two clusters that become one."""


class Drawn(NamedTuple):
    """An example, and how many failures it stands for."""

    example: Example
    weight: float

    @property
    def words(self) -> str:
        """The judge's own. A stage puts its score and a colon first, which would make all its reasons alike."""
        return self.example.reason.split(": ", 1)[-1]


class Theme(Wire):
    """Reasons that say much the same."""

    share: float
    """An estimate of its share of the failures whose reasons are still kept."""
    examples: list[Example]
    """The most typical first."""


class Themes(Wire):
    """The themes of one agent's failures at one stage, the largest first."""

    reasons: int
    """How many were drawn at random and read."""
    themes: list[Theme]
    other_share: float


def draw(view: View, selection: Selection, period: Period, agent: str, stage: str) -> list[Drawn]:
    """Priority sampling, so that a busy day or tenant counts for more than a quiet one with as many examples."""
    tenants, values = selection.of_tenants()
    query = f"""
        SELECT name, of, (SELECT total FROM failures WHERE name = examples.of), time >= ? FROM examples
        WHERE agent = ? AND kind = ? AND {tenants}
    """
    rows = view.db.execute(query, (period.since, agent, BY_REASON + stage, *values)).fetchall()
    kept = Counter(of for _, of, _, _ in rows)
    weights = {name: max(1, (total or 0) / kept[of]) for name, of, total, wanted in rows if wanted}
    priority = {name: weights[name] * 2**32 / (xxh32_intdigest(name.encode()) + 1) for name in weights}
    ranked = sorted(priority, key=priority.__getitem__, reverse=True)
    least = priority[ranked[MAX_REASONS]] if len(ranked) > MAX_REASONS else 0
    return [Drawn(Example.stored(view, name), max(weights[name], least)) for name in ranked[:MAX_REASONS]]


def themes(drawn: Sequence[Drawn], vectors: NDArray[np.float32]) -> Themes:
    """`vectors` has a row of length 1 for each reason."""
    weights, found = np.array([each.weight for each in drawn]), []
    for members in clusters(vectors):
        typical = np.argsort(-vectors[members] @ vectors[members].sum(axis=0), kind="stable")
        different: dict[str, Example] = {}
        for each in (drawn[members[place]] for place in typical):
            different.setdefault(each.words, each.example)
        examples = list(different.values())[:SHOWN_EXAMPLES]
        found.append(Theme(share=weights[members].sum() / weights.sum(), examples=examples))
    found.sort(key=lambda theme: -theme.share)
    rest = sum(theme.share for theme in found[MAX_THEMES:])
    return Themes(reasons=len(drawn), themes=found[:MAX_THEMES], other_share=rest)


def clusters(vectors: NDArray[np.float32], alike: float = _ALIKE) -> list[list[int]]:
    """Average linkage: joins the two most alike clusters, until no two are alike enough."""
    members = [[row] for row in range(len(vectors))]
    similar = (vectors @ vectors.T).astype(float)
    np.fill_diagonal(similar, -np.inf)
    while similar.size and similar.max() >= alike:
        one, other = divmod(int(similar.argmax()), len(members))
        sizes = len(members[one]), len(members[other])
        similar[one] = similar[:, one] = np.average(similar[[one, other]], axis=0, weights=sizes)
        similar[other] = similar[:, other] = -np.inf
        members[one], members[other] = members[one] + members[other], []
    return [each for each in members if each]
