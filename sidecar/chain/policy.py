"""What to do about a failure: `retry(2) -> repair -> escalate`."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple, cast, get_args

from sidecar.events import Verdict
from sidecar.events.results import objections

Move = Literal["retry", "repair", "escalate", "reject", "accept"]

MAX_RETRIES = 100
_STEP = re.compile(r"([a-z]+)(?: *\(([^()]*)\))?")
_QUEUE = re.compile(r"[\w.-]{1,100}")


class PolicyStep(NamedTuple):
    """One move of a policy, such as `retry(2)` or `escalate(ops)`."""

    move: Move
    retries: int = 0
    queue: str = "default"


def parse(policy: str) -> tuple[PolicyStep, ...]:
    """A policy whose steps can all run out ends in `escalate`, so that nothing is dropped."""
    steps = [_step(text.strip()) for text in re.split("->|→", policy)]
    moves = [step.move for step in steps]
    if final := next((move for move in moves[:-1] if move not in ("retry", "repair")), None):
        raise ValueError(f"nothing can follow {final}")
    if len(set(moves)) < len(moves):
        raise ValueError("each step can be used once")
    return (*steps, PolicyStep("escalate")) if moves[-1] in ("retry", "repair") else tuple(steps)


def written(policy: Iterable[PolicyStep]) -> str:
    """The text that `parse` reads, without the steps that can never be reached."""
    texts: dict[Move, str] = {}
    for move, retries, queue in policy:
        texts.setdefault(
            move, {"retry": f"retry({retries})", "escalate": f"escalate({queue})"}.get(move, move)
        )
        if move not in ("retry", "repair"):
            break
    return " -> ".join(texts.values())


def _step(text: str) -> PolicyStep:
    match = _STEP.fullmatch(text)
    if not match or match[1] not in get_args(Move):
        raise ValueError(
            f"{text!r} is no step; use retry(n), repair, escalate(queue) or reject, joined by ->"
        )
    move, argument = cast(Move, match[1]), (match[2] or "").strip()
    if not argument:
        return PolicyStep(move, retries=1 if move == "retry" else 0)
    if move == "retry" and re.fullmatch("[0-9]{1,3}", argument) and 1 <= int(argument) <= MAX_RETRIES:
        return PolicyStep(move, retries=int(argument))
    if move == "escalate" and _QUEUE.fullmatch(argument):
        return PolicyStep(move, queue=argument)
    takes = {"retry": f"a number from 1 to {MAX_RETRIES}", "escalate": "a queue's name"}.get(
        move, "no argument"
    )
    raise ValueError(f"{move} takes {takes}")


def feedback(verdict: Verdict) -> str:
    """What an agent needs to do better: the reason of every stage that objected."""
    reasons = [f"{result.stage}: {result.reason}" for result in objections(verdict.stages)]
    return "\n".join(reasons) or verdict.reason
