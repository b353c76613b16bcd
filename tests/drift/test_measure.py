import pytest

from sidecar.drift.measure import conversation_of, measure, stream_name
from sidecar.events import AgentOutput


def measured(output, **fields):
    values, labels = measure(AgentOutput(output=output, **fields))
    return values | labels


@pytest.mark.parametrize(
    ("signal", "yes", "no"),
    [
        ("lists", "Steps:\r\n1. Open it\r\n2. Close it", "It is 3. That is -5 less."),
        ("lists", "- one\n- two", "**Bold** start"),
        ("headings", "Intro\n## Result\nFine", "Ticket #12 is open"),
        ("code", "Run:\n```sh\nls\n```", "Run `ls`"),
        ("json", ' {"a": [1]}', '{"a": '),
        ("json", {"a": 1}, "42"),
        ("hedging", "It is probably the cable.", "It is the cable."),
        ("apology", "I apologize for the delay.", "Thanks for waiting."),
        ("refusal", {"answer": "I can't help with that."}, "Done."),
        ("refusal", '{"answer": "I can\'t help with that."}', "I can't help but notice it."),
    ],
)
def test_marks(signal, yes, no):
    assert (measured(yes)[signal], measured(no)[signal]) == (1, 0)


def test_phrases_are_unknown_and_not_zero_in_a_language_without_them():
    found = measured("Przepraszam, ale nie mogę w tym pomóc.")
    assert found["language"] == "pl"
    assert not {"refusal", "hedging", "apology"} & found.keys()


def test_a_turn_of_only_tool_calls_is_not_an_empty_reply():
    assert measured(None, tool_calls=[{"name": "search"}]) == {"tool_use": 1}


def test_deep_json_text_is_measured():
    assert measured("[" * 1000 + "]" * 1000)["length"] == 2000


def test_different_fields_give_different_streams_of_bounded_length():
    by = ("agent", "tenant", "metadata.region")
    events = [{"agent": "a/b", "tenant": "c"}, {"agent": "a", "tenant": "b/c"}]
    events += [{"metadata": {"region": "x" * 900 + end}} for end in "12"]
    names = [stream_name(by, AgentOutput(output="", **fields)) for fields in events]
    assert names[0] == "a%2Fb/c/-"
    assert len(set(names)) == 4
    assert max(map(len, names)) <= 512


def test_tenants_do_not_share_a_conversation():
    first, second = (AgentOutput(output="", conversation="1", tenant=tenant) for tenant in "ab")
    assert conversation_of(first) != conversation_of(second)
