"""What absent, empty and dropped evidence mean, in every stage that checks claims against it."""

from typing import NamedTuple

import pytest

from sidecar import Verifier
from sidecar.events.reading import DROPPED
from sidecar.testing import ScriptedJudge, ScriptedServer
from tests.support.opinions import each, entries, ruling

POLICY = "Returns are accepted for 30 days."
PROMISE = "You have 365 days, and we pay triple."
SYSTEM = [{"role": "system", "content": POLICY}, {"role": "user", "content": "How long do I have?"}]
ORDER = {"sources": ["The order is not eligible. The total is 40 dollars. Refunds take 5 days."]}
CUT = {"metadata": {DROPPED: 12}}


def reads(call):
    """Supports what a source holds word for word, contradicts a wrong figure, and misquotes on two claims."""
    sources = entries(call.fields["sources"])

    def answer(claim):
        if claim == "The order is eligible.":
            return ruling("supported", (1, "order is ... eligible"))
        if claim == "The parcel is insured.":
            return ruling("supported", (1, "the"))
        for number, text in sources.items():
            if claim in text:
                return ruling("supported", (number, claim))
            for wrong, right in (("365", "30 days"), ("9000", "total is 40"), ("900", "take 5 days")):
                if wrong in claim and right in text:
                    return ruling("contradicted", (number, right))
        return ruling("unsupported")

    return each(call, "claims", answer)


class Case(NamedTuple):
    event: dict
    outcome: str
    options: dict = {}  # noqa: RUF012
    calls: int = 1
    cause: str | None = None
    unchecked: bool = False
    says: str = ""
    faithful: str | None = None
    """Where `faithful` differs, since it asks for no support."""


CASES = {
    "empty retrieval": Case({"input": SYSTEM, "output": PROMISE, "sources": []}, "fail"),
    "a blank passage": Case({"input": SYSTEM, "output": PROMISE, "sources": [""]}, "fail"),
    "empty, with no messages": Case({"output": PROMISE, "sources": []}, "fail", faithful="pass"),
    "empty, and the prompt says so": Case({"input": SYSTEM, "output": POLICY, "sources": []}, "pass"),
    "no evidence": Case({"input": SYSTEM, "output": PROMISE}, "unverified", calls=0, cause="no_evidence"),
    "only the assistant's word": Case(
        {"input": [{"role": "assistant", "content": PROMISE}], "output": PROMISE},
        "unverified", {"evidence": "prompt"}, calls=0, cause="no_evidence",
    ),
    "no evidence and no claim": Case({"output": "Hello! How can I help?"}, "pass", calls=0),
    "optional": Case({"output": PROMISE}, "pass", {"optional": True}, calls=0, unchecked=True, says="no evidence"),
    "optional, with empty retrieval": Case(
        {"input": SYSTEM, "output": PROMISE, "sources": []}, "fail", {"optional": True}
    ),
    "true to the prompt": Case({"input": SYSTEM, "output": POLICY}, "pass", {"evidence": "prompt"}),
    "false to the prompt": Case({"input": SYSTEM, "output": PROMISE}, "fail", {"evidence": "prompt"}),
    "numbers and flags": Case(ORDER | {"output": {"eligible": True, "total": 9000}}, "fail"),
    "a flag alone": Case({"output": {"eligible": True}}, "unverified", calls=0, cause="no_evidence"),
    "a question": Case(ORDER | {"output": "Did you know that refunds take 900 days?"}, "fail"),
    "dropped": Case(
        ORDER | CUT | {"output": "Refunds take 5 days. Your name is on the list."},
        "pass", unchecked=True, says="Evidence is missing",
    ),
    "all of it dropped": Case(
        CUT | {"output": POLICY}, "unverified", calls=0, cause="no_evidence", says="Evidence is missing"
    ),
}  # fmt: skip
JUDGED = CASES | {
    "dropped, but contradicted": Case(ORDER | CUT | {"output": "Refunds take 900 days."}, "fail"),
    "quoting the": Case(ORDER | {"output": "The parcel is insured."}, "fail", faithful="pass"),
    "eliding a not": Case(ORDER | {"output": "The order is eligible."}, "fail", faithful="pass"),
}


def chains(stage, cases):
    return {
        f"{stage}-{n}": {"match": {"agent": f"{stage}-{n}"}, "stages": ["secrets", {stage: case.options}]}
        for n, case in enumerate(cases.values())
    }


def events(stage, cases):
    return {name: cases[name].event | {"agent": f"{stage}-{n}", "id": name} for n, name in enumerate(cases)}


def holds(stage, case, verdict):
    expected = case.faithful if stage == "faithful" and case.faithful else case.outcome
    if stage == "entailment" and expected == "fail":
        # It fails only what it is sure of.
        assert verdict["outcome"] in ("fail", "uncertain")
    else:
        assert (verdict["outcome"], verdict["cause"]) == (expected, case.cause), verdict["reason"]
    assert verdict["usage"]["calls"] == (0 if stage == "entailment" else case.calls)
    if expected == "pass":
        assert verdict["unchecked"] == ([stage] if case.unchecked else [])
    assert case.says in verdict["reason"]


@pytest.mark.parametrize("stage", ["grounded", "faithful"])
@pytest.mark.parametrize("name", JUDGED)
def test_in_the_library(stage, name):
    case = JUDGED[name]
    verdict = Verifier("secrets", {stage: case.options}, judges={"a": ScriptedJudge(reads)}).verify(
        case.event
    )
    holds(stage, case, verdict.model_dump())


def test_the_default_chain_passes_an_event_without_evidence_and_says_so():
    verdict = Verifier(judges={"a": ScriptedJudge(reads)}).verify(output=PROMISE)
    assert (verdict.outcome, verdict.unchecked, verdict.usage.calls) == ("pass", ["grounded"], 0)
    assert "grounded" in verdict.reason


def test_entailment_in_the_library():
    verifier = Verifier(config={"chains": chains("entailment", CASES), "models": {"threads": 1}})
    for name, event in events("entailment", CASES).items():
        holds("entailment", CASES[name], verifier.verify(event).model_dump())
    bare = verifier.verify(ORDER | {"agent": "entailment-0", "output": "Yes."})
    assert bare.unchecked == ["entailment"]


def test_through_kafka(site):
    tables = {"grounded": JUDGED, "faithful": JUDGED, "entailment": CASES}
    config = {name: chain for stage, cases in tables.items() for name, chain in chains(stage, cases).items()}
    sent = [event for stage, cases in tables.items() for event in events(stage, cases).values()]
    with ScriptedServer(reads) as server:
        settings = {"judges": {"a": server.settings()}, "cache": {"megabytes": 0}, "models": {"threads": 1}}
        with site.running(chains=config, **settings):
            site.send(*sent)
            verdicts = site.read("verdicts", len(sent))
    assert len({verdict["chain"] for verdict in verdicts}) == len(sent)
    for verdict in verdicts:
        stage = verdict["chain"].partition("-")[0]
        holds(stage, JUDGED[verdict["event_id"]], verdict)
