"""Replies decided in advance, and a judge that gives them in-process."""

import asyncio
import inspect
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from sidecar.events import Usage
from sidecar.judge.faults import refusal
from sidecar.judge.protocol import Call, Completion, JudgeFault
from sidecar.judge.request import Token
from sidecar.judge.settings import JudgeSettings

PASSING = {"reason": "A scripted reply.", "confidence": 0.9, "relevance": 0.9}


@dataclass(frozen=True)
class Reply:
    """One scripted answer, which may also be an error, come late or never come."""

    content: Any = None
    """Text, or a value to send as JSON. With an error `status`, the error's message."""
    finish_reason: str = "stop"
    status: int = 200
    retry_after: float | None = None
    delay: float = 0.0
    hang: bool = False
    """Never answers."""
    drop: bool = False
    """Closes the connection instead of answering."""
    usage: bool | tuple[int, int] = True
    """Input and output tokens; or True to count one for every four bytes, and False to report none."""
    cached_tokens: int = 0
    logprobs: list[Token] | None = None
    body: Any = None
    """For the server: the whole response, as bytes or a JSON value, in place of a chat completion."""
    headers: dict[str, str] | None = None


Step = Reply | str | dict[str, Any] | BaseModel | None | Callable[[Call], Any]


class Script:
    """Steps are used in turn, and the last repeats. A function, sync or async, is given the call."""

    def __init__(self, *steps: Step, latency: float = 0.0) -> None:
        self.latency = latency
        self.calls: list[Call] = []
        self.keep_calls = True
        self.peak = 0
        """The most calls that were in flight at once."""
        self._in_flight = 0
        self._counts = [0, 0, 0]
        self.script(*steps)

    def script(self, *steps: Step) -> None:
        """Replaces the steps that are left."""
        self._steps = list(steps or [PASSING])

    @property
    def usage(self) -> Usage:
        """What the calls that were answered came to."""
        calls, read, written = self._counts
        return Usage(calls=calls, input_tokens=read, output_tokens=written, cost_usd=None)

    async def play(
        self, call: Call, abandoned: Callable[[], Awaitable[object]] = asyncio.Future
    ) -> tuple[Reply, Completion]:
        """A reply that hangs raises `ConnectionError` when `abandoned` returns."""
        if self.keep_calls:
            self.calls.append(call)
        step: Any = self._steps.pop(0) if len(self._steps) > 1 else self._steps[0]
        self._in_flight += 1
        self.peak = max(self.peak, self._in_flight)
        try:
            step = step(call) if callable(step) else step
            step = await step if inspect.isawaitable(step) else step
            reply = step if isinstance(step, Reply) else Reply(step)
            if reply.hang:
                await abandoned()
                raise ConnectionError
            await asyncio.sleep(self.latency + reply.delay)
        finally:
            self._in_flight -= 1
        text = _text(reply.content)
        read, written = _count(call.system + call.user), min(_count(text or ""), call.max_tokens)
        if isinstance(reply.usage, tuple):
            read, written = reply.usage
        if reply.status == 200 and not reply.drop:
            self._counts = [a + b for a, b in zip(self._counts, (1, read, written), strict=True)]
        return reply, Completion(
            text=text,
            input_tokens=read if reply.usage else None,
            output_tokens=written if reply.usage else None,
            cached_tokens=reply.cached_tokens,
            finish_reason=reply.finish_reason,
            tokens=reply.logprobs if call.top_logprobs else None,
        )


class ScriptedJudge(Script):
    """`settings` are those of any judge, such as `price`, `concurrency` or `logprobs`."""

    def __init__(self, *steps: Step, latency: float = 0.0, **settings: Any) -> None:
        super().__init__(*steps, latency=latency)
        self.settings = JudgeSettings(**{"model": "scripted", **settings})

    async def complete(self, call: Call) -> Completion:
        reply, completion = await self.play(call)
        if reply.drop:
            raise JudgeFault("failed", "closed the connection")
        if reply.status != 200:
            raise refusal(reply.status, completion.text or "", reply.retry_after)
        return completion


def _text(content: Any) -> str | None:
    if content is None or isinstance(content, str):
        return content
    return content.model_dump_json() if isinstance(content, BaseModel) else json.dumps(content)


def _count(text: str) -> int:
    return (len(text.encode(errors="replace")) + 3) // 4
