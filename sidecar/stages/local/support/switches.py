"""Compares a claim with the yes-or-no fields of JSON evidence.

An NLI model lets one wrong item pass in a list of right ones ("has parking, Wi-Fi and a garden"), and reads
a null as a no.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from sidecar.stages.local.support.passages import Switch
from sidecar.stages.local.support.words import NEGATIONS, stem, terms, words

_CLAUSE = re.compile(
    r"[;:]|\b(?:but|while|although|though|however|whereas|yet|despite)\b"
    r"|(?:,|\band)(?= (?:and )?(?:it|they|there|the|is|are|has|have|does|do|no|not|\w+s (?:an?|no))\b)"
    r"|, (?:and|with)\b(?= \w+ \w+ \w+)",
    re.IGNORECASE,
)


class Switches:
    """The yes-or-no fields of an event's JSON evidence, by the words in their names."""

    def __init__(self, switches: Iterable[Switch]) -> None:
        values: dict[str, set[bool | None]] = defaultdict(set)
        for switch in switches:
            values[switch.key].add(switch.value)
        shared = Counter(term for key in values for term in set(terms(key)))
        self._values: dict[str, set[bool | None]] = defaultdict(set)
        for key, states in values.items():
            # A field is known by its last word, if no other has it, or by its last two run together: "takeout".
            ending = words(key)[-2:]
            names = [term for term in terms("".join(ending[-1:])) if shared[term] == 1]
            for name in {*names, stem("".join(ending) or " ")}:
                self._values[name] |= states

    def disputes(self, claim: str) -> tuple[int, int]:
        """How many of the fields that the claim mentions say the opposite, and how many are null."""
        opposed: set[str] = set()
        unknown: set[str] = set()
        for clause in _CLAUSE.split(claim) if self._values else ():
            spoken = words(clause)
            affirmed = NEGATIONS.isdisjoint(spoken)
            for name in map(stem, [*spoken, *map("".join, pairwise(spoken))]):
                states = self._values.get(name)
                if states and affirmed not in states:
                    (unknown if states == {None} else opposed).add(name)
        return len(opposed), len(unknown)
