"""Whether the evidence supports each claim of the output, by a local model."""

from __future__ import annotations

from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from pydantic import model_validator

from sidecar.chain.context import Context, Resources
from sidecar.errors import CheckError
from sidecar.events import AgentOutput, StageResult
from sidecar.events.reading import evidence_dropped
from sidecar.masking import mask_event
from sidecar.models.settings import DEFAULT_EMBEDDER, DEFAULT_NLI
from sidecar.options import Share
from sidecar.stages.grounding import EVIDENCE_DROPPED, NO_CLAIM, Grounding
from sidecar.stages.local.languages import Languages, commonest, knows, main_language, unknown_language
from sidecar.stages.local.support.statements import Statement, statements

if TYPE_CHECKING:
    from sidecar.models.batching import Queued
    from sidecar.models.library import Library
    from sidecar.stages.local.support.cases import Case, Dossier
    from sidecar.stages.local.support.scoring import Scored

MAX_CLAIMS = 500
_MOST_DETAILS = 10


class Brief(NamedTuple):
    """An output's claims, each with its evidence, ready for the model."""

    cases: list[Case]
    english: bool
    readable: bool
    """False if the model cannot read some of the evidence, which may be where the support is."""


class Entailment(Grounding):
    """Checks each claim against the evidence. It fails only what it is sure of, and may be `uncertain`."""

    kind: ClassVar[str] = "entailment"
    needs_whole_event: ClassVar[bool] = True

    model: str = DEFAULT_NLI
    """An NLI cross-encoder, by hub name or folder."""
    embedder: str = DEFAULT_EMBEDDER
    """The sentence-transformers model that picks the evidence of a claim that shares few words with it."""
    threshold: Share = 0.85
    """The least score that passes. The score estimates the chance that every claim is supported."""
    fail_below: Share = 0.07
    """A lower score fails. Scores from here up to `threshold` are `uncertain`."""
    read_all: bool = False
    """Reads every claim of an output that can no longer pass, which gives more findings and takes longer."""
    languages: Languages = ("en",)
    """The ISO 639-1 codes of the languages that both models know, or `any`."""

    @model_validator(mode="after")
    def _thresholds_in_order(self) -> Self:
        if self.fail_below > self.threshold:
            raise ValueError(
                f"fail_below ({self.fail_below:g}) must not be above threshold ({self.threshold:g})"
            )
        return self

    _embedder: str = ""

    def prepare(self, resources: Resources) -> None:
        resources.models.nli(self.model)
        self._embedder = resources.models.embedder(self.embedder).name

    def fingerprint(self) -> Any:
        from sidecar.stages.local.support.combination import fitted

        return fitted().probe.name, self._embedder

    async def check(self, event: AgentOutput, context: Context) -> StageResult:
        from sidecar.stages.local.support.scoring import Stops, score

        library, gaps = context.resources.models, evidence_dropped(event)
        async with library.place(context.queued):
            brief = await self.brief(event, library, context.queued)
            if isinstance(brief, str):
                return StageResult(outcome="not_applicable", reason=brief)
            if isinstance(brief, StageResult):
                return brief
            stops = Stops() if self.read_all or gaps else Stops(self.threshold, self.fail_below)
            scored = await score(brief.cases, library.nli(self.model), brief.english, stops, context.queued)
        if gaps:
            return self._partial_result(scored)
        return self._result(scored, brief.readable, unread=len(brief.cases) - len(scored))

    async def brief(self, event: AgentOutput, library: Library, queued: Queued) -> Brief | StageResult | str:
        """Each claim with its evidence, or why there is nothing to check."""
        opened = await library.compute(partial(self._open, event), queued)
        if isinstance(opened, StageResult | str):
            return opened
        dossier, codes = opened
        vectors = await library.embedder(self.embedder).embed(dossier.texts, queued)
        cases = await library.compute(partial(dossier.cases, vectors), queued)
        readable = all(knows(self.languages, reading.language) for reading in dossier.readings)
        return Brief(cases, codes <= {"en", None}, readable)

    def _open(self, event: AgentOutput) -> tuple[Dossier, set[str | None]] | StageResult | str:
        from sidecar.stages.local.support.cases import Dossier

        # Before it is cut into sentences: a quoted piece of a secret would no longer be known as one.
        event = mask_event(event)
        claims = list(islice(statements(event), MAX_CLAIMS + 1))
        if not claims:
            return NO_CLAIM
        if (found := self.grounds(event)) is None:
            return self.without_evidence(event)
        if all(claim.bare for claim in claims):
            return StageResult(outcome="skipped", reason="The model cannot check a bare yes or no.")
        if len(claims) > MAX_CLAIMS:
            raise CheckError(f"The output has more than {MAX_CLAIMS} claims, the most it checks.", "too_long")
        spoken = main_language(" ".join(claim.text for claim in claims))
        if unread := unknown_language(self.languages, output=spoken):
            return unread
        dossier = Dossier(claims, found)
        if not any(reading.passages for reading in dossier.readings):
            return self.without_evidence(event) if evidence_dropped(event) else _baseless(claims)
        written = commonest((reading.language, reading.size) for reading in dossier.readings)
        return unknown_language(self.languages, evidence=written) or (dossier, {spoken, written})

    def _partial_result(self, scored: list[Scored]) -> StageResult:
        """Support may be in the history that was left out, so only a contradiction is a reason for doubt."""
        checked = [item for item in scored if item.score >= self.threshold or item.contradicted]
        gap = f"{EVIDENCE_DROPPED} {len(scored) - len(checked)} of {len(scored)} claims went unchecked."
        if not checked:
            return StageResult(outcome="skipped", reason=gap)
        result = self._result(checked, readable=False)
        if len(checked) < len(scored):
            result.details["unchecked"] = gap
        if result.outcome != "pass":
            result.reason = f"{result.reason} {EVIDENCE_DROPPED}"
        elif len(checked) < len(scored):
            result.reason = gap
        return result

    def _result(self, scored: list[Scored], readable: bool, unread: int = 0) -> StageResult:
        score = min(item.score for item in scored)
        details: dict[str, Any] = {
            "claims": len(scored) + unread,
            "verbatim": sum(item.case.premise is None and item.score == 1 for item in scored),
        }
        if score >= self.threshold:
            return StageResult(
                outcome="pass", score=score, reason="The evidence supports every claim.", details=details
            )
        if unread:
            details["unchecked"] = (
                f"{unread} of {details['claims']} claims were not read, since the output could not pass."
            )
        failed = score < self.fail_below and readable
        doubted = sorted(
            (item for item in scored if item.score < self.threshold), key=lambda item: item.score
        )
        findings = [
            item.case.statement.place.model_copy(update={"kind": self._kind(item, failed)})
            for item in doubted
        ]
        details["doubted"] = [
            {"claim": item.case.statement.text, "score": item.score, "nearest": item.case.source}
            for item in doubted[:_MOST_DETAILS]
        ]
        verb = {"contradicted": "contradicts", "unsupported": "does not support"}.get(
            findings[0].kind, "may not support"
        )
        return StageResult(
            outcome="fail" if failed else "uncertain",
            score=score,
            reason=f'The evidence {verb} "{doubted[0].case.statement.text}"'
            + (f" ({len(doubted)} of {details['claims']} claims are in doubt)." if len(doubted) > 1 else ""),
            findings=findings,
            details=details,
        )

    def _kind(self, item: Scored, failed: bool) -> str:
        if not failed or item.score >= self.fail_below:
            return "doubtful"
        return "contradicted" if item.contradicted else "unsupported"


def _baseless(claims: list[Statement]) -> StageResult:
    """Retrieval found nothing, and there is no message either, so no model is needed."""
    return StageResult(
        outcome="fail",
        score=0,
        reason=f'The evidence is empty, so it does not support "{claims[0].text}"',
        findings=[claim.place for claim in claims],
        details={"claims": len(claims), "verbatim": 0},
    )
