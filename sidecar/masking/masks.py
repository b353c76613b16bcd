"""The ways to hide what the detectors find."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel
from pydantic_core import from_json, to_json

from sidecar.events import AgentOutput
from sidecar.masking import scan
from sidecar.masking.hits import PERSONAL, Finder, Hit, merged
from sidecar.masking.phones import DEFAULT_REGIONS, is_certain, national
from sidecar.masking.values import has_no_secret, is_clean, rewrite

NUMBERED = re.compile(r"\[[A-Z][A-Z0-9_]*_\d+\]")
"""A `Masker`'s placeholder."""
STARS = re.compile(r"\*{4,}")
"""What `mask_secrets` may have left."""
_ROUNDS = 4


def scrub(value: Any) -> Any:
    """Any JSON value, with secrets and personal data replaced by their kind, such as `[EMAIL]`."""
    return value if is_clean(value) else rewrite(value, scan.everything, _placeholder)


def mask_secrets(value: Any) -> Any:
    """Any JSON value, with a star for each character of a secret, so that offsets still hold."""
    return value if has_no_secret(value) else rewrite(value, scan.secrets, _stars)


def mask_event(event: AgentOutput) -> AgentOutput:
    """The event with `mask_secrets` applied to every field. The event given is never changed."""
    masked: AgentOutput = event if has_no_secret(event) else _masked(event)
    return masked


def repair(value: Any, find: Finder | None = None) -> Any:
    """An output that a user can be shown: placeholders stand for secrets and personal data.

    A stage passes its own `find`, to keep what its options allow.
    """
    find = find or _worth_repairing
    repaired = _settled(value, find)
    if isinstance(value, str) and repaired != value and _is_json(value) and not _is_json(repaired):
        # A placeholder took the place of a bare number.
        return to_json(_settled(from_json(value), find)).decode()
    return repaired


class Masker:
    """Gives each distinct value a placeholder of its own, so that a judge can still tell two apart.

    `also` finds what the detectors do not, such as names.
    """

    def __init__(self, pii: bool = False, also: Finder | None = None) -> None:
        self._detect, self._also = scan.everything if pii else scan.secrets, also
        self._placeholders: dict[tuple[str, str], str] = {}
        self._written: dict[tuple[str, str], str] = {}
        self._counts: Counter[str] = Counter()

    def mask(self, text: str) -> str:
        masked: str = rewrite(text, self._find, self._placeholder)
        return masked

    def unmask(self, value: Any) -> Any:
        """Any JSON value, with personal data put back as it was first written. A secret never is."""
        written = {self._placeholders[identity]: text for identity, text in self._written.items()}

        def known(text: str) -> list[Hit]:
            return [Hit("", *mark.span(), mark[0]) for mark in NUMBERED.finditer(text) if mark[0] in written]

        return rewrite(value, known, lambda hit: written[hit.value])

    def _find(self, text: str) -> Sequence[Hit]:
        hits = merged([*self._detect(text), *self._also(text)]) if self._also else self._detect(text)
        for hit in hits:
            if hit.kind in PERSONAL:
                self._written.setdefault(_identity(hit), text[hit.start : hit.end])
        return hits

    def _placeholder(self, hit: Hit) -> str:
        if (identity := _identity(hit)) not in self._placeholders:
            self._counts[hit.kind] += 1
            self._placeholders[identity] = f"[{hit.kind.upper()}_{self._counts[hit.kind]}]"
        return self._placeholders[identity]


def _identity(hit: Hit) -> tuple[str, str]:
    return hit.kind, national(hit.value) if hit.kind == "phone" else hit.value


def _masked(model: Any) -> Any:
    changes = {}
    for name, value in vars(model).items():
        # Item by item, so that only the message that needs it is gone through.
        if (
            name in ("input", "sources", "tool_calls", "tools", "candidates")
            and value
            and isinstance(value, list)
        ):
            changes[name] = [
                _masked(item) if isinstance(item, BaseModel) else mask_secrets(item) for item in value
            ]
        elif name not in ("time", "logprobs", "attempt"):
            changes[name] = mask_secrets(value)
    return model.model_copy(update=changes)


def _settled(value: Any, find: Finder) -> Any:
    """A placeholder changes the context of what stands beside it, which may then be a hit too."""
    for _ in range(_ROUNDS):
        before, value = value, rewrite(value, find, _placeholder)
        if value == before:
            break
    return value


def _worth_repairing(text: str) -> list[Hit]:
    """Part of a key goes too. A number that only might be personal stays."""
    return [
        hit for hit in scan.everything(text) if hit.kind not in PERSONAL or is_certain(hit, DEFAULT_REGIONS)
    ]


def _placeholder(hit: Hit) -> str:
    return f"[{hit.kind.upper()}]"


def _stars(hit: Hit) -> str:
    return "*" * (hit.end - hit.start)


def _is_json(text: str) -> bool:
    try:
        return isinstance(from_json(text), dict | list)
    except ValueError:
        return False
