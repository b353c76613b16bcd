"""The signals: what each means, and how its values are sorted into yes-or-no questions."""

from math import inf
from typing import Literal, NamedTuple

OPENINGS = 16
TOPICS = 8
CUT_SHORT = "cut_short"
"""Among an event's checks, and no signal: a judge or a budget kept its chain from deciding."""


class Kind(NamedTuple):
    """How one signal is shown and tested."""

    title: str
    form: Literal["rate", "amount", "label"]
    ranges: tuple[tuple[float, float], ...]
    """The detectors watch the share of values in each range. A label's value is its index."""
    share: float = 1.0
    """Its part of the stream's false alarms, against the other signals."""
    rising: float = 0.5
    """The part of that spent on rises. Where a rise is the worry, it is found sooner."""
    least: float = 0.0
    """The smallest change of an amount's mean that is news; for a `relative` one, as a share of the mean."""
    relative: bool = False
    named: bool = True
    """False for labels that mean nothing to a reader."""


def _rate(title: str, share: float = 1.0, rising: float = 0.5) -> Kind:
    return Kind(title, "rate", ((0.5, inf),), share, rising)


def _label(title: str, most: int, share: float = 1.0, named: bool = True) -> Kind:
    return Kind(title, "label", tuple((index, index + 1) for index in range(most)), share, named=named)


def _from(*cuts: float) -> tuple[tuple[float, float], ...]:
    return tuple((cut, inf) for cut in cuts)


def _distance(title: str) -> Kind:
    return Kind(title, "amount", _from(*(step / 20 for step in range(2, 19))), 4, 0.9, least=0.005)


_SCORE = Kind("Score", "amount", _from(0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95), least=0.01)

KINDS = {
    "length": Kind(
        "Length in characters", "amount", _from(*(16 * 1.45**step for step in range(19))), least=0.1, relative=True
    ),
    "lines": Kind("Lines", "amount", _from(2, 3, 5, 8, 13, 21, 34, 55), least=0.1, relative=True),
    "lists": _rate("Replies with a list"),
    "headings": _rate("Replies with headings"),
    "code": _rate("Replies with code"),
    "json": _rate("Replies in valid JSON"),
    "language": _label("Language", 10),
    "opening": _label("Replies by first word", OPENINGS, named=False),
    "refusal": _rate("Refusals", 6, 0.9),
    "hedging": _rate("Hedging"),
    "apology": _rate("Apologies"),
    "tool_use": _rate("Turns with tool calls"),
    "model": _label("Model", 6, 0.2),
    "failure": _rate("Failed verdicts", 6, 0.9),
    "input_meaning": _distance("Novelty of inputs (meaning)"),
    "output_meaning": _distance("Novelty of outputs (meaning)"),
    "input_topics": _label("Inputs by topic", TOPICS, named=False),
    "output_topics": _label("Outputs by topic", TOPICS, named=False),
    "input_lexical": _distance("Novelty of inputs (lexical)"),
    "output_lexical": _distance("Novelty of outputs (lexical)"),
}  # fmt: skip


def kind_of(signal: str) -> Kind | None:
    """None for a signal that only a newer producer knows."""
    return _SCORE if signal.startswith("score.") else KINDS.get(signal)


def title(signal: str, category: str | None = None) -> str:
    kind = kind_of(signal)
    if kind is None or kind is _SCORE:
        return signal.replace("score.", "Score of ", 1)
    return f"{kind.title}: {category}" if category is not None and kind.named else kind.title


def show(signal: str, value: float | None) -> str:
    """A signal's value, as a reader wants it."""
    if value is None:
        return "unknown"
    kind = kind_of(signal)
    if kind and kind.form != "amount":
        return f"{value:.1%}"
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if kind and kind.relative else f"{value:.3f}"
