"""Checking each claim against all of the evidence, for `grounded` and `faithful`."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from pydantic import Field

from sidecar.chain.context import Context
from sidecar.errors import CheckError
from sidecar.events import AgentOutput, StageResult
from sidecar.events.reading import evidence_dropped
from sidecar.events.verdict import StageOutcome
from sidecar.judge.request import MAX_PARTS, PlannedCall, Request
from sidecar.stages.grounding import EVIDENCE_DROPPED, NO_CLAIM, Grounding
from sidecar.stages.judged.base import SoleJudge, fitted, not_applicable, room, together, worked
from sidecar.stages.judged.exhibits import Exhibit, exhibits, packs, written
from sidecar.stages.judged.parts import TooManyParts, size, split
from sidecar.stages.judged.render import listing
from sidecar.stages.judged.replies import numbered
from sidecar.stages.judged.rulings import (
    CHECK,
    NOT_CLAIMS,
    OF_AGENTS,
    Citation,
    Ruling,
    Status,
    across_packs,
    confirmed,
)
from sidecar.stages.judged.statements import Claim, statements

MOST_CLAIMS_IN_A_CALL = 40
_TOKENS_PER_CLAIM = 160
_LABEL_SIZE = 24

Batch = list[tuple[int, str]]
"""Claims, or pieces of a huge one, each with the claim's index."""


class Citing(SoleJudge, Grounding):
    """Both stages ask the same question, so in one chain the second is served from the cache."""

    version: ClassVar[int] = 2
    prompts: ClassVar[tuple[str, ...]] = (CHECK, OF_AGENTS)
    failing: ClassVar[frozenset[Status]]
    doubtful: ClassVar[frozenset[Status]]

    path: str = Field(default="", pattern=r"^(/[^/]+)*$")
    """For a JSON output, a pointer to the part to check, such as `/answer`.

    By default, or where the output has no such part, all of it.
    """

    @abstractmethod
    def all_clear(self, claims: int) -> str:
        """The reason for a pass."""

    def plan(self) -> Sequence[PlannedCall]:
        return [PlannedCall(self.judge, self._request(CHECK, 1).max_tokens)]

    async def assess(self, event: AgentOutput, context: Context) -> StageResult:
        length = len(event.to_bytes())
        claims = await worked(length, lambda: statements(event, self.path))
        if not claims:
            return not_applicable(NO_CLAIM)
        grounds = self.grounds(event)
        if grounds is None:
            return self.without_evidence(event)
        sources = await worked(length, lambda: exhibits(event, grounds))
        of_an_agent = event.tool_calls or any(item.kind in ("tool", "system") for item in grounds)
        prompt = f"{CHECK}\n\n{OF_AGENTS}" if of_an_agent else CHECK
        widest = room(context, self.judge, self._request(prompt, 0))

        errors: list[CheckError] = []

        async def answered(batch: Batch, pack: str) -> list[Citation]:
            try:
                return await self._check(context, prompt, batch, pack, sources)
            except CheckError as error:
                if error.code == "too_long":
                    raise
                errors.append(error)
                return [Citation("unchecked")] * len(batch)

        async def attempt(limit: int) -> dict[tuple[int, str], list[Citation]]:
            errors.clear()
            calls = await worked(
                length, lambda: self._calls(context, prompt, claims, sources, widest - limit)
            )
            answers = await together(answered(*call) for call in calls)
            found: dict[tuple[int, str], list[Citation]] = {}
            for (batch, _), citations in zip(calls, answers, strict=True):
                for piece, citation in zip(batch, citations, strict=True):
                    found.setdefault(piece, []).append(citation)
            return found

        by_piece = await fitted(length, widest, attempt)
        by_claim: list[list[Citation]] = [[] for _ in claims]
        for (index, _), citations in by_piece.items():
            by_claim[index].append(across_packs(citations))
        gravest = [max(found, key=self._gravity) for found in by_claim]
        if evidence_dropped(event):
            gravest = [_allowing_for_a_gap(citation) for citation in gravest]
        gap = str(errors[0]) if errors else EVIDENCE_DROPPED
        result = self._result(list(zip(claims, gravest, strict=True)), gap)
        if errors:
            # What the other calls found stands, but they cannot pass the output.
            if result.outcome not in ("fail", "uncertain"):
                raise errors[0]
            result.details.setdefault("unchecked", gap)
        return result

    def _request(self, prompt: str, claims: int, sources: str = "", listed: str = "") -> Request:
        longest = self.max_tokens or _TOKENS_PER_CLAIM * (claims + 1)
        return Request(prompt, {"sources": sources, "claims": listed}, max_tokens=longest)

    def _calls(
        self, context: Context, prompt: str, claims: list[Claim], sources: list[Exhibit], unusable: int
    ) -> list[tuple[Batch, str]]:
        """Batches of claims, each against every pack of evidence. Only a huge claim is itself divided."""

        def left_by(batch: Batch) -> int:
            request = self._request(prompt, len(batch), listed=_listed(batch))
            return room(context, self.judge, request) - unusable

        whole = sum(size(written(n, each.origin, each.text)) + 1 for n, each in enumerate(sources, 1))
        for_claims = left_by([]) // 2
        for_sources = min(for_claims, whole)
        batches: list[Batch] = [[]]
        for index, claim in enumerate(claims):
            for text in split(claim.text, for_claims - _TOKENS_PER_CLAIM - _LABEL_SIZE):
                grown = [*batches[-1], (index, text)]
                if batches[-1] and (len(grown) > MOST_CLAIMS_IN_A_CALL or left_by(grown) < for_sources):
                    batches.append([])
                batches[-1].append((index, text))
            if len(batches) > MAX_PARTS:
                raise TooManyParts
        calls = [(batch, pack) for batch in batches for pack in packs(sources, left_by(batch))]
        if len(calls) > MAX_PARTS:
            raise TooManyParts
        return calls

    async def _check(
        self, context: Context, prompt: str, batch: Batch, pack: str, sources: list[Exhibit]
    ) -> list[Citation]:
        request = self._request(prompt, len(batch), pack, _listed(batch))
        answer = await context.ask(request, numbered(Ruling, len(batch)), self.judge)
        seen = (answer.fields or request.fields)["sources"]
        return await worked(len(seen), lambda: confirmed(answer.reply.in_order(), seen, sources))

    def _gravity(self, citation: Citation) -> tuple[bool, bool, bool]:
        status = citation.status
        return status in self.failing, status in self.doubtful, status not in NOT_CLAIMS

    def _result(self, cited: list[tuple[Claim, Citation]], gap: str) -> StageResult:
        """`gap` says why claims went unchecked, if any did."""
        details: dict[str, Any] = {"claims": [_described(*pair) for pair in cited]}
        real = sum(citation.status not in NOT_CLAIMS for _, citation in cited)
        if not real:
            return StageResult(outcome="not_applicable", reason=NO_CLAIM, details=details)
        failed = [pair for pair in cited if pair[1].status in self.failing]
        doubted = [pair for pair in cited if pair[1].status in self.doubtful]
        outcome: StageOutcome = "fail" if failed else "uncertain" if doubted else "pass"
        reason = self.all_clear(real)
        if unchecked := sum(citation.status == "unchecked" for _, citation in cited):
            reason = details["unchecked"] = f"{gap} {unchecked} of {real} claims went unchecked."
        if faulty := failed or doubted:
            claim, citation = faulty[0]
            more = f" ({len(faulty) - 1} more of {real})" if faulty[1:] else ""
            reason = f'{_FAULTS[citation.status].format(citation.source)}: "{claim.text}"{more}'
        return StageResult(
            outcome=outcome,
            score=1 - (len(failed) + (len(doubted) + unchecked) / 2) / real,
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
    "uncited": "The judge's quotation for a claim is not in the source that it cites, or says nothing",
    "doubted": "The judge finds a claim contradicted, by a quotation that is not in the source",
    "disputed": "One passage supports a claim and another, in {}, contradicts it",
}


def _listed(batch: Batch) -> str:
    return listing(text for _, text in batch)


def _allowing_for_a_gap(citation: Citation) -> Citation:
    """What supports a claim may be in the history that was left out. A contradiction still stands."""
    lacks_support = citation.status in ("unsupported", "uncited")
    return citation._replace(status="unchecked") if lacks_support else citation


def _described(claim: Claim, citation: Citation) -> dict[str, Any]:
    quotes = [{"source": source, "quote": quote} for source, quote in citation.quotes]
    first = quotes[0] if quotes else {"source": None, "quote": None}
    return {
        "claim": claim.text,
        "status": citation.status,
        **first,
        "more": quotes[1:],
        "note": citation.note,
    }
