"""Runs a chain's quick stages ahead of the others, to learn whether an event has to wait at all."""

from collections.abc import Sequence
from typing import NamedTuple

from sidecar.chain.chain import Step
from sidecar.chain.run import Run
from sidecar.events import StageResult

_NOT_WAITED_FOR = "A later rule failed, and its finding did not wait for this stage."


class Screening(NamedTuple):
    """What the quick stages say of an event."""

    slow: list[str]
    """The other stages that it will reach, unless one of them fails."""
    fails: bool
    """Whether a quick stage fails it, whatever those say."""
    repairs: bool
    """Whether its policy will try a repair, which runs the whole chain again."""

    @property
    def finding_waits(self) -> bool:
        """Whether only the slow stages before it keep a quick stage's finding from its policy."""
        return self.fails and bool(self.slow) and not self.repairs


def screen(run: Run) -> Screening:
    """The results stay in the run, so that no stage runs twice."""
    chain, slow = run.chain, list[str]()
    if run.draw("") >= chain.settings.sample:
        return Screening(slow, False, False)
    if run.event.incomplete:
        run.given = chain.left_out_if_incomplete()
    fails = _fails(run, chain.steps_for(run.event), False, slow)
    doubts = not slow and any(result.outcome == "uncertain" for result in run.given.values())
    if not (fails or doubts):
        return Screening(slow, False, False)
    policy = chain.policies["fail" if fails else "uncertain"]
    first = next(step for step in policy if step.move != "retry" or run.may_retry(step))
    return Screening(slow, fails, first.move == "repair" and not run.event.incomplete)


def go_without(run: Run, screening: Screening) -> Screening:
    """For an event that fails anyway. Its verdict names the slow stages as `unchecked`."""
    for label in screening.slow:
        run.given[label] = StageResult(stage=label, outcome="skipped", reason=_NOT_WAITED_FOR)
    return screening._replace(slow=[])


def _fails(run: Run, steps: Sequence[Step], side_by_side: bool, slow: list[str]) -> bool:
    failed = False
    for step in steps:
        if step.sample < 1 and run.draw(step.label) >= step.sample:
            continue
        if step.members:
            failed |= _fails(run, step.members, step.side_by_side, slow)
        elif step.label in run.given:
            continue
        elif step.quick:
            failed |= run.ahead(step).outcome == "fail"
        else:
            slow.append(step.label)
        if failed and not side_by_side:
            break
    return failed
