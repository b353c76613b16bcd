"""Stages that give the result which the event's metadata tells them to."""

from sidecar import Stage, StageResult, register
from sidecar.errors import CheckError


@register("told")
class Told(Stage):
    """`metadata[name]` is an outcome, or a score for an uncertain result."""

    @property
    def quick(self):
        return True

    def check(self, event, context):
        told = event.metadata[self.name]
        if told == "error":
            raise CheckError("It is down.", "judge_unavailable")
        if isinstance(told, str):
            return StageResult(outcome=told, reason=f"{self.name} says {told}.")
        return StageResult(outcome="uncertain", score=told)


TIERS = [{"told": {"name": "cheap"}}, {"told": {"name": "last"}}]


def told(number, cheap, last):
    return {
        "id": f"e{number}",
        "input": "Hi",
        "output": f"Answer {number}",
        "metadata": {"cheap": cheap, "last": last},
    }


def teaching_events(count=100):
    """Failures that score up to 0.5: enough for a first threshold at a recall of 0.9."""
    return [told(f"-lesson-{number}", number / count / 2, "fail") for number in range(count)]
