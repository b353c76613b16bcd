import base64
import random

import pytest

from sidecar.audit import secret
from sidecar.audit.trail import AuditTrail
from sidecar.config import load
from sidecar.errors import ConfigError
from tests.support.audit import KEY, SECRET


@pytest.mark.parametrize(
    "weak",
    [
        "changeme",
        "a" * 64,
        "0123456789abcdef" * 4,
        bytes(range(200, 232)).hex(),
        SECRET[:32],
        SECRET[:32] * 2,
        "correct-horse-battery-staple-and-some-more-words",
        "Correct-Horse-Battery-Staple-And-Some-More-Words",
        base64.b64encode(b"the quick brown fox jumps over the lazy dog").decode(),
        KEY.public,
    ],
)
def test_a_weak_key_is_refused_and_not_repeated(weak, monkeypatch):
    monkeypatch.setenv("AUDIT_KEY", weak)
    for use in (AuditTrail, load({"audit": {}}).audit.content_key):
        with pytest.raises(ConfigError, match="keygen") as refusal:
            use()
        assert weak not in str(refusal.value)


def test_random_keys_are_taken_in_every_usual_spelling():
    chance = random.Random(0)
    for _ in range(2000):
        raw = chance.randbytes(chance.choice([32, 48, 64]))
        spellings = (
            raw.hex().upper(),
            base64.encodebytes(raw).decode(),
            base64.urlsafe_b64encode(raw).decode(),
        )
        assert {secret.read(text.rstrip("=") + "\r\n", "test") for text in spellings} == {raw}


def test_the_key_itself_does_not_belong_in_the_config():
    with pytest.raises(ConfigError, match="not the key itself") as refusal:
        load({"audit": {"key_env": "a" + SECRET[1:]}})
    assert SECRET[1:] not in str(refusal.value)
