"""Whether a judge is up, and when to try it again. Times are arguments, in seconds."""

from dataclasses import dataclass

from sidecar.judge.protocol import JudgeFault

FAILURES_IN_A_ROW = 3
"""So many failures put the judge in doubt. Fewer are left to the calls that met them."""
REFUSALS_IN_A_ROW = 5
"""The same for texts that it refuses, as a content filter does, and as some closed accounts do."""
FIRST_PAUSE = 0.25
LONGEST_PAUSE = 15.0
LONGEST_RETRY_AFTER = 60.0
"""A longer wait is checked this often, since a limit can be raised or a bill paid in the meantime."""


@dataclass(frozen=True, slots=True)
class Patience:
    """How long calls wait for a judge before they give up."""

    outage: float
    """How long calls wait for a judge that is down."""
    rate_limit: float
    """How long they wait for one that is rate-limiting."""
    holds: bool
    """Whether they wait without end for a wrong key or model to be put right."""

    def allowance(self, fault: JudgeFault) -> float:
        if fault.kind in ("misconfigured", "rejected"):
            return float("inf") if self.holds else 0.0
        return self.rate_limit if fault.kind == "rate_limited" else self.outage


class Health:
    """While the judge is down, one call at a time probes it, at growing intervals, and the rest wait.

    A fault that a text may have caused does not take it down. Several in a row put it in doubt, which
    holds up no other call, and a probe then decides.
    """

    def __init__(self, patience: Patience) -> None:
        self.patience = patience
        self.fault: JudgeFault | None = None
        """Why it is down."""
        self.doubted = False
        self.probing = False
        self.next_probe = 0.0
        self.proven = float("-inf")
        """When the latest of the calls that it has answered began."""
        self.give_ups = 0
        """A call that began to wait before this last rose waits no longer."""
        self._refusing_until = 0.0
        self._since = 0.0
        self._pause = FIRST_PAUSE
        self._failures = 0
        self._refused_since: float | None = None

    def available(self, now: float) -> bool:
        return self.fault is None or (not self.probing and now >= self.next_probe)

    def hopeless(self, now: float, give_ups: int) -> bool:
        """Whether a call that began when the count was `give_ups` should stop waiting."""
        return self.fault is not None and (give_ups != self.give_ups or now < self._refusing_until)

    def answered(self, began: float, now: float, probe: bool) -> None:
        self.proven = max(self.proven, began)
        self._since = now
        # A call sent before the trouble began does not show that it is over, nor lift a `Retry-After`.
        if probe or self._refused_since is None or began >= self._refused_since:
            self._failures, self._refused_since, self.doubted = 0, None, False
        if probe:
            self.fault, self._refusing_until = None, 0.0

    def suspect(self, fault: JudgeFault, began: float) -> None:
        """Counts a failure that may be its text's doing."""
        refused = fault.kind == "rejected"
        if refused and self._refused_since is None:
            self._refused_since = began
        self._failures += 1
        self.doubted |= self._failures >= (REFUSALS_IN_A_ROW if refused else FAILURES_IN_A_ROW)

    def failed(self, fault: JudgeFault, began: float, now: float, probe: bool) -> None:
        """Takes the judge down, or keeps it so."""
        if self.fault is None:
            self._since, self._pause = now, FIRST_PAUSE
        elif probe:
            self._pause = min(2 * self._pause, LONGEST_PAUSE)
        elif fault.retry_after is None:
            return
        self.fault, holds = fault, self.patience.holds
        wait = fault.retry_after or 0.0
        asked = now + (min(wait, LONGEST_RETRY_AFTER) if holds else wait)
        self.next_probe = max(asked, now + self._pause, self.next_probe)
        limit = self._since + self.patience.allowance(fault)
        if now < limit and (holds or asked <= limit):
            self.next_probe = min(self.next_probe, limit)
            return
        self.give_ups += 1
        if not holds:
            # A caller that tries again gets a fresh probe, unless probes are slow to fail.
            self.next_probe = max(min(asked, now + LONGEST_RETRY_AFTER), now + (now - began))
        self._refusing_until = self.next_probe
