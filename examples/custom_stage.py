"""A stage of your own, used by name like a built-in one. Needs no judge.

python examples/custom_stage.py
"""

import re

from sidecar import AgentOutput, Context, Finding, Stage, StageResult, Verifier, register


@register("discount")
class Discount(Stage):
    """Fails a reply that offers more off than agents may."""

    most: int = 10
    """In percent. A stage's fields are its options in the config."""

    def check(self, event: AgentOutput, context: Context) -> StageResult:
        if not isinstance(event.output, str):
            return StageResult(outcome="not_applicable", reason="The output is not text.")
        findings = [
            Finding(kind="discount", path="/output", start=offer.start(), end=offer.end())
            for offer in re.finditer(r"\b(\d{1,3}) ?% off", event.output)
            if int(offer[1]) > self.most
        ]
        if findings:
            return StageResult(
                outcome="fail", reason=f"Offers more than {self.most}% off.", findings=findings
            )
        return StageResult(outcome="pass")


verifier = Verifier(config={"chains": {"sales": {"stages": ["secrets", {"discount": {"most": 15}}]}}})
for reply in ("I can give you 15% off.", "For you, 40% off."):
    verdict = verifier.verify(output=reply)
    print(f"{verdict.outcome}: {verdict.reason}")
