"""Frameworks get a typed answer by offering the model a tool, whose arguments are the answer."""

import contextlib
import re
from collections.abc import Sequence
from typing import Any

from pydantic_core import from_json

_NAME = re.compile(
    r"""
    final_result(_\w+)?       # pydantic-ai, with a suffix for each type of a union
    | final_answer            # smolagents
    | set_model_response      # Google's ADK
    | StructuredOutput        # Claude's Agent SDK
    | structured_output       # CrewAI
    | json_tool_call          # LiteLLM
    """,
    re.VERBOSE,
)
# These name the tool after the user's own class, so only their wording gives it away.
_DESCRIPTIONS = (
    "The final response which ends this conversation",  # pydantic-ai
    "IMPORTANT: This StructuredOutputTool",  # Strands
    "Correctly extracted `",  # Instructor
    "Respond with a JSON object.",  # the Vercel AI SDK
)
_RESULTS = ("Final result processed.", "Returning structured response:")  # pydantic-ai, LangChain


def is_output_tool(name: str, result: Any = None, tools: Sequence[Any] | None = None) -> bool:
    """Whether a call of this name gives the agent's answer, and does nothing else."""
    if _NAME.fullmatch(name) or (isinstance(result, str) and result.startswith(_RESULTS)):
        return True
    described = next((tool.description for tool in tools or () if tool.name == name), None)
    return describes_output_tool(described)


def describes_output_tool(description: Any) -> bool:
    return isinstance(description, str) and any(words in description for words in _DESCRIPTIONS)


def with_answer(output: Any, answer: Any) -> Any:
    """The output of a reply that called an output tool. Text beside the call is checked too."""
    if output is None or (isinstance(output, str) and not output.strip()):
        return output if answer is None else answer
    if not isinstance(output, str) or answer is None or _repeats(output, answer):
        return output
    return {"text": output, "result": answer}


def _repeats(text: str, answer: Any) -> bool:
    with contextlib.suppress(ValueError):
        if from_json(text) == answer:
            return True
    return text == answer or (isinstance(answer, dict) and list(answer.values()) == [text])
