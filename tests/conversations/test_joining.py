import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar import AgentOutput, ConfigError, InputError, Verifier
from sidecar.chain.conversation import job_of_events
from sidecar.conversations.settings import ConversationSettings
from sidecar.events.reading import exchanges, messages
from sidecar.testing import ScriptedJudge
from tests.support.conversations import SMOOTH, STUCK, events
from tests.support.opinions import approves


def whole(given):
    return job_of_events(None, map(AgentOutput.model_validate, given), ConversationSettings()).event


def spoken(event):
    return [message.text for message in messages(event) if message.role != "tool" and message.text]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from("xy")), min_size=1, max_size=6), st.data())
def test_turns_in_any_order_twice_and_with_any_history_make_the_same_conversation(said, data):
    forms = [events(said, history=history) for history in (False, True, 3)]
    sent = [data.draw(st.sampled_from(turn)) for turn in zip(*forms, strict=True)]
    sent += data.draw(st.lists(st.sampled_from([event for form in forms for event in form]), max_size=3))
    assert spoken(whole(data.draw(st.permutations(sent)))) == [text for pair in said for text in pair]


def test_whole_histories_put_turns_without_times_in_order():
    sent = [event | {"time": None} for event in events(SMOOTH, history=True)]
    assert spoken(whole(sent[::-1])) == [text for pair in SMOOTH for text in pair]


def test_a_history_supplies_the_turns_that_were_never_sent():
    assert spoken(whole(events(SMOOTH, history=True)[1:])) == [text for pair in SMOOTH for text in pair]


def test_a_retry_takes_the_place_of_the_attempt_before_it():
    first, *rest = events(SMOOTH)
    retry = first | {"attempt": 2, "output": "We do.", "time": 1_800_000_000}
    assert spoken(whole([first, *rest, retry, first]))[:3] == [SMOOTH[0][0], "We do.", SMOOTH[1][0]]


def test_turns_that_share_an_id_are_all_kept():
    assert len(spoken(whole([event | {"id": "same"} for event in events(SMOOTH)]))) == 6


@pytest.mark.parametrize("repeated", [False, True])
def test_a_step_and_the_reply_that_follows_it_are_one_turn(repeated):
    call, asked = {"id": "1", "name": "find", "arguments": {}}, {"role": "user", "content": "Find it."}
    steps = [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "Here"},
    ]
    step = {"id": "a", "input": [asked], "tool_calls": [call | {"result": "Here"}]}
    joined = whole([step, {"id": "b", "input": [asked, *steps * repeated], "output": "Found."}])
    assert spoken(joined) == ["Find it.", "Found."]
    assert [each.result for each in exchanges(joined)] == ["Here"]


def test_a_rule_finds_what_is_in_a_middle_turn_and_marks_it_in_the_whole():
    seen, card = [], "4111 1111 1111 1111"
    verifier = Verifier("pii", sinks=[lambda event, _: seen.append(event)])
    verdict = verifier.verify_conversation(events([SMOOTH[0], ("Which card?", f"It is {card}."), SMOOTH[1]]))
    [finding] = verdict.stages[0].findings
    assert (verdict.outcome, verdict.scope, verdict.event_id) == ("fail", "conversation", "c")
    assert verdict.reason.startswith("Turn 2: ")
    assert seen[0].output[finding.start : finding.end] == card


def test_a_claim_is_held_against_the_calls_of_its_time():
    failed = [{"name": "refund_order", "arguments": {}, "result": "Locked", "is_error": True}]
    done = [{"name": "refund_order", "arguments": {}, "result": "ok"}]
    said = [("Refund it.", "I have refunded the order.", failed), ("Sure?", "It is refunded now.", done)]
    verdict = Verifier("actions").verify_conversation(events(said))
    assert (verdict.outcome, verdict.reason[:7]) == ("fail", "Turn 1:")


def test_a_judged_stage_reads_every_reply_in_one_call():
    judge = ScriptedJudge(approves)
    assert Verifier("confidence", judges={"a": judge}).verify_conversation(events(SMOOTH)).outcome == "pass"
    [call] = judge.calls
    assert all(reply in call.fields["output"] for _, reply in SMOOTH)


def test_past_the_length_the_verdict_says_what_was_left_out():
    verdict = Verifier(config={"conversations": {"max_turns": 2}}).verify_conversation(events(STUCK))
    assert [turn.event_id for turn in verdict.coverage.turns] == ["c-2", "c-3"]
    assert "The first 1 of its 3 turns were left out" in verdict.reason
    assert (verdict.outcome, verdict.unchecked) == ("pass", ["stuck"])


async def test_a_conversation_chain_leaves_turns_their_default_chain():
    config = {"chains": {"runs": {"scope": "conversation", "stages": ["stuck"]}}}
    verifier = Verifier(config=config, on_fail="retry(1) -> reject")
    turn = verifier.verify(output="The card is 4111 1111 1111 1111.")
    assert (turn.chain, turn.scope, turn.action) == ("default", "turn", "retry")
    verdict = await verifier.averify_conversation(events(STUCK))
    assert (verdict.chain, verdict.action, verdict.failure_kind) == ("runs", "escalate", "stuck:asked_again")


@pytest.mark.parametrize(
    ("chain", "message"),
    [({"idle": "1m"}, "needs `scope"), ({"scope": "conversation", "on_fail": "repair"}, "cannot be retried")],
)
def test_options_of_the_other_scope_are_refused(chain, message):
    with pytest.raises(ConfigError, match=message):
        Verifier(config={"chains": {"a": {"stages": ["stuck"], **chain}}})


@pytest.mark.parametrize("sent", [[], [*events(SMOOTH, "a"), *events(SMOOTH, "b")]])
def test_the_library_takes_exactly_one_conversation(sent):
    with pytest.raises(InputError, match="one conversation"):
        Verifier().verify_conversation(sent)


@pytest.mark.parametrize(("called", "outcome"), [("missing", "fail"), ("plain", "unverified")])
def test_a_turn_that_cannot_be_checked_hides_no_finding_in_another(called, outcome):
    tools = [{"name": "odd", "accepts": {"type": "object", "properties": {}}}, {"name": "plain"}]
    turns = [
        {
            "input": f"Try {name}.",
            "tool_calls": [{"name": name, "result": "ok"}],
            "output": "Done.",
            "tools": tools,
        }
        for name in (called, "odd")
    ]
    verdict = Verifier("tools").verify_conversation(turns)
    assert (verdict.outcome, verdict.unchecked) == (outcome, ["tools"])


def test_an_exported_conversation_is_the_same_when_it_is_checked_again():
    joined = whole(events(STUCK))
    assert spoken(whole([joined.model_dump()])) == spoken(joined)
