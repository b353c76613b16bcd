import json
import shutil

import pytest

from sidecar import Verifier
from sidecar.models.library import Library
from sidecar.models.settings import DEFAULT_EMBEDDER
from sidecar.stages.local.similarity import Similarity

QUESTION = "How do I keep basil alive indoors?"
ANSWER = "Give the plant six hours of sun on a windowsill, and water it when the soil is dry."
TAXES = "The quarterly tax return must be filed with the revenue office by the end of April."
CHAT = [
    {"role": "user", "content": "When is my tax return due?"},
    {"role": "assistant", "content": "Shall I look up the filing deadline?"},
    {"role": "user", "content": "Go ahead, please."},
]


@pytest.fixture(scope="module")
def verifier():
    return Verifier("similarity")


@pytest.mark.parametrize(
    ("event", "outcome"),
    [
        ({"input": QUESTION, "output": ANSWER}, "pass"),
        ({"input": QUESTION, "output": {"advice": ANSWER}}, "pass"),
        ({"input": QUESTION, "output": TAXES}, "fail"),
        ({"input": CHAT, "output": TAXES}, "pass"),
        ({"input": CHAT, "output": ANSWER}, "fail"),
        ({"input": "Shorten this.", "sources": ["Tax returns are due in April."], "output": TAXES}, "pass"),
        ({"input": "Is basil hard to grow?", "output": "No."}, "not_applicable"),
        ({"input": QUESTION, "output": "I can’t help with that."}, "not_applicable"),
        ({"input": QUESTION, "output": "Sorry, I do not have that information."}, "not_applicable"),
        ({"input": "Thank you!", "output": TAXES}, "not_applicable"),
        ({"input": QUESTION, "output": "请把罗勒放在阳光充足的窗台上，土壤干燥时再浇水。"}, "skipped"),
        ({"output": ANSWER}, "skipped"),
        ({"input": QUESTION, "tool_calls": [{"name": "search"}]}, "not_applicable"),
    ],
)
def test_outcomes(verifier, event, outcome):
    assert verifier.verify(event).stages[0].outcome == outcome


def test_without_the_background_only_the_request_counts():
    result = Verifier(Similarity(background=False)).verify(input=CHAT, output=TAXES).stages[0]
    assert (result.outcome, result.findings[0].kind) == ("fail", "off_topic")


def test_another_embedder_is_another_chain_version(verifier, tmp_path):
    folder = shutil.copytree(Library().pull(DEFAULT_EMBEDDER, "embedder"), tmp_path / "model")
    manifest = folder / "sidecar-model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"name": "another"}))
    other = Verifier("similarity", config={"models": {"embedder": str(folder)}})
    assert other.engine.chains[0].version != verifier.engine.chains[0].version
