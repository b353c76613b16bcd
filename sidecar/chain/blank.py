"""An agent that says nothing and does nothing has not answered, whatever the stages make of no text."""

import re

from sidecar.chain.context import Context
from sidecar.chain.stage import Stage
from sidecar.events import AgentOutput, Finding, StageResult

# White space, and characters that take up no room.
_INVISIBLE = re.compile(r"[\s\x00-\x1f\u00ad\u200b-\u200f\u2060-\u2064\ufeff]*")


def is_blank(event: AgentOutput) -> bool:
    """The text of an incomplete event may be what is missing."""
    return (
        type(event.output) is str
        and _INVISIBLE.fullmatch(event.output) is not None
        and not (event.tool_calls or event.candidates or event.incomplete)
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
