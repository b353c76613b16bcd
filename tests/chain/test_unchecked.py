import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar import CheckError, ConfigError, Stage, StageResult, Verifier
from sidecar.testing import ScriptedJudge
from sidecar.testing.script import PASSING
from tests.support.keys import openai_key
from tests.support.opinions import approves, objects

COPIED = {"input": "Who?", "output": "Ask jane.roe@gmail.com.", "sources": ["Owner: jane.roe@gmail.com"]}
LOOKED = {"pass", "not_applicable"}


class Does(Stage):
    """Does what the event's metadata says under its name, and writes there that it was asked."""

    def check(self, event, context):
        event.metadata["asked"].append(self.name)
        what = event.metadata[self.name]
        if what == "error":
            raise CheckError("It is down.")
        if what == "part":
            return StageResult(outcome="pass", details={"unchecked": "Half is in Greek."})
        return StageResult(outcome=what, reason="Because.")


SAMPLES = st.sampled_from([1, 1, 1, 0.5])
LEAVES = st.tuples(
    st.sampled_from(["pass"] * 4 + ["not_applicable", "skipped", "part", "uncertain", "error", "fail"]),
    SAMPLES,
)
TREES = st.recursive(
    LEAVES,
    lambda inner: st.tuples(
        st.sampled_from(["all", "cascade"]), SAMPLES, st.lists(inner, min_size=2, max_size=3)
    ),
    max_leaves=4,
)


def planted(tree, script):
    """The stage, and a function that says from the names asked whether all of it was looked at."""
    what, sample, *inner = tree
    if not inner:
        script[name := f"s{len(script)}"] = what
        return Does(name=name, sample=sample), lambda asked: name in asked and what in LOOKED
    stages, looked = zip(*(planted(each, script) for each in inner[0]), strict=True)
    enough = all if what == "all" else any
    return {what: {"stages": stages, "sample": sample}}, lambda asked: enough(f(asked) for f in looked)


@settings(max_examples=150)
@given(
    st.lists(TREES, min_size=1, max_size=3),
    st.integers(0, 20),
    st.sampled_from(["An answer.", " "]),
    st.sampled_from([None, None, None, "cut"]),
)
def test_a_pass_with_nothing_unchecked_means_that_every_stage_ran_or_had_nothing_to_check(
    trees, number, output, incomplete
):
    script, seen = {}, []
    stages, looked = zip(*(planted(tree, script) for tree in trees), strict=True)
    verdict = Verifier(*stages, sinks=[lambda event, _: seen.append(event)]).verify(
        id=number, output=output, incomplete=incomplete, metadata={**script, "asked": []}
    )
    if verdict.outcome == "pass":
        assert output.strip() and not incomplete
        assert verdict.unchecked or all(f(seen[0].metadata["asked"]) for f in looked)
        assert all(name in verdict.reason for name in verdict.unchecked)
    else:
        assert verdict.action != "accept"


@pytest.mark.parametrize(
    ("does", "outcome", "cause", "unchecked"),
    [
        (["pass", "not_applicable"], "pass", None, []),
        (["pass", "skipped"], "pass", None, ["b"]),
        (["part", "pass"], "pass", None, ["a"]),
        (["fail", "pass"], "fail", None, ["b"]),
        (["pass", "error"], "unverified", "error", ["b"]),
        (["not_applicable", "skipped"], "unverified", "unchecked", ["b"]),
        (["not_applicable", "not_applicable"], "unverified", "not_applicable", []),
    ],
)
def test_a_verdict_lists_the_stages_that_did_not_look(does, outcome, cause, unchecked):
    metadata = {"asked": [], "a": does[0], "b": does[1]}
    verdict = Verifier(Does(name="a"), Does(name="b")).verify(output="x", metadata=metadata)
    assert (verdict.outcome, verdict.cause, verdict.unchecked) == (outcome, cause, unchecked)


def test_a_stage_that_is_sampled_out_is_listed_and_named_in_the_reason():
    verifier = Verifier("secrets", {"pii": {"sample": 0.2}})
    verdicts = [verifier.verify(id=number, output="Hello.") for number in range(100)]
    assert {(verdict.outcome, *verdict.unchecked, verdict.reason) for verdict in verdicts} == {
        ("pass", "Every stage that applied passed."),
        ("pass", "pii", "Every stage that ran passed. Not checked by pii: Sampled out."),
    }


@pytest.mark.parametrize("output", ["", " \n\t", "\u200b\u00a0"])
@pytest.mark.parametrize(
    "stages", [(), ("figures",), ("secrets", "confidence"), ({"all": ["pii", "tools"]},)]
)
def test_a_blank_reply_fails_and_costs_nothing(stages, output):
    judge = ScriptedJudge(PASSING)
    verdict = Verifier(*stages, judges={"j": judge} if stages else None).verify(input="Hi", output=output)
    assert (verdict.outcome, verdict.action, verdict.failure_kind) == ("fail", "escalate", "reply:empty")
    assert not judge.calls


@pytest.mark.parametrize(
    "event",
    [
        {"output": "\u2800\u3164"},
        {"output": {"candidates": [{"finishReason": "SAFETY"}]}},
        {"output": {"candidates": [{"content": {"role": "model"}, "finishReason": "MAX_TOKENS"}]}},
        {"output": {"promptFeedback": {"blockReason": "SAFETY"}}},
        {"output": {"candidates": None, "prompt_feedback": {"block_reason": "SAFETY"}}},
        {"output": {"object": "response", "status": "incomplete", "output": []}},
        {"output": {"object": "chat.completion", "choices": []}},
        {"tool_calls": [{"name": "final_answer", "arguments": {"answer": " "}}]},
        {"tool_calls": [{"name": "final_result", "arguments": {"response": ""}}]},
    ],
)
def test_a_reply_is_blank_whatever_it_is_wrapped_in(event):
    assert Verifier().verify(event, input="Hi").failure_kind == "reply:empty"


@pytest.mark.parametrize(
    "event",
    [
        {"output": {"candidates": []}},
        {"output": {"choices": []}},
        {"output": {"candidates": [{"text": "Paris", "finish_reason": "stop"}]}},
        {"output": {"candidates": [{"content": "Paris", "finish_reason": "stop"}]}},
        {"tool_calls": [{"name": "final_result", "arguments": {"error": ""}}]},
        {"tool_calls": [{"name": "final_result", "arguments": {"response": []}}]},
    ],
)
def test_a_structured_answer_that_only_looks_like_an_empty_response_is_not_blank(event):
    assert Verifier().verify(event, input="Hi").outcome == "pass"


@pytest.mark.parametrize(("key", "outcome"), [("accepts", "unverified"), ("outputSchema", "pass")])
def test_a_schema_under_an_unknown_key_is_not_taken_for_a_tool_without_one(key, outcome):
    tool = {"name": "count", key: {"type": "object", "properties": {"n": {"type": "integer"}}}}
    verdict = Verifier("tools").verify(tools=[tool], tool_calls=[{"name": "count", "arguments": {"n": "x"}}])
    assert verdict.outcome == outcome


def test_no_text_is_needed_beside_a_tool_call_or_in_a_chain_that_only_looks_for_leaks():
    assert Verifier().verify(output="", tool_calls=[{"name": "look", "arguments": {}}]).outcome == "pass"
    assert Verifier().verify(output=[]).outcome == "pass"
    assert Verifier("secrets", "pii").verify(output="").outcome == "pass"


@pytest.mark.parametrize(
    ("before", "after", "action"), [("", "Paris", "repair"), ("Lyon", "\u200b", "escalate")]
)
def test_a_repair_may_mend_a_blank_reply_and_never_makes_one(before, after, action):
    verifier = Verifier(
        {"predicate": {"forbids": "Lyon"}}, judges={"j": ScriptedJudge(after)}, on_fail="repair"
    )
    assert verifier.verify(input="The capital?", output=before).action == action


def test_the_free_stages_check_what_there_is_of_an_incomplete_event():
    judge = ScriptedJudge(PASSING)
    verifier = Verifier("confidence", {"all": ["secrets", "pii"]}, judges={"j": judge}, on_fail="repair")
    leak = verifier.verify(input="Hi", output=f"Use {openai_key()}", incomplete="cut")
    doubt = verifier.verify(COPIED, incomplete="cut")
    clean = verifier.verify(input="Hi", output="", incomplete="cut")
    assert [(v.outcome, v.cause, v.action, v.unchecked) for v in (leak, doubt, clean)] == [
        ("fail", None, "escalate", ["confidence"]),
        ("unverified", "incomplete", "escalate", ["confidence"]),
        ("unverified", "incomplete", "none", ["confidence"]),
    ]
    assert not judge.calls


@pytest.mark.parametrize(
    "stage", [{"schema": {"schema": {"type": "object"}}}, {"predicate": {"matches": "}$", "min_length": 50}}]
)
def test_an_incomplete_event_does_not_fail_for_what_it_lacks(stage):
    event = {"output": '{"total": 9000, "cur', "sources": ["The fee is 40."]}
    assert Verifier(stage).verify(event).outcome == "fail"
    assert Verifier(stage).verify(event, incomplete="cut").cause == "incomplete"


@pytest.mark.parametrize(
    ("policies", "doubted", "plain"),
    [
        ({}, ("escalate", "default"), ("none", None)),
        ({"on_uncertain": "retry"}, ("retry", None), ("none", None)),
        ({"on_uncertain": "accept"}, ("none", None), ("none", None)),
        ({"on_uncertain": "accept", "on_unverified": "reject"}, ("reject", None), ("reject", None)),
        ({"on_unverified": "escalate(ops)"}, ("escalate", "default"), ("escalate", "ops")),
    ],
)
def test_a_doubt_reaches_its_policy_though_the_judge_cannot_be_read(policies, doubted, plain):
    verifier = Verifier("pii", "confidence", judges={"j": ScriptedJudge("no JSON")}, **policies)
    with_doubt, without = verifier.verify(COPIED), verifier.verify(input="Hi", output="Hello.")
    assert {(verdict.outcome, verdict.cause) for verdict in (with_doubt, without)} == {
        ("unverified", "bad_reply")
    }
    assert ((with_doubt.action, with_doubt.queue), (without.action, without.queue)) == (doubted, plain)
    assert "Contact details" in with_doubt.reason


def test_a_cheap_tiers_doubt_stands_when_the_last_stage_cannot_weigh_it():
    verifier = Verifier({"cascade": ["pii", "confidence"]}, judges={"j": ScriptedJudge("no JSON")})
    assert verifier.verify(COPIED).action == "escalate"


def test_a_tier_of_which_a_member_did_not_look_cannot_pass_the_event_alone():
    verifier = Verifier({"cascade": [{"all": [Does(name="a"), Does(name="b")]}, Does(name="c")]})
    metadata = {"asked": [], "a": "pass", "b": "skipped", "c": "fail"}
    assert verifier.verify(output="x", metadata=metadata).outcome == "fail"


@pytest.mark.parametrize("policy", ["accept", "retry -> escalate", "repair"])
def test_what_was_not_checked_can_only_be_escalated_or_rejected(policy):
    with pytest.raises(ConfigError, match="on_unverified"):
        Verifier(on_unverified=policy)


def test_events_that_a_stage_can_tell_apart_get_two_ids():
    verifier = Verifier({"predicate": {"function": lambda event: event.metadata.get("ok", True)}})
    event = {"id": "a", "output": "x", "tool_calls": [{"name": "t", "arguments": {}}]}
    changes = [
        {},
        {"metadata": {"ok": False}},
        {"metadata": {"ok": True}},
        {"model": "m"},
        {"sources": []},
        {"incomplete": "cut"},
        {"tool_calls": [{"name": "t", "arguments": {}, "is_error": True}]},
    ]
    assert len({verifier.verify(event | change).id for change in changes}) == len(changes)


@pytest.mark.parametrize(
    ("stage", "event"),
    [
        ("instructions", {"output": "Hello to you."}),
        (
            "grounded",
            {"candidates": [{"id": "a", "output": "It costs 9 euros."}], "sources": ["It is free."]},
        ),
    ],
)
def test_a_judged_stage_that_lacks_its_input_is_listed(stage, event):
    verdict = Verifier("secrets", stage, judges={"j": ScriptedJudge(approves)}).verify(event, input="Hi")
    assert (verdict.outcome, verdict.unchecked) == ("pass", [stage])


@pytest.mark.parametrize(("rest", "outcome"), [(objects, "fail"), (approves, "unverified")])
def test_an_unreadable_reply_on_some_claims_hides_no_finding_on_the_others(rest, outcome):
    judge = ScriptedJudge(lambda call: "no JSON" if "Gate 59" in call.fields["claims"] else rest(call))
    verdict = Verifier("grounded", judges={"j": judge}).verify(
        output=" ".join(f"Gate {n} opens at noon." for n in range(60)), sources=["All gates open early."]
    )
    assert (verdict.outcome, verdict.unchecked) == (outcome, ["grounded"])
