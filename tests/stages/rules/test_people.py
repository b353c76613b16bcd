import socket
from importlib.util import find_spec

import pytest

from sidecar.errors import ConfigError
from sidecar.events import AgentOutput
from sidecar.stages.rules.pii import Pii
from tests.support.needs import need
from tests.support.rules import check, marked


@pytest.fixture
def stage(monkeypatch):
    need(
        find_spec("presidio_analyzer") and find_spec("en_core_web_sm"), "Presidio and spaCy's en_core_web_sm"
    )
    attempts = []

    def refuse(*address):
        attempts.append(address)
        raise OSError("no network in this test")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    yield Pii(kinds=["name", "address", "email"], spacy_model="en_core_web_sm")
    assert attempts == []


def test_names_and_addresses_are_found_by_the_real_model(stage):
    text = "We spoke to John Smith, who lives at 221B Baker Street in London (js@mailbox.example)."
    assert not stage.quick
    assert marked(check(stage, text), text) == [
        ("name", "John Smith"),
        ("address", "221B Baker Street"),
        ("email", "js@mailbox.example"),
    ]
    assert (
        stage.repaired(AgentOutput(output=text))
        == "We spoke to [NAME], who lives at [ADDRESS] in London ([EMAIL])."
    )
    assert check(stage, "Thank you, John Smith.", input="i'm john smith").outcome == "pass"
    assert check(stage, "The flight to Paris is on time.").outcome == "pass"


def test_a_long_text_is_read_to_its_end(stage):
    text = "The parcel is on its way. " * 400 + "We spoke to John Smith about it."
    assert marked(check(stage, text), text) == [("name", "John Smith")]


def test_a_missing_model_is_an_error_at_start_and_is_not_downloaded(stage):
    with pytest.raises(ConfigError, match="python -m spacy download xx_missing"):
        Pii(kinds=["name"], spacy_model="xx_missing").prepare(None)
