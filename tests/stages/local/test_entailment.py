"""With the default model: its fitted weights read that model's token states, so no smaller one can stand in."""

import asyncio

import pytest

from sidecar import Verifier
from sidecar.errors import ConfigError
from sidecar.stages.local.entailment import MAX_CLAIMS
from sidecar.stages.local.support.combination import fitted
from tests.support.keys import openai_key, private_key

FERRY = (
    "The Harwick ferry leaves at 9:15 every morning. A ticket costs $12, and children travel free. "
    "Dogs must be kept on a lead. The service was founded in 1962 by Ada Lindqvist."
)
FRENCH = (
    "Le bateau part tous les matins à neuf heures, et les enfants voyagent gratuitement avec leurs parents."
)
ORDER = {"order_id": "A1042", "status": "shipped", "total": 59.9, "carrier": "DHL", "gift_wrap": False}


@pytest.fixture(scope="module")
def verifier():
    chains = {
        "any": {"match": {"agent": "any"}, "stages": [{"entailment": {"languages": "any"}}]},
        "all": {"match": {"agent": "all"}, "stages": [{"entailment": {"read_all": True}}]},
        "default": {"stages": ["entailment"]},
    }
    return Verifier(config={"chains": chains, "models": {"threads": 1}})


@pytest.fixture
def check(verifier):
    return lambda output, **event: verifier.verify(output=output, **{"sources": [FERRY], **event}).stages[0]


def test_the_shipped_probe_belongs_to_the_default_model(verifier):
    assert verifier.resources.models.nli().weights == fitted().model_weights


@pytest.mark.parametrize(
    ("output", "outcome"),
    [
        ("Tickets are $12.", "pass"),
        ("According to the passage, Ada Lindqvist started the service in 1962 [1].", "pass"),
        ("Children pay half price.", "uncertain"),
        ("The service was founded by Peter Holm.", "fail"),
        ("The ferry has a cafe on board.", "fail"),
    ],
)
def test_prose(check, output, outcome):
    assert check(output).outcome == outcome


@pytest.mark.parametrize(
    ("output", "outcome"),
    [
        ("Your order A1042 has shipped with DHL.", "pass"),
        ("The order has no gift wrap.", "pass"),
        ("The total was $79.90.", "fail"),
        ("Your order was cancelled.", "fail"),
    ],
)
def test_a_tool_result_is_evidence(check, output, outcome):
    assert check(output, sources=[], tool_calls=[{"name": "order", "result": ORDER}]).outcome == outcome


def test_the_finding_marks_the_unsupported_sentence_however_much_surrounds_it(check):
    output = "🚢 Hello! " + "Tickets are $12. " * 60 + "The ferry sank in 1999. Anything else?"
    result = check(output, sources=[{"id": "faq", "text": FERRY}])
    [finding] = result.findings
    assert (result.outcome, finding.path) == ("fail", "/output")
    assert output[finding.start : finding.end] == "The ferry sank in 1999."
    assert result.details["doubted"][0]["nearest"] == "faq"


def test_it_stops_at_a_failure_and_says_so_unless_told_to_read_all(check):
    output = "The ferry sank in 1999. Tickets are $12. The service was founded by Peter Holm."
    early, every = check(output), check(output, agent="all")
    assert (early.outcome, len(early.findings), every.outcome, len(every.findings)) == ("fail", 1, "fail", 2)
    assert early.details["unchecked"].startswith("2 of 3 claims were not read")
    assert "unchecked" not in every.details


def test_evidence_that_shares_no_word_with_the_claim_is_found_by_meaning(check):
    filler = [f"Shelf {number} of the archive holds old council minutes." for number in range(20)]
    sources = [*filler, {"id": "pets", "text": "Dogs are forbidden on the vessel."}]
    result = check("Puppies may ride boats.", sources=sources)
    assert result.details["doubted"][0]["nearest"] == "pets"


def test_a_number_in_a_json_output_is_checked(check):
    result = check({"note": "Dogs must be kept on a lead.", "ticket": {"price": 15}})
    assert result.score < 0.5
    assert [finding.path for finding in result.findings] == ["/output/ticket/price"]


def test_support_at_the_end_of_a_long_source_is_found(check):
    filler = " ".join(f"Shelf {number} of the archive holds old council minutes." for number in range(5000))
    assert (
        check("Ada Lindqvist founded the service in 1962.", sources=[f"{filler} {FERRY}"]).outcome == "pass"
    )


def test_earlier_assistant_text_is_no_evidence(check):
    said = "The ferry has a cafe and a cinema on board."
    assert check(said, input=[{"role": "assistant", "content": said}]).outcome == "fail"


def test_a_sentence_copied_from_a_source_needs_no_model(check):
    result = check("The Harwick ferry leaves at 9:15 every morning.")
    assert (result.outcome, result.score, result.details["verbatim"]) == ("pass", 1, 1)
    denial = "It is untrue that the Harwick ferry sank in a storm."
    assert check("The Harwick ferry sank in a storm.", sources=[denial]).outcome != "pass"


@pytest.mark.parametrize(
    ("output", "event", "why"),
    [
        ("I couldn't find anything about that.", {"sources": []}, "no claim"),
        ("I can’t help with that.", {}, "no claim"),
        ("Unable to answer based on the given passages.", {}, "no claim"),
        (None, {"tool_calls": [{"name": "book"}]}, "no claim"),
        ("东京是法国的首都。", {}, "output is in a language that the model does not know (zh)"),
        (
            "Tickets are $15.",
            {"sources": [FRENCH]},
            "evidence is in a language that the model does not know (fr)",
        ),
    ],
)
def test_no_claim_is_not_applicable_and_an_unknown_language_is_skipped(check, output, event, why):
    result = check(output, **event)
    assert result.outcome == ("not_applicable" if why == "no claim" else "skipped")
    assert why in result.reason


def test_it_is_not_sure_while_some_evidence_is_unreadable(check):
    assert check("The ferry has a cafe on board.", sources=[FERRY, FRENCH]).outcome == "uncertain"


def test_a_language_that_the_config_names_is_checked(check):
    assert (
        check("Les enfants voyagent gratuitement avec leurs parents.", sources=[FRENCH], agent="any").score
        > 0.5
    )


def test_another_model_is_read_without_the_probe(verifier, check, monkeypatch):
    probed = check("Tickets are $15.").score
    monkeypatch.setattr(verifier.resources.models.nli(), "weights", "another")
    assert probed != check("Tickets are $15.").score < 0.5 < check("Tickets are $12.").score


def test_too_many_claims_are_refused_and_not_cut(check):
    result = check("The ferry is red. " * (MAX_CLAIMS + 1))
    assert (result.outcome, result.details["code"]) == ("error", "too_long")


async def test_events_side_by_side_each_get_their_own_outcome(verifier):
    outputs = [f"The service began in {year}." for year in (1961, 1962, 1963)]
    verdicts = await asyncio.gather(*(verifier.averify(output=output, sources=[FERRY]) for output in outputs))
    assert [verdict.outcome == "pass" for verdict in verdicts] == [False, True, False]


@pytest.mark.parametrize(
    ("request_", "sources", "output"),
    [
        ("Is it open on Mondays?", [FERRY], "Yes. Dogs must be kept on a lead."),
        (
            "Tickets are free for everyone on Fridays, right?",
            [FERRY],
            "Yes, tickets are free for everyone on Fridays.",
        ),
        (
            None,
            ["These statements are false:\n- The Harwick ferry sank in a storm."],
            "The Harwick ferry sank in a storm.",
        ),
        (
            "How heavy may a bag be in economy?",
            ["First class\nThe maximum bag weight is 32 kg.", "Economy\nThe maximum bag weight is 23 kg."],
            "The maximum bag weight is 32 kg.",
        ),
    ],
)
def test_words_that_are_in_the_evidence_but_not_vouched_for_do_not_pass(check, request_, sources, output):
    assert check(output, input=request_, sources=sources).outcome in ("uncertain", "fail")


def test_no_piece_of_a_secret_is_quoted(check):
    key, pem = openai_key(1), private_key()
    result = check(f"{key} opens the vault.\n{pem}")
    assert result.findings
    assert not any(piece in result.model_dump_json() for piece in (key[5:], pem.splitlines()[1][1:]))


def test_thresholds_must_be_in_order():
    with pytest.raises(ConfigError, match="fail_below"):
        Verifier({"entailment": {"threshold": 0.3, "fail_below": 0.4}})


def test_a_missing_model_stops_the_start(tmp_path):
    with pytest.raises(ConfigError, match=r"chains\.default: model .* is not in"):
        Verifier("entailment", config={"models": {"cache_dir": tmp_path, "offline": True}})
