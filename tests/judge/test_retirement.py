import re
from datetime import date
from pathlib import Path

import pytest

from sidecar.config import Config
from sidecar.doctor.stages import examine
from sidecar.judge.offline import litellm
from sidecar.judge.retirement import Retirement
from tests.support.asking import gateway

ROOT = Path(__file__).parents[2]
MODEL = re.compile(r"\b(?:openai|anthropic|gemini|vertex_ai|deepseek|moonshot|mistral|groq)/([\w./-]*\w)")


def test_no_model_that_we_suggest_has_a_day_to_be_shut_down():
    """It reads the pinned litellm's list and no clock, so only an upgrade of litellm can make it fail."""
    folders = ("docs", "streams", "helm", "examples", "sidecar")
    files = [ROOT / "README.md", *(path for folder in folders for path in (ROOT / folder).rglob("*"))]
    named = {
        (found[0], found[1]): path.name
        for path in files
        if path.suffix in (".md", ".yaml", ".py", ".txt", ".tpl")
        for found in MODEL.finditer(path.read_text(encoding="utf-8"))
    }
    listed = {name: litellm.model_cost.get(name[0]) or litellm.model_cost.get(name[1]) for name in named}
    assert sum(map(bool, listed.values())) >= 7
    assert {name: named[name] for name, entry in listed.items() if Retirement.of(entry or {})} == {}


@pytest.mark.parametrize(
    ("today", "notice"),
    [
        (date(2029, 1, 1), None),
        (date(2030, 5, 31), "The model is to be shut down on 2030-06-01. Choose another, such as next."),
        (date(2030, 6, 1), "The model was due to be shut down on 2030-06-01. Choose another, such as next."),
    ],
)
def test_notice_is_given_once_the_day_is_near(today, notice):
    assert (
        Retirement.of({"deprecation_date": "2030-06-01", "successor_model": "next"}).notice(today) == notice
    )


@pytest.fixture
def old(server, monkeypatch):
    entry = {"litellm_provider": "openai", "mode": "chat", "deprecation_date": "2020-02-02"}
    monkeypatch.setitem(litellm.model_cost, "old-model", entry)
    return server.settings(model="openai/old-model")


def test_the_service_warns_as_it_starts(server, old, caplog):
    gateway(patient=True, j=server.settings()).resolve(None)
    assert not caplog.text
    gateway(patient=True, j=server.settings(fallbacks=["old"]), old=old).resolve(None)
    assert caplog.text.count("shut down on 2020-02-02") == 1


async def test_the_doctor_warns(old):
    config = Config(judges={"j": old}, chains={"c": {"stages": ["confidence"]}}, drift={"enabled": False})
    found = {check.status: check.message async for check in examine(config, True) if check.part == "judges"}
    assert found.keys() == {"ok", "warning"}
    assert "shut down on 2020-02-02" in found["warning"]
