"""A reviewer corrects a masked copy of the output. What goes out must hold no mask, and no leak."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from pydantic_core import to_json

from sidecar.errors import InputError
from sidecar.events import AgentOutput, Verdict
from sidecar.masking import mask_secrets, scan
from sidecar.masking.hits import Hit
from sidecar.masking.masks import STARS
from sidecar.masking.values import locate, rewrite

_CONTEXT = 200
_SURELY_A_MASK = 8
_REMOVE = "Remove the asterisks, or write something else in their place."


class _Hidden(NamedTuple):
    """What one run of asterisks stands for, and the text around it."""

    value: str
    before: str
    after: str


def draft(event: AgentOutput) -> Any:
    """What a correction starts from: the output, or the calls of a turn that has none."""
    if event.output in (None, "") and event.tool_calls:
        return [{"name": call.name, "arguments": call.arguments} for call in event.tool_calls]
    return event.candidates[0].output if event.output is None and event.candidates else event.output


def has_masks(value: Any) -> bool:
    return any(STARS.search(text) for text in _texts(value))


def unmasked(correction: Any, shown: Any, original: AgentOutput | None, verdict: Verdict) -> Any:
    """The correction, with what each mask hid put back. `shown` is all that the reviewer may have copied from.

    Raises InputError for a mask that cannot be put back, or must not be.
    """
    written = draft(original) if original else None
    hidden = list(_hidden(written))
    sizes = {len(run) for text in _texts(shown) for run in STARS.findall(text)}
    found = {finding.kind for result in verdict.stages for finding in result.findings}
    withheld = [
        hit.value
        for _, hit in locate(written, "", scan.secrets)
        if hit.kind in found or (hit.sure and "secrets" in verdict.unchecked)
    ]
    restored = set()

    def masks(text: str) -> Iterator[Hit]:
        for run in STARS.finditer(text):
            value = _best(hidden, text, *run.span())
            if value is None and (len(run[0]) in sizes or (sizes and len(run[0]) >= _SURELY_A_MASK)):
                why = "cannot be matched to the output" if original else "is no longer on the input topic"
                raise InputError(f"The asterisks hide a value that {why}. {_REMOVE}")
            if value is None or value == run[0]:
                continue
            if any(secret in value or value in secret for secret in withheld):
                raise InputError(f"The asterisks hide a credential that must not go out. {_REMOVE}")
            restored.add(value.strip("*"))
            yield Hit("", *run.span(), value)

    whole = rewrite(correction, lambda text: list(masks(text)), lambda hit: hit.value)
    # Reviewers see the correction again, and only a value's context gets it masked.
    visible = to_json(mask_secrets(whole))
    if any(to_json(value)[1:-1] in visible for value in restored):
        raise InputError(f"The asterisks hide a secret, which can stay only where it stood. {_REMOVE}")
    return whole


def _hidden(written: Any) -> Iterator[_Hidden]:
    """Masks keep offsets. Asterisks that the agent wrote itself stand for themselves."""
    for plain, masked in zip(_texts(written), _texts(mask_secrets(written)), strict=True):
        for run in STARS.finditer(masked):
            yield _Hidden(plain[slice(*run.span())], *_around(masked, *run.span()))


def _best(hidden: list[_Hidden], text: str, start: int, end: int) -> str | None:
    """Of masks of this length, the one whose surroundings are the most alike. None if that is in doubt."""
    before, after = _around(text, start, end)
    likeness = [
        (_shared(each.before, before), _shared(each.after, after), each.value)
        for each in hidden
        if len(each.value) == end - start
    ]
    best = max((each[:2] for each in likeness), default=None)
    values = {each[2] for each in likeness if each[:2] == best}
    return values.pop() if len(values) == 1 else None


def _shared(one: str, other: str) -> int:
    """How many characters two texts begin with alike."""
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _around(text: str, start: int, end: int) -> tuple[str, str]:
    return text[max(0, start - _CONTEXT) : start][::-1], text[end : end + _CONTEXT]


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        value = [part for pair in value.items() for part in pair]
    if isinstance(value, list):
        for item in value:
            yield from _texts(item)
    else:
        yield str(value)
