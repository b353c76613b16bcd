"""What a verdict amounts to, when chains are measured or compared."""

from sidecar.replay.history import LASTING


def flags(outcome: str, action: str) -> bool:
    """Whether a verdict stops the output or shows it to someone. A doubt that is accepted does neither."""
    return outcome == "fail" or action not in ("accept", "none")


def was_cut_short(outcome: str, cause: str | None) -> bool:
    """Whether a judge, a budget or a fault kept the chain from saying what it otherwise would."""
    return outcome == "unverified" and cause not in (None, *LASTING)
