"""The judge's part of the `repair` step."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field
from pydantic_core import from_json

from sidecar.chain.context import Context
from sidecar.chain.stage import Stage
from sidecar.errors import CheckError
from sidecar.events import AgentOutput, StageResult
from sidecar.events.reading import as_text, evidence, messages
from sidecar.judge.request import PlannedCall, Request, Text
from sidecar.masking.masks import NUMBERED

_MAX_TOKENS = 4096
_INSTRUCTIONS = (
    "An assistant's output was turned down for the problems listed. Write the output again so that those "
    "problems are gone. Change as little as you can, and keep its language and its format. Add no fact that "
    "the conversation or the evidence does not give; leave out what cannot be supported. "
    "A mark such as [EMAIL_1] stands for a value: keep it as it is, or leave it out. "
    "Reply with the new output and nothing else."
)


class Rewrite(Stage):
    """Run as a stage so that its call is budgeted, traced and listed like any other."""

    kind = "rewrite"

    problems: str = ""
    written: list[Any] = Field(default_factory=list)

    def plan(self) -> Sequence[PlannedCall]:
        return [PlannedCall(None, _MAX_TOKENS)]

    async def check(self, event: AgentOutput, context: Context) -> StageResult:
        output = as_text(event.output)
        fields = {
            "conversation": "\n\n".join(f"{m.role}: {m.text}" for m in messages(event) if m.role != "tool"),
            "evidence": "\n\n".join(item.text for item in evidence(event) if item.kind in ("source", "tool")),
            "output": output,
            "problems": self.problems,
        }
        request = Request(
            _INSTRUCTIONS,
            {name: text for name, text in fields.items() if text},
            max_tokens=min(_MAX_TOKENS, 256 + len(output.encode())),
        )
        answer = await context.ask(request, Text)
        text = answer.reply.text.strip()
        try:
            unfenced = text.removeprefix("```json").strip("`")
            written = text if isinstance(event.output, str) else from_json(unfenced, allow_inf_nan=False)
        except ValueError:
            raise CheckError("The judge's rewrite of a JSON output is not JSON.", "bad_reply") from None
        written = context.resources.judges.unmask(written, context.tab.account)
        if _holds_a_mask(as_text(written), output, answer.fields or {}):
            raise CheckError("The judge's rewrite holds a placeholder for a masked value.", "bad_reply")
        self.written.append(written)
        return StageResult(outcome="not_applicable", reason="The judge rewrote the output.")


def _holds_a_mask(written: str, output: str, shown: Mapping[str, str]) -> bool:
    """A judge may make a mask up, or copy one in another case, without its brackets or escaped for Markdown."""
    made_up = any(mark not in output for mark in NUMBERED.findall(written))
    masks = {mark.strip("[]").casefold() for text in shown.values() for mark in NUMBERED.findall(text)}
    new, old = (text.replace("\\", "").casefold() for text in (written, output))
    return made_up or any(mask in new and mask not in old for mask in masks)
