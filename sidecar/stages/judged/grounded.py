"""Cite or fail."""

from typing import ClassVar

from sidecar.stages.judged.citing import Citing
from sidecar.stages.judged.rulings import Status


class Grounded(Citing):
    """Every claim is supported by the evidence, with a quotation that is found in it. One call."""

    kind: ClassVar[str] = "grounded"
    failing: ClassVar[frozenset[Status]] = frozenset({"contradicted", "unsupported", "uncited", "doubted"})
    doubtful: ClassVar[frozenset[Status]] = frozenset({"disputed"})

    def all_clear(self, claims: int) -> str:
        return "The one claim is supported." if claims == 1 else f"All {claims} claims are supported."
