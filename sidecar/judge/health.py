"""Whether a judge is up, and when to try it again. Times are arguments, in seconds."""

from dataclasses import dataclass

from sidecar.judge.protocol import JudgeFault

FAILURES_IN_A_ROW = 3
"""So many time-outs or server errors mean an outage. One may be the fault of its call."""
FIRST_PAUSE = 0.25
LONGEST_PAUSE = 15.0


@dataclass(frozen=True, slots=True)
class Patience:
    outage: float
    """How long calls wait for a judge that is down."""
    rate_limit: float
    """How long they wait for one that is rate-limiting."""
    holds: bool
    """Whether they wait without end for a wrong key or model to be put right."""


class Health:
    """While the judge is down, one call at a time probes it, at growing intervals, and the rest wait."""

    def __init__(self, patience: Patience) -> None:
        self.fault: JudgeFault | None = None
        """Why it is down."""
        self.probing = False
        self.next_probe = 0.0
        self.answers = 0
        self.give_ups = 0
        """A call that began to wait before this last rose waits no longer."""
        self._patience = patience
        self._refusing_until = 0.0
        self._since = 0.0
        self._pause = FIRST_PAUSE
        self._failures = 0

    def available(self, now: float) -> bool:
        return self.fault is None or (not self.probing and now >= self.next_probe)

    def hopeless(self, now: float, give_ups: int) -> bool:
        """Whether a call that began when the count was `give_ups` should stop waiting."""
        return self.fault is not None and (give_ups != self.give_ups or now < self._refusing_until)

    def answered(self, now: float, probe: bool) -> None:
        self.answers += 1
        self._failures = 0
        self._since = now
        # A call sent before the trouble began does not show that it is over, nor lift a `Retry-After`.
        if probe:
            self.fault, self._refusing_until = None, 0.0

    def failed(self, fault: JudgeFault, began: float, now: float, probe: bool) -> None:
        if self.fault is None:
            self._failures += 1
            if fault.kind == "failed" and self._failures < FAILURES_IN_A_ROW:
                return
            self._since, self._pause = now, FIRST_PAUSE
        elif probe:
            self._pause = min(2 * self._pause, LONGEST_PAUSE)
        elif fault.retry_after is None:
            return
        self.fault = fault
        asked = now + (fault.retry_after or 0.0)
        self.next_probe = max(asked, now + self._pause, self.next_probe)
        limit = self._since + self._allowance(fault)
        if now < limit and asked <= limit:
            self.next_probe = min(self.next_probe, limit)
            return
        self.give_ups += 1
        if not self._patience.holds:
            # A caller that tries again gets a fresh probe, unless probes are slow to fail.
            self.next_probe = max(asked, now + (now - began))
        self._refusing_until = self.next_probe

    def _allowance(self, fault: JudgeFault) -> float:
        if fault.kind == "misconfigured":
            return float("inf") if self._patience.holds else 0.0
        return self._patience.rate_limit if fault.kind == "rate_limited" else self._patience.outage
