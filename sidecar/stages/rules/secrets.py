"""The `secrets` stage."""

from typing import Any

from sidecar.chain.context import Context, Resources
from sidecar.chain.stage import Stage
from sidecar.events import AgentOutput, Finding, StageResult
from sidecar.events.results import passed
from sidecar.masking import repair, scan
from sidecar.masking.values import has_no_secret, is_clean, locate
from sidecar.stages.rules.parts import MAX_FINDINGS, arguments, replies, tally


class Secrets(Stage):
    """Fails an output, a candidate or a tool call's arguments that hold a credential."""

    kind = "secrets"

    allow: tuple[str, ...] = ()
    """Kinds of finding to let through, such as `jwt` for an agent that hands out session tokens."""

    @property
    def quick(self) -> bool:
        return True

    def prepare(self, resources: Resources) -> None:
        scan.database()

    def check(self, event: AgentOutput, context: Context) -> StageResult:
        given = event.as_given().output
        if event.tool_calls or event.candidates or not is_clean(given):
            findings = self._findings(replies(event) + arguments(event))
            if not findings and given is not event.output:
                # A provider's whole reply also holds reasoning, and fields that are no part of its text.
                findings = [Finding(kind=each.kind, path="/output") for each in self._findings([("", given)])]
            if findings:
                reason = f"Found a credential: {tally(findings)}."
                return StageResult(outcome="fail", score=0.0, reason=reason, findings=findings[:MAX_FINDINGS])
        return passed("No credentials found.")

    def _findings(self, parts: list[tuple[str, Any]]) -> list[Finding]:
        return [
            finding
            for path, value in parts
            if not has_no_secret(value)
            for finding, hit in locate(value, path, scan.secrets, screen=False)
            if hit.sure and hit.kind not in self.allow
        ]

    def repaired(self, event: AgentOutput) -> Any:
        """The output, with a placeholder for each credential or part of one."""
        return repair(
            event.output, lambda text: [hit for hit in scan.secrets(text) if hit.kind not in self.allow]
        )
