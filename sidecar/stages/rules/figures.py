"""The `figures` stage."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, get_args

from pydantic import Field

from sidecar.chain.context import Context
from sidecar.chain.stage import Stage
from sidecar.events import AgentOutput, Finding, StageResult
from sidecar.events.reading import evidence, messages
from sidecar.masking.folding import Folded
from sidecar.masking.values import as_json_value, safe_pointer
from sidecar.stages.rules.parts import MAX_FINDINGS, replies
from sidecar.text.figures import Figure, Kind, Known, figures


class Figures(Stage):
    """Looks for the output's numbers, dates, times, ids, links and quotations in the evidence and the input."""

    kind = "figures"

    kinds: tuple[Kind, ...] = Field(default=get_args(Kind), min_length=1)
    """What to look for."""
    strict: bool = False
    """Fail on a miss. By default it is `uncertain`, since a figure may be derived from others."""

    def check(self, event: AgentOutput, context: Context) -> StageResult:
        if event.output is None and not event.candidates:
            return StageResult(outcome="not_applicable", reason="There is no output, only tool calls.")
        grounds = [item.text for item in evidence(event)]
        given = grounds or [message.text for message in messages(event) if message.role != "assistant"]
        known = Known(Folded(text).text for text in given)
        stated = [
            found
            for path, value in replies(event)
            for found in _stated(value, path)
            if found[1].kind in self.kinds
        ]
        missing = [finding for finding, figure in stated if figure not in known]
        if not grounds and (missing or not stated):
            return StageResult(outcome="not_applicable", reason="There are no sources or tool results.")
        details = {"figures": len(stated), "missing": len(missing)}
        if not missing:
            reason = (
                "Every figure occurs in the evidence or the input."
                if stated
                else "The output states no figures."
            )
            return StageResult(outcome="pass", score=1.0, reason=reason, details=details)
        kinds = ", ".join(
            f"{kind} ({count})" for kind, count in Counter(found.kind for found in missing).items()
        )
        return StageResult(
            outcome="fail" if self.strict else "uncertain",
            score=1 - len(missing) / len(stated),
            reason=f"Not in the evidence or the input: {kinds}.",
            findings=missing[:MAX_FINDINGS],
            details=details,
        )


def _stated(value: Any, path: str, exact: bool = True) -> Iterator[tuple[Finding, Figure]]:
    if isinstance(value, dict | list | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            beneath = safe_pointer(path, [key]) if exact else path
            yield from _stated(item, beneath, beneath != path)
    elif isinstance(value, str):
        folded = Folded(value)
        # In JSON text, quotation marks are syntax.
        is_json = value.lstrip().startswith(("{", "[")) and value.rstrip().endswith(("}", '"]', "}]"))
        for figure in figures(folded.text):
            if not (is_json and figure.kind == "quotation"):
                start, end = folded.span(figure.start, figure.end) if exact else (None, None)
                yield Finding(kind=figure.kind, path=path, start=start, end=end), figure
    elif isinstance(value, int | float):
        yield from ((Finding(kind=figure.kind, path=path), figure) for figure in figures(str(value)))
    elif value is not None:
        yield from _stated(as_json_value(value), path, exact)
