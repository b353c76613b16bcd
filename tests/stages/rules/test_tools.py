import json

import pytest

from sidecar.errors import CheckError
from sidecar.stages.calls import conditions
from tests.support.rules import check

PARAMETERS = {"type": "object", "required": ["city"], "properties": {"city": {"type": "string"}}}
OFFERS = [
    [{"type": "function", "function": {"name": "weather", "parameters": PARAMETERS}}],
    [{"name": "weather", "input_schema": PARAMETERS}],
    [
        {
            "name": "weather",
            "parameters": {**PARAMETERS, "type": "OBJECT", "properties": {"city": {"type": "STRING"}}},
        }
    ],
]


def call(arguments=None, result=None, name="weather"):
    return {"name": name, "arguments": arguments or {"city": "Oslo"}, "result": result}


def faults(*calls, **event):
    return [(found.kind, found.path) for found in check("tools", tool_calls=list(calls), **event).findings]


def step(result):
    function = {"name": "weather", "arguments": json.dumps({"city": "Oslo"})}
    return [
        {"role": "assistant", "tool_calls": [{"function": function}]},
        {"role": "tool", "content": result},
    ]


def test_without_calls_it_does_not_apply():
    assert check("tools", "Hello", tools=OFFERS[0]).outcome == "not_applicable"


@pytest.mark.parametrize("tools", OFFERS)
def test_calls_are_held_to_the_tools_on_offer(tools):
    assert check("tools", tool_calls=[call()], tools=tools).outcome == "pass"
    assert faults(call(), call(name="wether"), call({"city": 7}), {"name": "weather"}, tools=tools) == [
        ("unknown_tool", "/tool_calls/1/name"),
        ("invalid_arguments", "/tool_calls/2/arguments/city"),
        ("invalid_arguments", "/tool_calls/3/arguments"),
    ]


def test_an_empty_offer_is_not_a_missing_one():
    assert faults(call()) == []
    assert faults(call(), tools=[]) == [("unknown_tool", "/tool_calls/0/name")]


@pytest.mark.parametrize("arguments", ['{"city": "Osl', "{'city': 'Osl'}", "[1]", '{"a": NaN}'])
def test_malformed_arguments_fail_without_an_offer_and_are_not_quoted(arguments):
    assert faults(call(arguments)) == [("malformed_arguments", "/tool_calls/0/arguments")]
    assert "Osl" not in check("tools", tool_calls=[call(arguments)]).reason


def test_the_third_identical_call_is_a_loop_whatever_the_order_of_its_keys():
    one, other = call({"a": 1, "b": 2}), call('{"b": 2, "a": 1}')
    assert faults(one, other) == []
    assert faults(one, call(), other, call(), one) == [("loop", "/tool_calls/4")]


def test_polling_that_makes_progress_is_no_loop():
    assert faults(*(call(result={"done": share}) for share in (10, 50, 100))) == []
    assert faults(*[call(result="error")] * 3) == [("loop", "/tool_calls/2")]


def test_a_loop_is_seen_across_steps_until_the_user_speaks():
    user = {"role": "user", "content": "Weather?"}
    assert faults(call(), input=[user, *step("error"), *step("error")]) == [("loop", "/tool_calls/0")]
    assert faults(call(), input=[user, *step("queued"), *step("running")]) == []
    assert faults(call(), input=[user, *step("error"), *step("error"), user]) == []


def test_a_broken_tool_schema_is_an_error_unless_another_call_fails():
    tools = [{"name": "weather", "parameters": {"type": "dict"}}]
    with pytest.raises(CheckError, match="not a usable JSON Schema"):
        faults(call(), tools=tools)
    assert faults(call(), call(name="x"), tools=tools) == [("unknown_tool", "/tool_calls/1/name")]


@pytest.mark.parametrize(
    "made",
    [
        {"type": "custom", "custom": {"name": "shell", "input": "ls -l"}},
        {"type": "custom_tool_call", "name": "shell", "input": "ls -l"},
    ],
)
def test_a_custom_tool_takes_free_text(made):
    assert faults(made) == faults(made, tools=[{"type": "custom", "custom": {"name": "shell"}}]) == []


def test_rules_for_every_tool_look_at_each_call_a_fixed_number_of_times(monkeypatch):
    looks, matches = [], conditions.matches
    monkeypatch.setattr(conditions, "matches", lambda *given: looks.append(given) or matches(*given))
    calls = [call({"city": f"c{number}"}, "Sunny.") for number in range(300)]
    result = check({"tools": {"after": {"*": ["weather"]}}}, tool_calls=calls)
    assert [finding.path for finding in result.findings] == ["/tool_calls/0"]
    assert len(looks) <= 3 * len(calls)
