"""Builds the case for each claim: the evidence that bears on it, and what can be told without NLI."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sidecar.events.reading import Evidence
from sidecar.models.network import Floats
from sidecar.models.recent import Recent, digest
from sidecar.stages.local.support.passages import Reading, read
from sidecar.stages.local.support.selection import Index
from sidecar.stages.local.support.statements import Statement
from sidecar.stages.local.support.switches import Switches
from sidecar.stages.local.support.words import NEGATIONS, terms, words
from sidecar.text.figures import figures

_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}")
_ABOUT_SOURCES = re.compile(
    r"\b(?:passages?|the (?:given |provided )?(?:context|documents?|information|text|sources?|data)|answer)\b",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"\b(?:false|untrue|not true|myths?|incorrect|misconceptions?)\b", re.IGNORECASE)
_LIST_REACH = 20
_UNDECIDED = 0.5
_readings: Recent[Reading] = Recent(2_000_000, lambda reading: reading.size + 1000)


class Case(NamedTuple):
    """One claim, with the evidence and the signals from which its support is scored."""

    statement: Statement
    source: str
    """The id of the evidence that bears on it most."""
    premise: str | None
    """None when the model has nothing to add, as when a source holds this very sentence."""
    signals: dict[str, float]
    ceiling: float = 1.0
    """The most that it can score."""


@dataclass(frozen=True, slots=True)
class _Search:
    statement: Statement
    quoted: int | None
    shortlist: list[int]
    by_meaning: bool


class Dossier:
    """One event's claims and evidence. Embed its `texts`, then ask for its `cases`."""

    def __init__(self, statements: Sequence[Statement], evidence: Sequence[Evidence]) -> None:
        self._evidence = evidence
        sources = [item.text for item in evidence]
        self.readings = _readings.fill(list(map(digest, sources)), sources, lambda new: list(map(read, new)))
        self._index = index = Index(self.readings, len(statements))
        self._switches = Switches(switch for reading in self.readings for switch in reading.switches)
        verbatim = {
            _plain(passage.text): at
            for at, passage in enumerate(index.passages)
            if not passage.structured and evidence[index.origins[at]].kind in ("source", "tool")
        }
        self._searches = []
        for statement in statements if index.passages else ():
            # A short sentence such as "It was 5." means what its neighbours make it mean.
            quoted = verbatim.get(_plain(statement.text)) if len(statement.terms) >= 4 else None
            shortlist = index.shortlist(statement.terms) if quoted is None and not statement.bare else []
            by_meaning = len(shortlist) > 1 and index.needs_meaning(statement.terms)
            self._searches.append(_Search(statement, quoted, shortlist, by_meaning))
        wanted = [search.statement.text for search in self._searches if search.by_meaning]
        shortlisted = {at for search in self._searches if search.by_meaning for at in search.shortlist}
        self.texts = list(dict.fromkeys([*wanted, *(index.passages[at].text for at in sorted(shortlisted))]))

    def cases(self, vectors: Floats) -> list[Case]:
        index, row = self._index, {text: at for at, text in enumerate(self.texts)}
        cases = []
        for search in self._searches:
            statement, chosen = search.statement, search.shortlist
            if statement.bare:
                cases.append(Case(statement, "", None, {}, _UNDECIDED))
                continue
            if search.quoted is not None:
                ceiling = self._ceiling(statement, search.quoted)
                cases.append(Case(statement, self._source(search.quoted), None, {}, ceiling))
                continue
            if search.by_meaning:
                near = vectors[[row[index.passages[at].text] for at in chosen]] @ vectors[row[statement.text]]
                cosines = dict(zip(chosen, near.tolist(), strict=True))
            else:
                cosines = index.word_cosines(statement.terms, chosen)
            chosen = index.choose(statement.terms, cosines)
            signals, ceiling = self._signals(statement, chosen[0]), self._ceiling(statement, chosen[0])
            cases.append(Case(statement, self._source(chosen[0]), index.premise(chosen), signals, ceiling))
        return cases

    def _source(self, passage: int) -> str:
        return self._evidence[self._index.origins[passage]].id

    def _ceiling(self, statement: Statement, best: int) -> float:
        """Guards the cases in which a model finds support that is not there."""
        index, passage = self._index, self._index.passages[best]
        for at in range(max(0, best - _LIST_REACH), best):
            above = index.passages[at].text
            # What stands under "These are myths:" is in the source, but the source does not say so.
            if index.origins[at] == index.origins[best] and above.endswith(":") and _DENIAL.search(above):
                return _UNDECIDED
        if passage.text.endswith("?") and self._evidence[index.origins[best]].kind == "user":
            # The claim repeats a leading question, and the rest of the evidence lacks much of it.
            asked = sum(index.postings.get(term) == [best] for term in statement.terms)
            return _UNDECIDED if 3 * asked >= len(statement.terms) else 1.0
        # Sources say the same words with different figures, and the claim has nothing to tell them apart.
        return _UNDECIDED if len(self._variants.get(_wording(statement.terms), ())) > 1 else 1.0

    @cached_property
    def _variants(self) -> dict[tuple[str, ...], set[tuple[str, ...]]]:
        variants: dict[tuple[str, ...], set[tuple[str, ...]]] = {}
        for passage in self._index.passages:
            if not passage.structured and (wording := _wording(passage.terms)):
                variants.setdefault(wording, set()).add(passage.terms)
        return variants

    def _signals(self, statement: Statement, best: int) -> dict[str, float]:
        text, anywhere = statement.text, self._index.postings
        own = {term for term in statement.terms if not term[0].isdigit()}
        opposed, unknown = self._switches.disputes(text)
        # A number in words is mostly a count of things in the evidence: "three reviews".
        stated = [item for item in figures(text) if item.kind != "quotation" and not item.text.isalpha()]
        nearest = self._index.passages[best]
        scattered = len(own.difference(nearest.terms)) / max(1, len(own))
        negated = [not NEGATIONS.isdisjoint(words(wording)) for wording in (text, nearest.text)]
        return {
            "length": math.log1p(len(statement.terms)),
            "scattered": scattered,
            "new_negation": negated == [True, False] and scattered <= 0.25,
            "new_words": math.log1p(sum(term not in anywhere for term in own)),
            "new_figure": any(
                all(item not in reading.figures for reading in self.readings) for item in stated
            ),
            "new_name": any(term not in anywhere for name in _NAME.findall(text) for term in terms(name)),
            "opposed_field": opposed > 0,
            "null_field": unknown > 0,
            "about_sources": bool(_ABOUT_SOURCES.search(text)),
            "lead_in": text.endswith(":"),
        }


def _wording(stems: tuple[str, ...]) -> tuple[str, ...]:
    """The terms with their last figure blanked. Any earlier one may name the subject: "Flight 12 costs 90"."""
    last = max((at for at, term in enumerate(stems) if term[0].isdigit()), default=None)
    return () if last is None or last < 2 else (*stems[:last], "", *stems[last + 1 :])


def _plain(sentence: str) -> str:
    return " ".join(sentence.casefold().split()).removesuffix(".")
