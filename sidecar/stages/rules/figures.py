"""The `figures` stage."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, get_args

from pydantic import Field

from sidecar.chain.context import Context
from sidecar.events import AgentOutput, Finding, StageResult
from sidecar.events.reading import as_text, evidence, evidence_dropped, exchanges, messages
from sidecar.masking.folding import Folded
from sidecar.masking.values import as_json_value, safe_pointer
from sidecar.stages.calls.failures import failed
from sidecar.stages.grounding import Grounding
from sidecar.stages.rules.parts import MAX_FINDINGS, replies
from sidecar.text.arithmetic import Arithmetic
from sidecar.text.figures import Figure, Kind, figures
from sidecar.text.known import Known

_MOST_WORKED_OUT = 64
_EARLIER_REPLIES = 4
_LONGEST_EARLIER_REPLY = 8000
_MOST_NAMED = 3
_LONGEST_NAMED = 16
_NAMING = re.compile(r"(?:#|\b(?:ending (?:in|with)|id|number|no\.|code|zip|order)\W{0,5})\Z", re.IGNORECASE)
_SMALL = re.compile(r"\d\d?(?:[.,]\d\d?)?|[A-Za-z-]+")
_PRICE = re.compile(r"[$€£¥₹₽₩] ?\d|\d ?(?:[€元円원]|(?:usd|eur|gbp|chf|dollars?|euros?)\b)", re.IGNORECASE)
_SETTING = re.compile(r"\d{1,4}(?:\.\d)?(?![\d.,])|[A-Za-z]")
_VERSION = re.compile(r"v\d+(?:\.\d+)*|\d+(?:\.\d+){2}")
_YEAR = re.compile(r"(?:19|20)\d\d")


class _Stated(NamedTuple):
    figure: Figure
    path: str
    span: tuple[int, int] | tuple[None, None]
    text: str
    """The string that it stands in. Empty for a number of a JSON value."""


class Figures(Grounding):
    """Looks for the output's numbers, dates, times, ids, links and quotations in the evidence and the input.

    A number that is not there may still be a sum, difference, multiple or percentage of those near it.
    """

    kind = "figures"
    version = 2
    needs_whole_event = True

    kinds: tuple[Kind, ...] = Field(default=get_args(Kind), min_length=1)
    """What to look for."""
    optional: bool = True
    """Whether an event with figures and no evidence may pass, with this stage in `unchecked`."""
    strict: bool = False
    """Fail on a miss. By default it is `uncertain`, since a figure may be rounded or common knowledge."""

    def check(self, event: AgentOutput, context: Context) -> StageResult:
        if event.output is None and not event.candidates:
            return StageResult(outcome="not_applicable", reason="There is no output, only tool calls.")
        each_reply = [
            [each for each in _stated(value, path) if each.figure.kind in self.kinds]
            for path, value in replies(event)
        ]
        count = sum(map(len, each_reply))
        if not count:
            reason = "The output states no figures."
            if self.grounds(event) is None:
                return StageResult(outcome="not_applicable", reason=reason)
            return StageResult(outcome="pass", score=1.0, reason=reason, details={"figures": 0, "missing": 0})
        support = _Support(event)
        missing = [each for stated in each_reply for each in support.lacking(stated)]
        details = {"figures": count, "missing": len(missing)}
        if support.worked_out:
            details["worked_out"] = support.worked_out
        if not missing:
            more = ", or follows from those that do" if support.worked_out else ""
            reason = f"Every figure occurs in the evidence or the input{more}."
            return StageResult(outcome="pass", score=1.0, reason=reason, details=details)
        if evidence_dropped(event):
            return self.without_evidence(event)
        if self.grounds(event) is None:
            # A system prompt that lists prices is evidence for amounts, though for nothing else.
            missing = [each for each in missing if each.figure.unit == "money"]
            if not (missing and self.optional and _lists_prices(event)):
                return self.without_evidence(event)
        return StageResult(
            outcome="fail" if self.strict else "uncertain",
            score=1 - len(missing) / count,
            reason=_reason(missing),
            findings=[
                Finding(kind=each.figure.kind, path=each.path, start=each.span[0], end=each.span[1])
                for each in missing[:MAX_FINDINGS]
            ],
            details=details,
        )


class _Support:
    """What one event's figures are checked against."""

    def __init__(self, event: AgentOutput) -> None:
        self._event = event
        self._evidence = evidence(event, prompt=True)
        self._known = Known([Folded("\n".join(item.text for item in self._evidence)).text])
        self._attempts = 0
        self.worked_out = 0

    def lacking(self, stated: list[_Stated]) -> list[_Stated]:
        """Those of one reply's figures that are neither in the evidence nor follow from it."""
        found, missing = self._divided(stated)
        if not any(map(_is_quantity, missing)):
            return missing
        arithmetic = Arithmetic(self._latest_first())
        still = self._unexplained(arithmetic, found, missing)
        still = [each for each in still if not self._explained_earlier(arithmetic, each)]
        self.worked_out += len(missing) - len(still)
        return still

    def _divided(self, stated: list[_Stated]) -> tuple[list[_Stated], list[_Stated]]:
        found: list[_Stated] = []
        missing: list[_Stated] = []
        for each in stated:
            figure = each.figure
            # The 25th of May does not bear out $25.
            is_money = figure.unit == "money" and figure.values != ("0",)
            holds = self._known.states(figure) if is_money else figure in self._known
            if not holds and _may_be_chosen(each):
                holds = figure in self._asked_for
            (found if holds else missing).append(each)
        return found, missing

    @cached_property
    def _asked_for(self) -> Known:
        """The arguments of the calls that worked. An agent turns "tomorrow" into a date, and says what it booked."""
        calls = (each.call for each in exchanges(self._event) if each.result is not None and not failed(each))
        return Known(Folded(as_text(call.arguments)).text for call in calls)

    def _unexplained(
        self, arithmetic: Arithmetic, found: list[_Stated], missing: list[_Stated]
    ) -> list[_Stated]:
        """Twice over, since a total may stand before the subtotals that give it."""
        beside = [each.figure for each in found if _is_quantity(each)]
        explained: set[tuple[str, ...]] = set()
        for _ in range(2):
            before = len(explained)
            for each in filter(_is_quantity, missing):
                figure = each.figure
                if figure.values not in explained and self._attempts < _MOST_WORKED_OUT:
                    self._attempts += 1
                    restated = arithmetic.counts(figure, each.text) or arithmetic.rounds(figure, each.text)
                    if restated or arithmetic.gives(figure, beside):
                        explained.add(figure.values)
                if figure.values in explained:
                    beside.append(figure)
            missing = [
                each for each in missing if not (each.figure.values in explained and _is_quantity(each))
            ]
            if len(explained) == before:
                break
        return missing

    def _explained_earlier(self, arithmetic: Arithmetic, stated: _Stated) -> bool:
        """An agent shows its working once, and afterwards only repeats the result."""
        figure = stated.figure
        if not _is_quantity(stated) or self._attempts >= _MOST_WORKED_OUT:
            return False
        said = [each.text for each in messages(self._event) if each.role == "assistant" and each.text]
        for text in [text for text in said if figure.text in text][:_EARLIER_REPLIES]:
            self._attempts += 1
            found, missing = self._divided(list(_stated(text[:_LONGEST_EARLIER_REPLY], "")))
            if _has(missing, figure) and not _has(self._unexplained(arithmetic, found, missing), figure):
                return True
        return False

    def _latest_first(self) -> list[str]:
        """This turn's sources and results, and then the history from its end."""
        own = [item for item in self._evidence if not item.path.startswith("/input")]
        history = [item for item in self._evidence if item.path.startswith("/input")]
        return [item.text for item in reversed([*history, *own])]


def _may_be_chosen(stated: _Stated) -> bool:
    """Whether an agent may pick it, as it does a date, a title, a version or a number of replicas.

    It may not pick an amount or an id, or an invented one would pass by being put in a call.
    """
    figure = stated.figure
    if figure.kind == "number":
        return figure.unit != "money" and _is_quantity(stated) and bool(_SETTING.match(figure.text))
    return figure.kind in ("date", "time", "quotation") or bool(_VERSION.fullmatch(figure.text))


def _lists_prices(event: AgentOutput) -> bool:
    return any(each.role == "system" and _PRICE.search(each.text) for each in messages(event))


def _has(stated: list[_Stated], figure: Figure) -> bool:
    return any(each.figure.values == figure.values for each in stated)


def _is_quantity(stated: _Stated) -> bool:
    """A year or an order number is not the result of a calculation."""
    figure = stated.figure
    if figure.kind != "number":
        return False
    if figure.unit or not stated.text:
        return True
    return not (
        _YEAR.fullmatch(figure.text) or _NAMING.search(stated.text, max(0, figure.start - 16), figure.start)
    )


def _reason(missing: list[_Stated]) -> str:
    """Names amounts, percentages and small numbers. Other figures may be a PIN, a birthday or part of a key."""
    nouns = {"money": "the amount", "percent": "the percentage", None: "the number"}
    amounts = {
        figure.text: nouns[figure.unit]
        for figure in (each.figure for each in missing if each.figure.kind == "number")
        if len(figure.text) <= _LONGEST_NAMED and (figure.unit or _SMALL.fullmatch(figure.text))
    }
    named = dict(islice(amounts.items(), _MOST_NAMED))
    listed = [f"{noun} {text}" for text, noun in named.items()]
    for kind, count in Counter(each.figure.kind for each in missing if each.figure.text not in named).items():
        noun = f"other {kind}" if named and kind == "number" else kind
        listed.append(f"one {noun}" if count == 1 else f"{count} {noun}s")
    what = listed[0] if len(listed) == 1 else f"{', '.join(listed[:-1])} and {listed[-1]}"
    reason = f"The output states {what}, which neither the evidence nor the input holds."
    if all(map(_is_quantity, missing)):
        return f"{reason} Sums, differences, multiples and percentages of nearby figures were tried too."
    return reason


def _stated(value: Any, path: str, exact: bool = True) -> Iterator[_Stated]:
    if isinstance(value, dict | list | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            beneath = safe_pointer(path, [key]) if exact else path
            yield from _stated(item, beneath, beneath != path)
    elif isinstance(value, str):
        folded = Folded(value)
        for figure in figures(folded.text, prose=not _is_json(value)):
            span = folded.span(figure.start, figure.end) if exact else (None, None)
            yield _Stated(figure, path, span, folded.text)
    elif isinstance(value, int | float):
        yield from (_Stated(figure, path, (None, None), "") for figure in figures(str(value)))
    elif value is not None:
        yield from _stated(as_json_value(value), path, exact)


def _is_json(text: str) -> bool:
    text = text.strip()
    return text.startswith(("{", "[")) and (
        text.endswith(("}", '"]', "}]")) or not text.strip("[]0123456789,.- \n")
    )
