"""Keeps a model from guessing at a language that it does not know."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from sidecar.events import StageResult
from sidecar.text.language import language

Code = Annotated[str, Field(pattern="^[a-z]{2}$")]
Languages = Annotated[tuple[Code, ...], Field(min_length=1)] | Literal["any"]

_SAMPLE, _SAMPLES = 600, 16


def knows(known: Languages, code: str | None) -> bool:
    """A text too short to tell counts as known."""
    return code is None or known == "any" or code in known


def main_language(text: str) -> str | None:
    """By samples from end to end, since an answer may open with a quotation in another language."""
    starts = range(0, len(text), max(_SAMPLE, len(text) // _SAMPLES))
    samples = [text[start : start + _SAMPLE] for start in starts]
    return commonest((code, len(sample)) for sample in samples if (code := language(sample)))


def commonest(lengths: Iterable[tuple[str | None, int]]) -> str | None:
    totals: Counter[str | None] = Counter()
    for code, length in lengths:
        totals[code] += length
    return max(totals, key=totals.__getitem__, default=None)


def unknown_language(known: Languages, **codes: str | None) -> StageResult | None:
    """A `skipped` result if the model cannot read one of the texts, given their languages by name."""
    for what, code in codes.items():
        if not knows(known, code):
            reason = f"The {what} is in a language that the model does not know ({code})."
            return StageResult(outcome="skipped", reason=reason)
    return None
