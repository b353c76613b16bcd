import pytest
from pydantic import ValidationError

from sidecar.errors import CheckError, ConfigError
from sidecar.stages.rules import predicate
from sidecar.stages.rules.predicate import Predicate
from tests.support.rules import check, places


def test_a_function_returns_a_bool_or_a_reason_too():
    assert check({"predicate": {"function": "keyword:iskeyword"}}, "def").outcome == "pass"
    assert check({"predicate": {"function": "keyword:iskeyword"}}, "x").outcome == "fail"
    result = check(Predicate(function=lambda output: (output["n"] < 3, "Too many.")), {"n": 5})
    assert (result.outcome, result.reason) == ("fail", "Too many.")


def test_a_function_may_ask_for_the_event():
    assert (
        check(Predicate(function=lambda output, event: output in event.input), "b", input="abc").outcome
        == "pass"
    )
    only_calls = {"tool_calls": [{"name": "delete"}]}
    assert check(Predicate(function=lambda event: not event.tool_calls), **only_calls).outcome == "fail"
    assert check(Predicate(function=bool), **only_calls).outcome == "not_applicable"


async def test_an_async_function_is_awaited():
    async def never(output):
        return False

    assert (await check(Predicate(function=never), "x")).outcome == "fail"


@pytest.mark.parametrize("answer", [None, "False", [False], ("no", "reason"), 0.3])
def test_any_other_answer_is_an_error(answer):
    with pytest.raises(CheckError, match="not a bool"):
        check(Predicate(function=lambda output: answer), "x")


def test_patterns_and_length():
    stage = Predicate(matches=r"(?i)^dear\b", forbids=[r"\bguarantee\w*"], min_length=6, max_length=30)
    assert check(stage, "Dear Mara").outcome == "pass"
    assert places(check(stage, "Dear 😀, guaranteed")) == [("forbidden", "/output", 8, 18)]
    assert [found.kind for found in check(stage, "Hi").findings] == ["length", "missing"]
    assert check(stage, "Dear " * 7).outcome == "fail"
    assert check(Predicate(forbids=r"\bguarantee"), {"a": ["We\nguarantee"]}).outcome == "fail"


def test_a_pattern_that_backtracks_for_ever_is_stopped(monkeypatch):
    monkeypatch.setattr(predicate, "_PATTERN_SECONDS", 0.01)
    with pytest.raises(CheckError, match="took over"):
        check(Predicate(forbids="^(a|aa)+$"), "a" * 200 + "!")


def test_only_a_length_runs_on_the_event_loop():
    assert Predicate(max_length=5).quick
    assert not Predicate(function=bool).quick


def test_mistakes_in_the_config_are_errors_at_start():
    for options in ({}, {"matches": "("}, {"min_length": 3, "max_length": 2}):
        with pytest.raises(ValidationError):
            Predicate(**options)
    for name in ("no.such:thing", "math:pi"):
        with pytest.raises(ConfigError):
            Predicate(function=name).prepare(None)


def test_what_was_found_before_a_pattern_was_stopped_stands(monkeypatch):
    monkeypatch.setattr(predicate, "_PATTERN_SECONDS", 0.01)
    result = check(Predicate(forbids=["!", "^(a|aa)+$"]), "a" * 200 + "!")
    assert (result.outcome, "took over" in result.details["unchecked"]) == ("fail", True)


def test_a_search_that_was_only_kept_waiting_is_not_given_up(monkeypatch):
    search = predicate.regex.search

    def on_a_busy_machine(*arguments, timeout, **options):
        if timeout < 3:
            raise TimeoutError
        return search(*arguments, **options)

    monkeypatch.setattr(predicate.regex, "search", on_a_busy_machine)
    assert check(Predicate(forbids="guarantee"), "We will try.").outcome == "pass"
