"""rubric and rank."""

import json
import math
import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecar import ConfigError, Verifier
from sidecar.judge.request import Token
from sidecar.stages.judged.scoring import STEPS
from sidecar.stages.judged.tournament import Result, most_pairs, play
from sidecar.testing import Reply, ScriptedJudge
from tests.support.opinions import RoundTrips, approves, contrasts, judged, marks, perfect, quality

CRITERIA = [{"name": "right", "description": "It is correct.", "weight": 3}, "short"]


def field(*steps):
    return {"candidates": [{"id": f"c{i}", "output": f"Draft {i}, quality {q}"} for i, q in enumerate(steps)]}


def first_slot(call):
    return contrasts(call, "R", "D")


def with_odds(reply, odds, around="", lead=""):
    """The reply in tokens, in which the grades have the alternatives in `odds`, in turn."""
    text, tokens, left = json.dumps(reply), [Token(lead, {})], list(odds)
    head, *rest = text.split('grade": "')
    for piece in rest:
        tokens.append(Token(head + 'grade": "'.removesuffix(around), {}))
        tokens.append(Token(around + piece[0], {around + k: math.log(p) for k, p in left.pop(0).items()}))
        head = piece[1:]
    return Reply(lead + text, logprobs=[*tokens, Token(head, {})])


def test_a_rubric_weighs_its_criteria():
    items = [{"number": 2, "reason": "Wordy.", "grade": "A"}, {"number": 1, "reason": "Right.", "grade": "t"}]
    result, judge = judged({"rubric": {"criteria": CRITERIA}}, {"items": items})
    assert (result.outcome, result.score) == ("pass", 0.75)
    assert result.details["criteria"]["short"] == {"score": 0, "disagreement": 0, "justification": "Wordy."}
    assert judge.calls[0].fields["criteria"] == "[1] right: It is correct.\n[2] short"
    result, _ = judged({"rubric": {"criteria": CRITERIA, "threshold": 0.8}}, {"items": items})
    assert result.reason == "The score is 0.75, below 0.8; weakest on short: Wordy."


@pytest.mark.parametrize(
    ("grade", "outcome"),
    [
        ("1/10 terrible", "error"),
        (10, "error"),
        ("Terrible", "error"),
        ("U", "error"),
        ("F", "fail"),
        ("N", "fail"),
        ("O", "pass"),
    ],
)
def test_only_a_high_letter_passes_a_rubric(grade, outcome):
    assert judged("rubric", lambda call: marks(call, grade))[0].outcome == outcome


def test_a_rubric_reports_each_model_and_their_disagreement():
    judges = {"a": lambda call: marks(call, "T"), "b": lambda call: marks(call, "A")}
    result, _ = judged({"rubric": {"judges": {"a": 3, "b": 1}, "repeats": 2}}, judges=judges)
    assert (result.outcome, result.score, result.usage.calls) == ("pass", 0.75, 4)
    assert {name: model["score"] for name, model in result.details["models"].items()} == {"a": 1, "b": 0}
    assert (result.details["confidence"], result.details["disagreement"]) == (0.75, 1)
    wary = {"rubric": {"judges": {"a": 3, "b": 1}, "max_disagreement": 0.5}}
    assert judged(wary, judges=judges)[0].outcome == "uncertain"


def test_a_rubric_without_a_quorum_is_uncertain():
    result, _ = judged({"rubric": {"judges": ["a", "b"]}}, judges={"a": approves, "b": "Garbage."})
    assert (result.outcome, list(result.details["absent"])) == ("uncertain", ["b"])


@pytest.mark.parametrize("around", ["", '"'])
@pytest.mark.parametrize("lead", ["", '<think>{"grade": "A"}</think>'])
def test_a_score_is_the_expected_value_over_log_probabilities(around, lead):
    odds = [{"T": 0.6, "A": 0.3, "The": 0.1}, {"T": 0.1, "```": 0.9}]
    result, _ = judged("rubric", lambda call: with_odds(marks(call, "T"), odds, around, lead), logprobs=True)
    # The second grade's alternatives are mostly not grades, so its stated step stands.
    assert [each["score"] for each in result.details["criteria"].values()] == [pytest.approx(2 / 3), 1]


def test_log_probabilities_separate_candidates_of_one_stated_grade():
    def leaning(call):
        odds = [{"P": 0.6, STEPS[quality(call.fields[slot])]: 0.4} for slot in ("first", "second")]
        return with_odds(contrasts(call, "P", "P"), odds * 2)

    assert judged("rank", leaning, on=field(14, 16), logprobs=True)[0].details["winner"] == "c1"


@pytest.mark.parametrize("count", range(2, 17))
async def test_a_perfect_judge_finds_a_candidate_that_is_one_step_better_wherever_it_stands(count):
    verifier, chance = Verifier("rank", judges={"a": ScriptedJudge(perfect)}), random.Random(count)
    for best in range(count):
        steps = [chance.choice([3, 10, 11, 11]) for _ in range(count)]
        steps[best] = max(steps[:best] + steps[best + 1 :]) + 1
        verdict = await verifier.averify(field(*steps))
        details = verdict.stages[0].details
        assert (verdict.outcome, details["winner"], details["ranking"][0]["index"]) == (
            "pass",
            f"c{best}",
            best,
        )
        assert verdict.usage.calls <= 2 * (math.comb(count, 2) if count <= 6 else count + 2)


@given(st.lists(st.integers(0, 5), min_size=2, max_size=64))
async def test_the_champion_is_the_one_best_candidate_or_nobody(steps):
    async def compare(pair):
        return Result(None if steps[pair[0]] == steps[pair[1]] else max(pair, key=steps.__getitem__))

    standing = await play(len(steps), compare)
    assert standing.champion() == (steps.index(max(steps)) if steps.count(max(steps)) == 1 else None)
    assert len(standing.results) <= most_pairs(len(steps))


@pytest.mark.parametrize("count", [2, 4, 7, 16])
def test_a_judge_that_only_favours_a_slot_picks_nobody(count):
    chance = random.Random(0)
    noisy = lambda call: contrasts(call, chance.choice("ABCDE"), chance.choice("FGHST"))  # noqa: E731
    for script in (first_slot, noisy):
        result, _ = judged("rank", script, on=field(*range(count)))
        assert (result.outcome, result.details["winner"], result.details["confidence"]) == (
            "uncertain",
            None,
            0,
        )


def test_a_judge_that_favours_a_slot_does_not_outvote_one_that_reads():
    stage = {"rank": {"judges": {"a": 5, "b": 1}}}
    result, _ = judged(stage, judges={"a": first_slot, "b": perfect}, on=field(3, 4))
    assert (result.details["winner"], result.details["pairs"][0]["votes"]) == ("c1", {"a": None, "b": "c1"})


@pytest.mark.parametrize(("weight", "winner"), [(2, "c1"), (1, None), (0.5, "c0")])
def test_the_weights_of_judges_that_differ_decide(weight, winner):
    def contrary(call):
        return contrasts(call, *(STEPS[quality(call.fields[slot])] for slot in ("second", "first")))

    result, _ = judged(
        {"rank": {"judges": {"a": weight, "b": 1}}}, judges={"a": perfect, "b": contrary}, on=field(3, 9)
    )
    assert result.details["winner"] == winner
    assert list(result.details["models"]["b"]["scores"]) == [row["id"] for row in result.details["ranking"]]


def test_a_cycle_has_no_winner():
    def cyclic(call):
        beats = (quality(call.fields["first"]) - quality(call.fields["second"])) % 3 == 1
        return contrasts(call, *("TA" if beats else "AT"))

    assert judged("rank", cyclic, on=field(0, 1, 2))[0].outcome == "uncertain"


def test_an_outage_picks_nobody():
    result, _ = judged("rank", Reply(status=500), on=field(1, 2, 3), retries=0)
    assert (result.outcome, result.details) == ("error", {"code": "judge_unavailable"})


@pytest.mark.parametrize("count", [3, 8])
def test_a_candidate_that_could_not_be_compared_denies_the_others_the_title(count):
    steps = [5, 19, *range(6, 4 + count)]
    result, _ = judged(
        "rank", lambda call: "?" if "quality 19" in call.user else perfect(call), on=field(*steps)
    )
    assert (result.outcome, result.details["winner"]) == ("uncertain", None)
    assert result.reason.startswith("No quorum")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"judges": {"fsat": 2}}, "did you mean 'fast'"),
        ({"judges": {"fast": 0}}, "judges"),
        ({"criteria": ["a", "a"]}, "same name"),
        ({"criteria": []}, "criteria"),
    ],
)
def test_a_mistake_in_the_options_is_refused_at_start(options, message):
    with pytest.raises(ConfigError, match=message):
        Verifier({"rank": options}, judges={"fast": ScriptedJudge()})


async def test_four_candidates_three_criteria_and_three_repeats_take_24_calls_in_one_round_trip():
    counter = RoundTrips(perfect)
    stage = {"rank": {"criteria": ["right", "short", "kind"], "repeats": 3, "context": "For children."}}
    judge = ScriptedJudge(counter)
    verdict = await Verifier(stage, judges={"a": judge}, budget={"calls": 24}).averify(field(0, 19, 5, 6))
    details = verdict.stages[0].details
    assert (verdict.usage.calls, counter.trips) == (24, 1)
    assert [(row["id"], row["wins"]) for row in details["ranking"]] == [
        ("c1", 3),
        ("c3", 2),
        ("c2", 1),
        ("c0", 0),
    ]
    assert details["ranking"][0]["criteria"] == {"right": 1, "short": 1, "kind": 1}
    assert [pair["candidates"] for pair in details["pairs"]] == [
        list(p) for p in combinations(["c0", "c1", "c2", "c3"], 2)
    ]
    assert details["pairs"][0]["criteria"]["kind"] == {
        "scores": [0, 1], "confidence": 1, "disagreement": 0, "justification": "As scripted."
    }  # fmt: skip
    assert all(
        call.fields["background"] == "For children." and "c1" not in call.fields.values()
        for call in judge.calls
    )


@pytest.mark.parametrize(("grade", "outcome", "winner"), [("S", "pass", "c0"), ("C", "fail", None)])
def test_one_candidate_is_an_audit(grade, outcome, winner):
    result, judge = judged("rank", lambda call: marks(call, grade), on=field(5))
    assert (result.outcome, result.details["winner"], result.usage.calls) == (outcome, winner, 1)
    assert judge.calls[0].fields["output"] == "Draft 0, quality 5"


def test_candidates_must_exist_and_differ_in_id():
    assert judged("rank", perfect, on={"output": "Paris"})[0].outcome == "not_applicable"
    assert judged("rank", perfect, on={"candidates": [{"id": 1, "output": "a"}] * 2})[0].outcome == "error"
    assert judged("rubric", approves, on=field(1, 2))[0].outcome == "skipped"
