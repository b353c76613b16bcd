import runpy
from pathlib import Path

import pytest
import yaml

from sidecar.testing import ScriptedServer
from tests.support.opinions import cites, contrasts, objects

EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.fixture
def run(monkeypatch, capsys):
    def example(name, *arguments):
        monkeypatch.setattr("sys.argv", [name, *map(str, arguments)])
        runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")
        return capsys.readouterr().out.splitlines()

    return example


@pytest.fixture
def provider(monkeypatch):
    """A scripted judge where the default model would be."""
    with ScriptedServer() as server:
        monkeypatch.setenv("OPENAI_API_KEY", "scripted")
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield server


def test_rag_grounding_shows_the_unsupported_sentence(run, provider):
    provider.script(cites)
    good, bad, finding = run("rag_grounding")
    assert (good[:5], bad[:5]) == ("pass:", "fail:")
    assert finding.endswith(": We also collect them from your door.")


def test_a_jury_of_one_model_has_three_jurors(run, provider):
    provider.script(objects)
    verdict, *jurors, cost = run("jury", "openai/gpt-5.4-mini")
    assert verdict.startswith("fail")
    assert [juror.split(" votes ")[1] for juror in jurors] == ["reject: The scripted rebuttal."] * 3
    assert cost.startswith("6 calls")


def test_ranking_puts_the_judges_favourite_first(run, provider):
    def grade(code):
        return "S" if "None" in code else "K" if "len" in code else "B"

    provider.script(lambda call: contrasts(call, grade(call.fields["first"]), grade(call.fields["second"])))
    assert [line.split()[1] for line in run("ranking")[1:]] == ["guarded,", "naive,", "wrong,"]


@pytest.mark.parametrize("name", ["rag_grounding", "jury", "ranking"])
def test_without_a_judge_an_example_says_what_it_needs(run, name):
    with pytest.raises(SystemExit, match="needs a judge"):
        run(name)


def test_a_ticket_is_retried_and_then_repaired(run):
    feedback, ticket = run("schema_no_personal_data")
    assert "priority" in feedback
    assert ticket == "{'summary': 'My card [CARD] was charged twice.', 'priority': 'high'}"


def test_a_custom_stage_takes_its_options_from_the_config(run):
    good, bad = run("custom_stage")
    assert good.startswith("pass")
    assert bad == "fail: Offers more than 15% off."


def test_an_agent_answers_a_retry_request_and_then_passes(run, site):
    sections = yaml.safe_load((EXAMPLES / "retrying_agent.yaml").read_text())
    with site.running(**sections):
        asked, verdict = run("retrying_agent", site.config_file(**sections))
    assert asked.startswith("asked for attempt 2: schema:")
    assert verdict == "pass on attempt 2"
