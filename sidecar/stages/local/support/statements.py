"""The claims of an output, worded as the model should see them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sidecar.events import AgentOutput, Finding
from sidecar.events.reading import pointer
from sidecar.masking import scrub
from sidecar.stages.assertions import about_itself, assertions
from sidecar.stages.local.support.passages import key_words, spoken
from sidecar.stages.local.support.words import terms, words
from sidecar.text.questions import as_statement
from sidecar.text.refusal import is_refusal
from sidecar.text.sentences import claims

_SOURCE = (
    r"(?:(?:the|this|these) )?(?:(?:given|provided|above|available) )?(?:structured )?"
    r"(?:passages?|articles?|documents?|sources?|text|context|data|information)"
    r"(?: \d{1,2}(?:(?:,|,? and| &) (?:passage )?\d{1,2}){0,5})?(?: (?:provided|given))?(?: in the passages?)?"
)
# Words about the sources are not in the sources: left in, they make a supported claim look unsupported.
_ATTRIBUTION = re.compile(
    rf"""\[\^?\d{{1,3}}(?:[,–-]\ ?\d{{1,3}}){{0,9}}\]
      | \((?:see\ |from\ )?(?:passage|source|document)s?:?\ \d[\d,&\ ]{{0,12}}
          (?:(?:and\ |passage\ )+\d[\d,\ ]{{0,6}}){{0,4}}\)
      | \b(?:according\ to|based\ on|as\ (?:stated|mentioned|described|noted)\ in)\ (?-x:{_SOURCE})(?:,|(?=[.:]?$))
      | ^(?-x:{_SOURCE})\ (?:also\ )?(?:states?|says?|mentions?|notes?|explains?|suggests?|reports?)\ that
      | ^(?:step|passage)\ \d{{1,2}}[:.]
      | ^(?:however|additionally|therefore|overall|furthermore|moreover|finally|in\ (?:summary|conclusion|addition)),
      | \*\*""",
    re.IGNORECASE | re.VERBOSE,
)


# "I don't know" asserts nothing about the world.
_ABSTENTION = re.compile(
    r"(?:(?:unfortunately|sorry|i'm sorry|i am sorry), (?:but )?)?"
    r"(?:(?:i am |i'm )?unable to (?:answer|provide an answer)|i (?:cannot|can't) answer|i (?:do not|don't) know"
    r"|i (?:do not|don't) have (?:any |enough |that |the )?(?:specific )?(?:information|answer)"
    r"|i (?:could not|couldn't|cannot|can't|did not|didn't) find (?:anything|any information|an answer)"
    r"(?: (?:about|on) (?:that|this|it))?)"
    rf"(?: (?:to )?(?:the|this|that|your)(?: question)?)?(?: based on {_SOURCE})?\W*",
    re.IGNORECASE,
)
_SHORT_VALUE = 60


@dataclass(frozen=True, slots=True)
class Statement:
    """One claim, with its place in the output and the terms by which its evidence is found."""

    place: Finding
    text: str
    terms: tuple[str, ...]

    @property
    def bare(self) -> bool:
        """A yes or no takes its meaning from the question, so evidence cannot bear it out."""
        return words(self.text) in (["yes"], ["no"])


def statements(event: AgentOutput) -> Iterator[Statement]:
    """A short field of a JSON output is read with its key, since "42" alone claims nothing."""
    fields = dict(_short_fields(event.output, "/output", ""))
    for path, wording in fields.items():
        yield Statement(Finding(kind="unsupported", path=path), wording, tuple(terms(wording)))
    for claim in assertions(event):
        wording = " ".join(_ATTRIBUTION.sub("", as_statement(claim.text)).split()).replace(" .", ".")
        if words(wording) and claim.path not in fields and not is_abstention(wording):
            wording = wording[0].upper() + wording[1:]
            yield Statement(claim.finding("unsupported"), wording, tuple(terms(wording)))


def is_abstention(text: str) -> bool:
    return bool(_ABSTENTION.fullmatch(text.replace("’", "'")))


def _short_fields(value: Any, path: str, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _short_fields(item, pointer(path, name), key_words(scrub(str(name)))[:_SHORT_VALUE])
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from _short_fields(item, pointer(path, index), key)
    elif isinstance(value, str):
        if (
            key
            and len(value) <= _SHORT_VALUE
            and len(value.split()) <= 4
            and claims(value)
            and not is_refusal(value)
        ):
            yield path, f"{key}: {value.strip().removesuffix('.')}."
    elif value is not None and not about_itself(path):
        yield path, f"{key or 'answer'}: {spoken(value)}."
