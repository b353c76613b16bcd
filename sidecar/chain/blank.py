"""An agent that says nothing and does nothing has not answered, whatever the stages make of no text."""

import re

from sidecar.chain.context import Context
from sidecar.chain.stage import Stage
from sidecar.events import AgentOutput, Finding, StageResult

# White space, and characters that take up no room.
_INVISIBLE = re.compile(r"[\s\x00-\x1f\u00ad\u200b-\u200f\u2060-\u2064\u2800\u3164\ufe00-\ufe0f\ufeff]*")


def is_blank(event: AgentOutput) -> bool:
    """The text of an incomplete event may be what is missing."""
    text = event.output
    if event.tool_calls:
        if len(event.tool_calls) > 1 or event.output_call is None:
            return False
        # An output tool only carries the reply. Frameworks put plain text under one of these keys.
        if type(text) is dict and len(text) == 1:
            text = text.get("answer", text.get("response"))
    return (
        type(text) is str
        and _INVISIBLE.fullmatch(text) is not None
        and not (event.candidates or event.incomplete)
    )


class BlankReply(Stage):
    """The engine puts it before a chain's own stages when `is_blank` holds."""

    kind = "reply"

    @property
    def quick(self) -> bool:
        return True

    def check(self, event: AgentOutput, context: Context) -> StageResult:
        return StageResult(
            outcome="fail",
            score=0.0,
            reason="The reply is empty, and no tool was called.",
            findings=[Finding(kind="empty", path="/output")],
        )
