"""What the stages that check claims against evidence share: where it comes from, and what its lack means."""

from typing import Literal

from sidecar.chain.stage import Stage
from sidecar.errors import CheckError
from sidecar.events import AgentOutput, StageResult
from sidecar.events.reading import Evidence, evidence, evidence_dropped, has_evidence

NO_CLAIM = "The output makes no claim."
EVIDENCE_DROPPED = "Evidence is missing, since the start of a long history was left out."


class Grounding(Stage):
    """A stage that checks an output's claims against the evidence of its event."""

    optional: bool = False
    """Whether an event with claims and no evidence may pass, with this stage in `unchecked`.

    By default it is `unverified`.
    """
    evidence: Literal["sources", "prompt"] = "sources"
    """`prompt` says that the passages are in the system or user messages, so that an event needs no
    `sources` or tool results."""

    def grounds(self, event: AgentOutput) -> list[Evidence] | None:
        """None if the event brings no evidence. An empty list says that retrieval found nothing."""
        found = evidence(event, prompt=self.evidence == "prompt")
        return found if found or has_evidence(event) else None

    def without_evidence(self, event: AgentOutput) -> StageResult:
        """The result for an event that has claims and no grounds. Raises `CheckError` unless `optional`."""
        if evidence_dropped(event):
            reason = EVIDENCE_DROPPED
        elif self.evidence == "prompt":
            reason = "The event has no evidence: no system or user message, sources or tool results."
        else:
            reason = "The event has no evidence: no sources field and no tool results."
        if not self.optional:
            raise CheckError(reason, "no_evidence")
        return StageResult(outcome="skipped", reason=reason)
