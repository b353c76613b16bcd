"""panel and jury."""

from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecar import ConfigError, Verifier
from sidecar.stages.judged.voting import majority
from sidecar.testing import Reply, ScriptedJudge
from tests.support.opinions import RoundTrips, approves, event, judged, objects, opinion, question

both = pytest.mark.parametrize("stage", ["panel", "jury"])


def undecided(call):
    return opinion(call, True) | {"verdict": "uncertain", "vote": "abstain"}


VOTERS = {"y": approves, "n": objects, "?": undecided, "x": "Garbage."}


def vote(stage, votes, **options):
    judges = {f"j{index}": VOTERS[mark] for index, mark in enumerate(votes)}
    return judged({stage: {"judges": list(judges), **options}}, judges=judges)[0]


@both
@pytest.mark.parametrize(
    ("votes", "outcome"),
    [
        *[
            ("yyy", "pass"),
            ("yyn", "pass"),
            ("yyx", "pass"),
            ("ynn", "fail"),
            ("nnn", "fail"),
            ("nnx", "fail"),
        ],
        *[("yn", "uncertain"), ("ynx", "uncertain"), ("yx", "uncertain"), ("yxx", "uncertain")],
        *[("y??", "uncertain"), ("yyn?", "uncertain"), ("xxx", "error")],
    ],
)
def test_a_majority_of_a_quorum_decides_in_any_order(stage, votes, outcome):
    results = [vote(stage, order) for order in set(permutations(votes))]
    assert {result.outcome for result in results} == {outcome}
    assert len({result.score for result in results}) == 1


@both
def test_the_order_of_the_list_of_judges_changes_nothing(stage):
    judges = {"a": approves, "b": objects, "c": undecided}
    runs = [judged({stage: {"judges": list(order)}}, judges=judges) for order in permutations(judges)]
    assert all(result.details == runs[0][0].details for result, _ in runs)
    assert all(named["a"].calls == runs[0][1]["a"].calls for _, named in runs)


@both
@pytest.mark.parametrize("word", ["reject", "INCORRECT", "against", "", None, 0])
def test_an_unexpected_word_is_never_a_vote_in_favour(stage, word):
    def odd(call):
        return approves(call) | {"verdict": word, "vote": word, "confidence": 1.0}

    result, _ = judged({stage: {"judges": ["a", "b", "c"]}}, judges=dict.fromkeys("abc", odd))
    assert result.outcome == ("fail" if (stage, word) == ("jury", "reject") else "error")


@both
def test_dissent_and_absence_are_reported(stage):
    details = vote(stage, "yynx").details
    assert (details["confidence"], details["convergence"]) == (0.9, pytest.approx(2 / 3))
    assert [dissenter["judge"] for dissenter in details["dissent"]] == ["j2"]
    assert list(details["absent"]) == ["j3"]


@both
def test_the_quorum_can_be_set(stage):
    assert vote(stage, "yyx", quorum=3).outcome == "uncertain"
    assert vote(stage, "yxx", quorum=1).outcome == "pass"
    with pytest.raises(ConfigError, match="quorum is 3"):
        vote(stage, "yy", quorum=3)


@both
def test_weights_count(stage):
    judges = {"a": approves, "b": objects, "c": objects}
    for weight, outcome in [(0.4, "pass"), (0.3, "uncertain"), (0.2, "fail")]:
        result, _ = judged({stage: {"judges": {"a": weight, "b": 0.1, "c": 0.2}}}, judges=judges)
        assert result.outcome == outcome


def test_a_judge_with_several_seats_is_sampled_for_each():
    result, judge = judged({"panel": {"judges": ["a", "a", "a"]}}, approves)
    assert [each["judge"] for each in result.details["votes"]] == ["a#1", "a#2", "a#3"]
    assert [call.temperature > 0 for call in judge.calls] == [True] * 3


def test_a_fallback_does_not_vote_twice():
    down = ScriptedJudge(Reply(status=503), fallbacks=["b"])
    judges = {"a": down, "b": ScriptedJudge(approves), "c": ScriptedJudge(objects)}
    verdict = Verifier({"panel": {"judges": list(judges)}}, judges=judges).verify(event())
    assert (verdict.outcome, list(verdict.stages[0].details["absent"])) == ("uncertain", ["a"])


@pytest.mark.parametrize(
    ("votes", "options", "outcome"),
    [
        ("yy", {"min_confidence": 0.95}, "uncertain"),
        ("yy", {"min_confidence": 0.9}, "pass"),
        ("??", {"allow_uncertain": True}, "pass"),
        ("nn", {"allow_uncertain": True, "min_confidence": 0.95}, "uncertain"),
        ("yxx", {"allow_uncertain": True}, "uncertain"),
    ],
)
def test_a_panels_options_for_doubt(votes, options, outcome):
    assert vote("panel", votes, **options).outcome == outcome


def test_each_mode_has_its_own_prompt():
    modes = ("adversarial", "resistant", "calibrative")
    assert len({judged({"panel": {"mode": mode}}, approves)[1].calls[0].system for mode in modes}) == 3


def test_a_juror_hears_the_others_and_may_change_its_vote():
    def persuaded(call):
        return opinion(call, question(call) == "Opening" or "reject" not in call.fields["other_jurors"])

    result, _ = judged({"jury": {"judges": ["a", "b"]}}, judges={"a": persuaded, "b": objects})
    first = result.details["jurors"][0]
    assert (result.outcome, first["position"], first["vote"]) == ("fail", "accept", "reject")
    assert (first["counter_argument"], first["rebuttal"]) == ("The scripted doubt.", "The scripted rebuttal.")


async def test_jurors_run_side_by_side():
    counter = RoundTrips(approves)
    judges = dict.fromkeys("abcde", ScriptedJudge(counter))
    verdict = await Verifier({"jury": {"judges": list(judges)}}, judges=judges).averify(event())
    assert (counter.trips, verdict.usage.calls) == (2, 10)


@given(st.lists(st.tuples(st.booleans(), st.integers(1, 9))), st.randoms())
def test_a_majority_holds_more_than_half_of_the_weight(votes, chance):
    lead = sum(weight if choice else -weight for choice, weight in votes)
    chance.shuffle(votes)
    assert majority((choice, weight / 10) for choice, weight in votes) == (lead > 0 if lead else None)
