"""What every judged stage shares: its judges, its prompts, and asking in as many parts as the text needs."""

import asyncio
from abc import abstractmethod
from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from pydantic import Field

from sidecar.chain.context import Context, Resources
from sidecar.chain.stage import Stage
from sidecar.errors import CheckError
from sidecar.event_loop import LARGE_FOR_JUDGES, by_size
from sidecar.events import AgentOutput, StageResult
from sidecar.judge.request import Answer, PlannedCall, ReplyT, Request
from sidecar.masking import mask_event
from sidecar.stages.judged.parts import MIN_PIECE, TooManyParts, divide, size

T = TypeVar("T")

SAMPLING_TEMPERATURE = 0.8

_IN_PARTS = (
    "Text headed (part i of n) is one piece of a longer text, whose other pieces are checked separately. "
    "Go by what you see, and do not count as a fault what another piece may hold."
)


class Part(NamedTuple, Generic[ReplyT]):
    """One call's fields and its answer."""

    fields: dict[str, str]
    answer: Answer[ReplyT]

    @property
    def reply(self) -> ReplyT:
        return self.answer.reply


async def together(work: Iterable[Awaitable[T]]) -> list[T]:
    """Side by side.

    All finish before an error is raised, since a cancelled call is charged its reservation.
    """
    results: list[T] = []
    for result in await asyncio.gather(*work, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        results.append(result)
    return results


async def worked(size: int, work: Callable[[], T]) -> T:
    return await by_size(size, work, LARGE_FOR_JUDGES)


def not_applicable(reason: str) -> StageResult:
    return StageResult(outcome="not_applicable", reason=reason)


def room(context: Context, judge: str | None, request: Request) -> int:
    """The bytes of text that fit beside `request`, less a margin for long placeholders."""
    return context.resources.judges.room(judge, request) * 19 // 20


async def fitted(length: int, limit: int, attempt: Callable[[int], Awaitable[T]]) -> T:
    """`attempt` asks about `length` bytes, at most `limit` in a call. A judge that finds that too long gets less.

    A server's window is often smaller than its settings say, and a call that it turns away costs nothing.
    """
    while True:
        try:
            return await attempt(limit)
        except CheckError as error:
            limit = min(limit, length) // 2
            if error.code != "too_long" or isinstance(error, TooManyParts) or limit < 4 * MIN_PIECE:
                raise


class Judged(Stage):
    """A stage that asks LLMs."""

    prompts: ClassVar[tuple[str, ...]] = ()
    reply_tokens: ClassVar[int] = 512

    max_tokens: int | None = Field(default=None, ge=16)
    """The longest reply that a judge may give. By default, enough for the stage's question."""

    @abstractmethod
    async def assess(self, event: AgentOutput, context: Context) -> StageResult:
        """`check`, on an event that the stage applies to and whose secrets are masked."""

    @abstractmethod
    def seats(self) -> Sequence[str | None]:
        """The judges that it asks. None is the first in the config."""

    async def check(self, event: AgentOutput, context: Context) -> StageResult:
        if reason := self.exemption(event):
            # Candidates are answers too, and only `rank` reads them.
            return StageResult(outcome="skipped" if event.candidates else "not_applicable", reason=reason)
        if reason := self.lack(event):
            return StageResult(outcome="skipped", reason=reason)
        # The gateway masks too, but would not recognise a secret that was divided between two parts.
        return await self.assess(await worked(len(event.to_bytes()), lambda: mask_event(event)), context)

    def exemption(self, event: AgentOutput) -> str | None:
        """Why the stage does not apply to this event."""
        return "The event has no output." if event.output is None and not event.tool_calls else None

    def lack(self, event: AgentOutput) -> str | None:
        """What the stage needs to check this event, and does not have."""
        return None

    @property
    def longest_reply(self) -> int:
        return self.max_tokens or self.reply_tokens

    def prepare(self, resources: Resources) -> None:
        for judge in self.seats():
            resources.judges.resolve(judge)

    def plan(self) -> Sequence[PlannedCall]:
        return [PlannedCall(judge, self.longest_reply) for judge in self.seats() for _ in self.prompts]

    def fingerprint(self) -> Any:
        return [*self.prompts, _IN_PARTS]

    async def consult(
        self,
        context: Context,
        judge: str | None,
        prompt: str,
        fields: dict[str, str],
        reply: type[ReplyT],
        *,
        sampled: bool = False,
        whole: Collection[str] = (),
        **options: Any,
    ) -> list[Part[ReplyT]]:
        """One call, or one for each part of fields too long for the judge.

        Those in `whole` are in every part.
        """
        if sampled:
            options |= {"temperature": SAMPLING_TEMPERATURE, "cache": False}
        options.setdefault("max_tokens", self.longest_reply)
        request = Request(prompt, fields, **options)
        in_parts = replace(request, instructions=f"{prompt}\n\n{_IN_PARTS}")

        async def attempt(limit: int) -> list[Part[ReplyT]]:
            parts = divide(fields, limit, whole)
            if len(parts) == 1:
                return [Part(fields, await context.ask(request, reply, judge))]
            calls = (context.ask(replace(in_parts, fields=part), reply, judge) for part in parts)
            return [Part(part, answer) for part, answer in zip(parts, await together(calls), strict=True)]

        limit = room(context, judge, replace(in_parts, fields=dict.fromkeys(fields, "")))
        return await fitted(sum(map(size, fields.values())), limit, attempt)


class SoleJudge(Judged):
    """A stage that asks one judge."""

    judge: str | None = None
    """A name from `judges`. By default, the first."""

    def seats(self) -> Sequence[str | None]:
        return [self.judge]

    async def ask(
        self, context: Context, prompt: str, fields: dict[str, str], reply: type[ReplyT], **options: Any
    ) -> list[Part[ReplyT]]:
        return await self.consult(context, self.judge, prompt, fields, reply, **options)
