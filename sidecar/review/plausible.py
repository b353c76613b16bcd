"""What the review role asks of a verdict, beyond its schema."""

import re

from sidecar.errors import InputError
from sidecar.events import Verdict
from sidecar.events.followups import LEAST_PROBABILITY
from sidecar.events.wire import MAX_NAME
from sidecar.review.failure_rate import verdict_counts

FAR_FUTURE = 1e11
_ID = re.compile(rf"\w[\w.:-]{{0,{MAX_NAME - 1}}}", re.ASCII)
_MOST = 1e30


def plausible(verdict: Verdict) -> Verdict:
    """Refuses what no chain gives. One such number would spoil every sum that it entered."""
    if not _ID.fullmatch(verdict.id):
        raise InputError(
            f"A verdict id has 1 to {MAX_NAME} letters, digits and `_.:-`, so that it fits a URL."
        )
    if not 0 <= verdict.time.timestamp() <= FAR_FUTURE:
        raise InputError("The verdict's time is out of range.")
    if verdict.probability and not LEAST_PROBABILITY <= verdict.probability <= 1:
        raise InputError("The verdict's probability is out of range.")
    amounts: list[float] = [*verdict_counts(verdict).values()]
    for result in verdict.stages:
        for usage in (result.usage, *(result.judges or {}).values()):
            amounts += usage.calls, usage.input_tokens, usage.output_tokens, usage.cost_usd or 0
    if not all(abs(amount) <= _MOST for amount in amounts):
        raise InputError("The verdict's usage is out of range.")
    return verdict
