"""Whether the output is about what was asked."""

from functools import partial
from typing import ClassVar, NamedTuple

from sidecar.chain.context import Context, Resources
from sidecar.chain.stage import Stage
from sidecar.events import AgentOutput, Finding, StageResult
from sidecar.events.reading import as_text, evidence, last_request, messages
from sidecar.options import Share
from sidecar.stages.local.languages import Languages, main_language, unknown_language
from sidecar.stages.local.support.statements import is_abstention
from sidecar.text.refusal import is_refusal
from sidecar.text.sentences import is_pleasantry, sentences

_EARLIER_TURNS = 4
_FEW_WORDS, _FEW_CHARACTERS = 4, 40


class _Texts(NamedTuple):
    output: str
    request: str
    background: list[str]


class Similarity(Stage):
    """Fails an output whose meaning is far from the request. It does not say whether the output is right."""

    kind: ClassVar[str] = "similarity"
    needs_whole_event: ClassVar[bool] = True

    model: str | None = None
    """A sentence-transformers model, by hub name or folder. Default: `models.embedder`."""
    threshold: Share = 0.2
    """The least cosine that passes. The default fits the default model; others have other scales."""
    background: bool = True
    """Also passes an output that is near the latest turns or the evidence, as a summary or a follow-up is."""
    languages: Languages = ("en",)
    """The ISO 639-1 codes of the languages that the model knows, or `any`."""

    _embedder: str = ""

    def prepare(self, resources: Resources) -> None:
        self._embedder = resources.models.embedder(self.model).name

    def fingerprint(self) -> str:
        return self._embedder

    async def check(self, event: AgentOutput, context: Context) -> StageResult:
        library = context.resources.models
        embedder = library.embedder(self.model)
        async with library.place(context.queued):
            texts = await library.compute(partial(self._texts, event), context.queued)
            if isinstance(texts, str):
                return StageResult(outcome="not_applicable", reason=texts)
            if isinstance(texts, StageResult):
                return texts
            output, request = await embedder.embed([texts.output, texts.request], context.queued)
            cosine, nearest = float(output @ request), "request"
            if cosine < self.threshold and texts.background:
                around = float((await embedder.embed(texts.background, context.queued) @ output).max())
                cosine, nearest = max((cosine, nearest), (around, "background"))
        score, details = min(1.0, max(0.0, round(cosine, 4))), {"nearest": nearest}
        if score >= self.threshold:
            reason = f"The output is on topic: its cosine with the {nearest} is {cosine:.2f}."
            return StageResult(outcome="pass", score=score, reason=reason, details=details)
        # "Yes", "42" and "You're welcome" are far from every request, so their distance proves nothing.
        if is_pleasantry(texts.request):
            return StageResult(outcome="not_applicable", reason="The request is a greeting, with no topic.")
        if _has_no_topic(texts.output):
            return StageResult(outcome="not_applicable", reason="The output is too short to have a topic.")
        return StageResult(
            outcome="fail",
            score=score,
            reason=f"The output seems off topic: its cosine with the {nearest} is {cosine:.2f}, "
            f"below {self.threshold:g}.",
            findings=[Finding(kind="off_topic", path="/output")],
            details=details,
        )

    def _texts(self, event: AgentOutput) -> _Texts | StageResult | str:
        """What to compare, or the result of not being able to, or why there is nothing."""
        output, request = as_text(event.output).strip(), last_request(event).strip()
        if not output:
            return "There is no text output."
        if not request:
            return StageResult(outcome="skipped", reason="There is no request to compare the output with.")
        if is_refusal(output):
            return "The output is a refusal."
        if unread := unknown_language(
            self.languages, output=main_language(output), request=main_language(request)
        ):
            return unread
        if not self.background:
            return _Texts(output, request, [])
        turns = [turn.text for turn in messages(event) if turn.role in ("user", "assistant") and turn.text]
        found = [item.text for item in evidence(event) if item.kind in ("source", "tool")]
        return _Texts(output, request, [*turns[-1 - _EARLIER_TURNS : -1], *found])


def _has_no_topic(text: str) -> bool:
    if len(text) <= _FEW_CHARACTERS and len(text.split()) <= _FEW_WORDS:
        return True
    return len(text) <= 200 and all(
        is_pleasantry(part) or is_abstention(part) for *_, part in sentences(text)
    )
