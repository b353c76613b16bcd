"""An output may add to its sources, and may not contradict them."""

from typing import ClassVar

from sidecar.stages.judged.citing import Citing
from sidecar.stages.judged.rulings import Status


class Faithful(Citing):
    """No claim contradicts the evidence. One call."""

    kind: ClassVar[str] = "faithful"
    failing: ClassVar[frozenset[Status]] = frozenset({"contradicted", "disputed"})
    doubtful: ClassVar[frozenset[Status]] = frozenset({"doubted"})

    def all_clear(self, claims: int) -> str:
        return (
            "The one claim is not contradicted."
            if claims == 1
            else f"None of {claims} claims is contradicted."
        )
