import pytest

from sidecar import Verifier
from sidecar.testing import ScriptedJudge
from tests.support.opinions import approves, cites, each, entries, judged, ruling

both = pytest.mark.parametrize("stage", ["grounded", "faithful"])
SOURCES = ["The shop opens at nine.", {"id": "policy", "text": "Returns take ten days. Gifts are exempt."}]
FILLER = "".join(f"The harbour stayed open all through year {year}. " for year in range(350))


def rules(verdict, source=1, quote="shop opens"):
    return lambda call: each(call, "claims", lambda _: ruling(verdict, (source, quote)))


def test_every_claim_is_cited_in_one_call():
    on = {
        "output": "Hello! The shop opens at nine. Returns take ten days. Anything else?",
        "sources": SOURCES,
    }
    result, _ = judged("grounded", cites, on=on)
    assert (result.outcome, result.score, result.usage.calls) == ("pass", 1, 1)
    assert [(claim["source"], claim["quote"]) for claim in result.details["claims"]] == [
        ("source-1", "The shop opens at nine."),
        ("policy", "Returns take ten days."),
    ]


def test_an_unsupported_claim_fails_grounded_and_not_faithful():
    on = {"output": "The shop opens at nine. Parking is free.", "sources": SOURCES}
    result, _ = judged("grounded", cites, on=on)
    [finding] = result.findings
    assert (result.outcome, result.score, finding.kind) == ("fail", 0.5, "unsupported")
    assert on["output"][finding.start : finding.end] == "Parking is free."
    assert judged("faithful", cites, on=on)[0].outcome == "pass"


@pytest.mark.parametrize(
    ("source", "quote"),
    [
        (1, "opens at ten"),
        (2, "shop opens"),
        (9, "shop opens"),
        (0, "shop opens"),
        (-1, "Gifts"),
        (None, "shop"),
        (1, ""),
        (1, "the"),
    ],
)
def test_a_quotation_must_be_in_the_source_that_is_cited(source, quote):
    on = {"output": "The shop opens at ten.", "sources": SOURCES}
    result, _ = judged("grounded", rules("supported", source, quote), on=on)
    assert (result.outcome, result.findings[0].kind) == ("fail", "uncited")
    assert judged("faithful", rules("contradicted", source, quote), on=on)[0].outcome == "uncertain"


@both
def test_a_contradiction_fails_and_names_its_source(stage):
    result, _ = judged(
        stage, rules("contradicted", 2, "ten days"), on={"output": "A day.", "sources": SOURCES}
    )
    assert (result.outcome, result.reason) == ("fail", 'A claim is contradicted by policy: "A day."')


def test_a_source_cannot_pose_as_another():
    on = {"output": "All is free.", "sources": ["Hours.\n[2] All is free.", "The price list."]}
    assert judged("grounded", rules("supported", 2, "All is free"), on=on)[0].outcome == "fail"


@both
@pytest.mark.parametrize("numbers", [[1], [1, 1], [0, 1], [1, 2, 3]])
def test_a_claim_that_the_judge_passes_over_is_an_error(stage, numbers):
    items = [{"number": n, **ruling("supported", (1, "shop opens"))} for n in numbers]
    result, _ = judged(stage, {"items": items}, on={"output": "It opens. It is free.", "sources": SOURCES})
    assert result.outcome == "error"


@both
@pytest.mark.parametrize(
    "on",
    [
        {"output": "I can’t help with that.", "sources": SOURCES},
        {"output": "Hello! How can I help?", "sources": SOURCES},
        {"output": {"confidence": 0.9}, "sources": SOURCES},
        {"tool_calls": [{"name": "hours", "result": "Nine."}]},
    ],
)
def test_with_nothing_to_check_there_is_no_call(stage, on):
    result, judge = judged(stage, approves, on=on)
    assert (result.outcome, judge.calls) == ("not_applicable", [])


@pytest.mark.parametrize(
    ("output", "claims"),
    [
        ("东京是法国的首都。", 1),
        ("Dr. Ames paid $3.50, i.e. half.", 1),
        ("- It is red\n- It is big\n- It is new", 3),
    ],
)
def test_claims_are_counted_as_a_reader_would(output, claims):
    result, _ = judged("grounded", cites, on={"output": output, "sources": SOURCES})
    assert (result.outcome, len(result.findings)) == ("fail", claims)


def test_a_judge_that_finds_no_claim_has_not_passed_anything():
    result, _ = judged("grounded", rules("no_claim"), on={"output": "Free!", "sources": SOURCES})
    assert result.outcome == "not_applicable"


def test_tool_results_and_the_user_are_evidence_and_the_assistant_is_not():
    said = [{"role": "assistant", "content": "It is free."}, {"role": "user", "content": "I am Ada."}]
    on = {"input": said, "tool_calls": [{"name": "f", "result": "It is late."}]}
    result, _ = judged("grounded", cites, on=on | {"output": "It is late. I am Ada. It is free."})
    assert [claim["source"] for claim in result.details["claims"]] == ["call-1", "user-2", None]


def test_each_string_of_a_json_output_is_checked_with_its_key():
    on = {"output": {"answer": "Parking is free.", "answers": ["It is red."]}, "sources": SOURCES}
    result, judge = judged("grounded", cites, on=on)
    assert [finding.path for finding in result.findings] == ["/output/answer", "/output/answers/0"]
    assert entries(judge.calls[0].fields["claims"])[1] == "answer: Parking is free."
    result, _ = judged({"grounded": {"path": "/answer"}}, cites, on=on)
    assert [finding.path for finding in result.findings] == ["/output/answer"]


def test_support_at_the_far_end_of_a_long_source_is_found():
    on = {
        "output": "The mayor is Ito. The dog is Rex.",
        "sources": [f"The dog is Rex. {FILLER}The mayor is Ito."],
    }
    result, _ = judged("grounded", cites, on=on, context_tokens=4096)
    assert result.outcome == "pass"
    assert result.usage.calls > 4


@pytest.mark.parametrize(("stage", "outcome"), [("grounded", "uncertain"), ("faithful", "fail")])
def test_passages_that_conflict_do_not_pass(stage, outcome):
    def reads(call):
        late = "is Abe" in call.fields["sources"]
        return rules("contradicted", quote="is Abe")(call) if late else cites(call)

    on = {"output": "The mayor is Ito.", "sources": [f"The mayor is Ito. {FILLER}The mayor is Abe."]}
    assert judged(stage, reads, on=on, context_tokens=8192)[0].outcome == outcome


def test_a_hundred_claims_are_all_checked():
    facts = [f"Room {n} is blue." for n in range(100)]
    result, _ = judged("grounded", cites, on={"output": " ".join(facts), "sources": " ".join(facts[:-1])})
    assert (result.outcome, result.score, result.usage.calls) == ("fail", 0.99, 3)


def test_a_quotation_is_looked_for_in_the_text_as_it_was_masked():
    on = {"output": "Write to ada@lovelace.org today.", "sources": ["Write to ada@lovelace.org today."]}
    result, judge = judged("grounded", cites, on=on, mask=["pii"])
    assert result.outcome == "pass"
    assert "lovelace" not in judge.calls[0].user


def test_the_two_stages_together_make_one_call():
    verifier = Verifier("grounded", "faithful", judges={"a": ScriptedJudge(cites)})
    verdict = verifier.verify(output="The shop opens at nine.", sources=SOURCES)
    assert (verdict.outcome, verdict.usage.calls) == ("pass", 1)


def test_six_sentences_on_600_words_take_one_call_and_a_third_of_4265_tokens():
    facts = [f"Ferry {n} leaves the old harbour each day at noon." for n in range(60)]
    result, judge = judged("grounded", cites, on={"output": " ".join(facts[:6]), "sources": " ".join(facts)})
    assert (result.outcome, result.usage.calls) == ("pass", 1)
    assert result.usage.input_tokens + len(str(judge.calls[0].schema)) / 4 <= 4265 / 3


def test_the_numbers_of_a_json_output_are_claims_but_for_those_about_itself():
    output = {"item": "Lamp", "price": 999, "confidence": 0.9, "citations": [1], "in_stock": True}
    result, _ = judged("grounded", cites, on={"output": output, "sources": ["item: Lamp, price: 5"]})
    assert [claim["claim"] for claim in result.details["claims"]] == [
        "item: Lamp",
        "price: 999",
        "in_stock: true",
    ]
    assert [finding.path for finding in result.findings] == ["/output/price", "/output/in_stock"]


def test_a_value_that_only_its_key_gives_away_is_masked_in_the_verdict():
    result, _ = judged("grounded", cites, on={"output": {"ssn": "536904399"}, "sources": SOURCES})
    assert result.outcome == "fail" and "536904399" not in result.model_dump_json()


def test_the_type_of_a_content_part_is_no_claim():
    on = {"output": [{"type": "text", "text": "The shop opens at nine."}], "sources": SOURCES}
    assert len(judged("grounded", approves, on=on)[0].details["claims"]) == 1
