"""Made-up secrets in place of masked ones, so that a stored leak still fails the check that it should."""

import random
import re
import string
from collections.abc import Iterable, Iterator
from typing import Any

from sidecar.events import AgentOutput, Finding
from sidecar.masking import scan
from sidecar.masking.hits import Hit
from sidecar.masking.keys import FORMATS
from sidecar.masking.masks import STARS
from sidecar.masking.values import has_no_secret, locate, rewrite

_WRITTEN = {"output", "tool_calls", "candidates"}
_ALNUM = string.ascii_letters + string.digits
_ALPHABETS = (_ALNUM, "0123456789abcdef", string.ascii_uppercase + string.digits)
_ARMOUR = "-----{} PRIVATE KEY-----"
_TRIES = 8
# Markdown's own stars may stand on either side of a mask, or on both.
_EMPHASIS = ((0, 0), (2, 2), (1, 1))
# Each `?` is a random character, and the `*` as many as the length needs.
_SHAPES = {
    "jwt": ["eyJhbGciOiJIUzI1NiJ9.eyJ*.????????????????????"],
    "private_key": [f"{_ARMOUR.format('BEGIN')}\n*\n{_ARMOUR.format('END')}"],
    "telegram_token": ["738204915:AA*"],
    "discord_token": ["M???????????????????????.??????.*"],
    "azure_client_secret": ["???8Q~*"],
    "password": ["Q7r!*"],
    **{kind: ["*"] for kind in ("credential", "url_password", "authorization", "session_cookie")},
}


def leaks(event: AgentOutput) -> list[Finding]:
    """The kind and place of each credential that the agent wrote, to keep beside the masked event."""
    if has_no_secret(event):
        return []
    written = event.model_dump(include=_WRITTEN)
    return [finding for finding, hit in locate(written, "", scan.secrets, screen=False) if hit.sure][:100]


def with_made_up_secrets(
    event: dict[str, Any], findings: Iterable[Finding]
) -> tuple[dict[str, Any], list[str]]:
    """The masked event with a value of the same kind and length for each secret among `findings`, and the kinds.

    Masks of one length get one value, so a key that the agent took from a tool's result is still in both.
    """
    sizes = {each.end - each.start: each.kind for each in findings if each.start is not None and each.end}
    kinds = []
    for size, kind in sizes.items():
        tried = (_filled(event, value) for value in _values(kind, size))
        before = _count(event, kind) if _shapes(kind) else 0
        if better := next((each for each in tried if _count(each, kind) > before), None):
            event = better
            kinds.append(kind)
    return event, sorted(set(kinds))


def _count(event: dict[str, Any], kind: str) -> int:
    written = {name: value for name, value in event.items() if name in _WRITTEN}
    return sum(hit.sure and hit.kind == kind for _, hit in locate(written, "", scan.secrets))


def _filled(event: dict[str, Any], value: str) -> dict[str, Any]:
    def masks(text: str) -> list[Hit]:
        return [
            Hit("", run.start() + left, run.end() - right, "")
            for run in STARS.finditer(text)
            for left, right in _EMPHASIS
            if len(run[0]) == left + len(value) + right
        ]

    filled: dict[str, Any] = rewrite(event, masks, lambda _: value)
    return filled


def _values(kind: str, size: int) -> Iterator[str]:
    """The same each time, so that two exports of one item are equal."""
    draw = random.Random(f"{kind}/{size}")
    for _ in range(_TRIES):
        for shape in _shapes(kind):
            for alphabet in _ALPHABETS if len(shape) <= size else ():
                slots = shape.replace("*", "?" * (size - len(shape) + 1))
                yield "".join(draw.choice(alphabet) if slot == "?" else slot for slot in slots)


def _shapes(kind: str) -> list[str]:
    return [*_SHAPES.get(kind, ()), *(f"{_example(key.prefix)}*" for key in FORMATS if key.kind == kind)]


def _example(prefix: str) -> str:
    """One text that a key's prefix matches: the first of every choice."""
    prefix = re.sub(r"\(\?:([^|)]*)[^)]*\)\??", r"\1", prefix)
    return re.sub(r"\[(.)[^]]*\]", r"\1", prefix).partition("|")[0].replace("\\", "")
