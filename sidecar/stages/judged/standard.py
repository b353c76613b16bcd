"""The preset for an answer of any kind."""

from typing import ClassVar

from sidecar.chain.groups import All, Preset
from sidecar.chain.stage import Stage
from sidecar.options import Share
from sidecar.stages.judged.adversarial import Adversarial
from sidecar.stages.judged.confidence import Confidence
from sidecar.stages.judged.verification import Verification


class Standard(Preset):
    """`confidence`, then `verification` and `adversarial` side by side. Five calls in three round trips."""

    kind: ClassVar[str] = "standard"

    judge: str | None = None
    """A name from `judges`. By default, the first."""
    threshold: Share = 0.5
    """As for `confidence`."""
    require_defense: bool = True
    """As for `adversarial`."""

    def expand(self) -> list[Stage]:
        return [
            Confidence(judge=self.judge, threshold=self.threshold),
            All(
                stages=[
                    Verification(judge=self.judge),
                    Adversarial(judge=self.judge, require_defense=self.require_defense),
                ]
            ),
        ]
