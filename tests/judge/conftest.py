import pytest

from sidecar.testing import ScriptedServer


@pytest.fixture
def server():
    with ScriptedServer() as serving:
        yield serving


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr("sidecar.judge.health.FIRST_PAUSE", 0.01)
    monkeypatch.setattr("sidecar.judge.health.LONGEST_PAUSE", 0.04)
    monkeypatch.setattr("sidecar.judge.dispatch.FIRST_PAUSE", 0.01)
    monkeypatch.setattr("sidecar.judge.dispatch.LONGEST_PAUSE", 0.04)
