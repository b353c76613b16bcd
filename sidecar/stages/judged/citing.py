"""Checking each claim against all of the evidence, for `grounded` and `faithful`."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from sidecar.chain.context import Context
from sidecar.events import AgentOutput, StageResult
from sidecar.events.reading import Evidence, evidence
from sidecar.events.verdict import StageOutcome
from sidecar.judge.request import MAX_PARTS, PlannedCall, Request
from sidecar.stages.judged.base import SoleJudge, fitted, not_applicable, room, together, worked
from sidecar.stages.judged.parts import TooManyParts, size, split
from sidecar.stages.judged.quotations import occurs, words
from sidecar.stages.judged.render import entry, listing
from sidecar.stages.judged.replies import Item, Prose, numbered, word
from sidecar.stages.judged.statements import Claim, statements

CHECK = (
    "Check each numbered claim against the numbered sources alone, not against what you know. The claims "
    "are one answer, in order. A claim is supported if the sources state or plainly imply all of it, "
    "contradicted if they say otherwise, and else unsupported. A heading, courtesy or offer is no_claim. "
    "For supported and contradicted, give the source's number and the few words of it that decide, copied "
    "exactly."
)

MOST_CLAIMS_IN_A_CALL = 40
_TOKENS_PER_CLAIM = 96
_LABEL_SIZE = 24
_LABEL = re.compile(r"^\[(\d+)\] ", re.MULTILINE)
_ORIGINS = {"source": "", "tool": "(tool result) ", "system": "(system prompt) ", "user": "(user) "}

Status = Literal["supported", "contradicted", "unsupported", "no_claim", "uncited", "disputed", "doubted"]
"""`uncited` and `doubted` are a support and a contradiction whose quotation is not in the source named."""


class Ruling(Item):
    source: int | None
    quote: Prose
    verdict: Annotated[Literal["supported", "contradicted", "unsupported", "no_claim"], BeforeValidator(word)]


class Citation(NamedTuple):
    status: Status
    source: str | None = None
    quote: str | None = None


class Citing(SoleJudge):
    """Both stages ask the same question, so in one chain the second is served from the cache."""

    prompts: ClassVar[tuple[str, ...]] = (CHECK,)
    failing: ClassVar[frozenset[Status]]
    doubtful: ClassVar[frozenset[Status]]

    path: str = Field(default="", pattern=r"^(/[^/]+)*$")
    """For a JSON output, a pointer to the part to check, such as `/answer`.

    By default, all of it.
    """

    @abstractmethod
    def all_clear(self, claims: int) -> str:
        """The reason for a pass."""

    def exemption(self, event: AgentOutput) -> str | None:
        return None if evidence(event) else "The event has no evidence."

    def plan(self) -> Sequence[PlannedCall]:
        return [PlannedCall(self.judge, self._request(1).max_tokens)]

    async def assess(self, event: AgentOutput, context: Context) -> StageResult:
        length = len(event.to_bytes())
        claims = await worked(length, lambda: statements(event, self.path))
        if not claims:
            return not_applicable("The output makes no claim.")
        sources = evidence(event)
        widest = room(context, self.judge, self._request(0))

        async def attempt(limit: int) -> dict[tuple[int, str], list[Citation]]:
            calls = await worked(length, lambda: self._calls(context, claims, sources, widest - limit))
            answers = await together(self._check(context, batch, pack, sources) for batch, pack in calls)
            found: dict[tuple[int, str], list[Citation]] = {}
            for (batch, _), citations in zip(calls, answers, strict=True):
                for piece, citation in zip(batch, citations, strict=True):
                    found.setdefault(piece, []).append(citation)
            return found

        by_piece = await fitted(length, widest, attempt)
        by_claim: list[list[Citation]] = [[] for _ in claims]
        for (index, _), citations in by_piece.items():
            by_claim[index].append(_across_sources(citations))
        return self._result(
            [(claim, max(found, key=self._gravity)) for claim, found in zip(claims, by_claim, strict=True)]
        )

    def _request(self, claims: int, sources: str = "", listed: str = "") -> Request:
        longest = self.max_tokens or _TOKENS_PER_CLAIM * (claims + 1)
        return Request(CHECK, {"sources": sources, "claims": listed}, max_tokens=longest)

    def _calls(
        self, context: Context, claims: list[Claim], sources: list[Evidence], unusable: int
    ) -> list[tuple[list[tuple[int, str]], str]]:
        """Batches of claims, each against every pack of evidence. Only a huge claim is itself divided."""

        def left_by(batch: list[tuple[int, str]]) -> int:
            return room(context, self.judge, self._request(len(batch), listed=_listed(batch))) - unusable

        entries = [
            entry(f"[{number}]", _ORIGINS[item.kind] + item.text) for number, item in enumerate(sources, 1)
        ]
        for_claims = left_by([]) // 2
        for_sources = min(for_claims, size("\n".join(entries)))
        batches: list[list[tuple[int, str]]] = [[]]
        for index, claim in enumerate(claims):
            for text in split(claim.text, for_claims - _TOKENS_PER_CLAIM - _LABEL_SIZE):
                grown = [*batches[-1], (index, text)]
                if batches[-1] and (len(grown) > MOST_CLAIMS_IN_A_CALL or left_by(grown) < for_sources):
                    batches.append([])
                batches[-1].append((index, text))
            if len(batches) > MAX_PARTS:
                raise TooManyParts
        calls = [(batch, pack) for batch in batches for pack in _packs(entries, left_by(batch))]
        if len(calls) > MAX_PARTS:
            raise TooManyParts
        return calls

    async def _check(
        self, context: Context, batch: list[tuple[int, str]], pack: str, sources: list[Evidence]
    ) -> list[Citation]:
        request = self._request(len(batch), pack, _listed(batch))
        answer = await context.ask(request, numbered(Ruling, len(batch)), self.judge)
        seen = (answer.fields or request.fields)["sources"]
        return await worked(len(seen), lambda: _confirmed(answer.reply.in_order(), seen, sources))

    def _gravity(self, citation: Citation) -> tuple[bool, bool, bool]:
        return (
            citation.status in self.failing,
            citation.status in self.doubtful,
            citation.status != "no_claim",
        )

    def _result(self, cited: list[tuple[Claim, Citation]]) -> StageResult:
        details: dict[str, Any] = {
            "claims": [{"claim": claim.text, **citation._asdict()} for claim, citation in cited]
        }
        real = sum(citation.status != "no_claim" for _, citation in cited)
        if not real:
            return StageResult(outcome="not_applicable", reason="The output makes no claim.", details=details)
        failed = [pair for pair in cited if pair[1].status in self.failing]
        doubted = [pair for pair in cited if pair[1].status in self.doubtful]
        outcome: StageOutcome = "fail" if failed else "uncertain" if doubted else "pass"
        reason = self.all_clear(real)
        if faulty := failed or doubted:
            claim, citation = faulty[0]
            more = f" ({len(faulty) - 1} more of {real})" if faulty[1:] else ""
            reason = f'{_FAULTS[citation.status].format(citation.source)}: "{claim.text}"{more}'
        return StageResult(
            outcome=outcome,
            score=1 - (len(failed) + len(doubted) / 2) / real,
            reason=reason,
            findings=[
                claim.place.model_copy(update={"kind": citation.status})
                for claim, citation in failed + doubted
            ],
            details=details,
        )


_FAULTS: dict[Status, str] = {
    "contradicted": "A claim is contradicted by {}",
    "unsupported": "No source supports a claim",
    "uncited": "The judge's quotation for a claim is not in the source that it cites",
    "doubted": "The judge finds a claim contradicted, by a quotation that is not in the source",
    "disputed": "One passage supports a claim and another, in {}, contradicts it",
}


def _listed(batch: list[tuple[int, str]]) -> str:
    return listing(text for _, text in batch)


def _packs(entries: list[str], limit: int) -> Iterator[str]:
    """The entries in as few texts of `limit` bytes as their order allows.

    Each piece of one keeps its label.
    """
    pack: list[str] = []
    used = 0
    for whole in entries:
        label, _, text = whole.partition(" ")
        for piece in (
            [whole]
            if size(whole) <= limit
            else (f"{label} {each}" for each in split(text, limit - _LABEL_SIZE))
        ):
            if pack and used + size(piece) > limit:
                yield "\n".join(pack)
                pack, used = [], 0
            pack.append(piece)
            used += size(piece) + 1
    yield "\n".join(pack)


def _confirmed(rulings: list[Ruling], seen: str, sources: list[Evidence]) -> list[Citation]:
    """A ruling stands only if its quotation is in the source named, as the judge saw that source."""
    _, *labelled = _LABEL.split(seen)
    shown: dict[int | None, str] = {}
    for number, text in zip(map(int, labelled[::2]), labelled[1::2], strict=True):
        shown[number] = shown.get(number, "") + words(text.removeprefix(_ORIGINS[sources[number - 1].kind]))
    citations = []
    for ruling in rulings:
        if ruling.verdict in ("unsupported", "no_claim"):
            citations.append(Citation(ruling.verdict))
        elif ruling.source and occurs(ruling.quote, shown.get(ruling.source, "")):
            citations.append(Citation(ruling.verdict, sources[ruling.source - 1].id, ruling.quote))
        else:
            citations.append(
                Citation("uncited" if ruling.verdict == "supported" else "doubted", None, ruling.quote)
            )
    return citations


def _across_sources(citations: list[Citation]) -> Citation:
    """One pack of evidence is enough to support a claim, or to contradict it."""
    found = {citation.status: citation for citation in citations}
    if "supported" in found and "contradicted" in found:
        return found["contradicted"]._replace(status="disputed")
    order: tuple[Status, ...] = ("contradicted", "supported", "doubted", "uncited", "unsupported", "no_claim")
    return next(found[status] for status in order if status in found)
