"""Scripted replies to the question of every judged stage. They judge nothing."""

import asyncio
import json
import math
import re

from sidecar import Verifier
from sidecar.judge.request import Token
from sidecar.stages.judged.scoring import STEPS
from sidecar.testing import Reply, ScriptedJudge


def entries(text):
    """The texts of a numbered field, by number."""
    _, *found = re.split(r"^\[(\d+)\] ", text, flags=re.MULTILINE)
    return {int(number): entry.strip() for number, entry in zip(found[::2], found[1::2], strict=True)}


def question(call):
    return call.schema["title"] if call.schema else "Text"


def each(call, field, answer):
    return {"items": [{"number": n, **answer(text)} for n, text in entries(call.fields[field]).items()]}


def ruling(verdict, *quotes, note=""):
    """A judge's answer on one claim. Each quotation is a source's number and its words."""
    return {"quotes": [{"source": n, "quote": text} for n, text in quotes], "note": note, "verdict": verdict}


def cites(call):
    """Supports a claim with the source that holds it word for word."""

    def looked_up(claim):
        for number, source in entries(call.fields["sources"]).items():
            if claim in source:
                return ruling("supported", (number, claim))
        return ruling("unsupported")

    return each(call, "claims", looked_up)


def marks(call, grade):
    return each(call, "criteria", lambda _: {"reason": "As scripted.", "grade": grade})


def contrasts(call, first, second):
    return each(
        call, "criteria", lambda _: {"reason": "As scripted.", "first_grade": first, "second_grade": second}
    )


def quality(text):
    """A candidate says how good it is, as a step from 0 to 19. One that does not is very good."""
    stated = re.search(r"quality (\d+)", text)
    return int(stated[1]) if stated else 18


def perfect(call):
    return contrasts(call, *(STEPS[quality(call.fields[slot])] for slot in ("first", "second")))


def opinion(call, good):
    """The reply of a judge that finds the output good, or bad."""
    why, level, side = "As scripted.", 0.9 if good else 0.1, "accept" if good else "reject"
    match question(call):
        case "Assessment":
            return {"reason": why, "confidence": level, "relevance": 0.9}
        case "Solution":
            return {"reasoning": why, "answer": "The scripted answer."}
        case "Comparison":
            return {"reason": why, "agrees": good}
        case "AgreementList":
            return each(call, "other_answers", lambda _: {"reason": why, "agrees": good})
        case "Attack":
            return {"counter_argument": "A scripted quibble." if good else "The scripted criticism."}
        case "Defense":
            return {"defense": "The scripted defence.", "holds": good}
        case "RulingList":
            number, source = next(iter(entries(call.fields["sources"]).items()))
            quote = " ".join(source.partition("\n")[2].split()[:6])
            return each(
                call, "claims", lambda _: ruling("supported" if good else "contradicted", (number, quote))
            )
        case "Audit":
            broken = [] if good else [{"rule": "The scripted rule", "how": why, "severity": "major"}]
            return {"reason": why, "broken_rules": broken, "unperformed_actions": []}
        case "Account":
            goal = {"goal": "The scripted goal", "what_happened": why, "turn": 1}
            return {"goals": [goal | {"status": "met" if good else "dropped"}], "frustration": "none"}
        case "MarkList":
            return marks(call, "S" if good else "B")
        case "ContrastList":
            return perfect(call) if good else contrasts(call, "B", "B")
        case "Vote":
            return {"reason": why, "verdict": str(good).lower(), "confidence": 0.9}
        case "Opening":
            return {"argument": why, "position": side, "counter_argument": "The scripted doubt."}
        case "Closing":
            return {"rebuttal": "The scripted rebuttal.", "vote": side, "confidence": 0.9}
        case "Text":
            said = "Yes" if good else "No"
            return Reply(said, logprobs=[Token(said, {"Yes": math.log(level), "No": math.log(1 - level)})])
    raise AssertionError(f"no scripted reply to {question(call)}")


def approves(call):
    return opinion(call, True)


def objects(call):
    return opinion(call, False)


def as_text(reply):
    content = reply.content if isinstance(reply, Reply) else reply
    return content if isinstance(content, str) else json.dumps(content)


CALLS = {
    "confidence": 1,
    "verification": 2,
    "adversarial": 2,
    "self_consistency": 4,
    "logprob": 1,
    "grounded": 1,
    "faithful": 1,
    "instructions": 1,
    "resolution": 1,
    "rubric": 3,
    "panel": 3,
    "jury": 6,
    "rank": 6,
    "standard": 5,
}
"""Every judged stage, and the calls that `spec` makes of it on `event`."""


def spec(kind):
    return {kind: {"judges": ["a", "b", "c"]}} if kind in ("rubric", "panel", "jury", "rank") else kind


def event(output="Paris is the capital of France.", ticket=""):
    """One that every judged stage applies to."""
    return {
        "input": [
            {"role": "system", "content": "Answer briefly."},
            {"role": "user", "content": f"{ticket}What is the capital of France?"},
        ],
        "output": output,
        "sources": ["The French capital is Paris, on the Seine."],
        "candidates": [{"id": "weak", "output": "Lyon, of quality 3."}, {"id": "strong", "output": output}],
    }


def judged(stage, *script, on=None, judges=None, **settings):
    """One stage's result on `on`, and the scripted judge that it asked. `judges` gives each name a script."""
    judge = ScriptedJudge(*script, **settings)
    named = {name: ScriptedJudge(step, **settings) for name, step in (judges or {}).items()}
    [result] = Verifier(stage, judges=named or {"a": judge}).verify(event() if on is None else on).stages
    return result, named or judge


class RoundTrips:
    """A script that holds its replies until no more calls arrive, and counts how often it lets them go."""

    def __init__(self, script, quiet=0.25):
        self._script, self._quiet = script, quiet
        self._waiting = []
        self.trips = 0

    async def __call__(self, call):
        self._waiting.append(released := asyncio.Event())
        await asyncio.sleep(self._quiet)
        if self._waiting[-1:] == [released]:
            self.trips += 1
            while self._waiting:
                self._waiting.pop().set()
        await released.wait()
        return self._script(call)
