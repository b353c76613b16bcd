import pytest
from starlette.requests import Request

from sidecar.console.identity import COOKIE, Identities
from sidecar.errors import ConfigError
from sidecar.review.settings import ConsoleSettings

PROXY = {"header": "X-Forwarded-User", "addresses": ["10.1.0.0/16"]}
ANA = {"ana": {"token_env": "ANA"}}


def name(identities, *headers, peer="10.1.2.3", now=0):
    raw = [(key.lower().encode(), value.encode()) for key, value in headers]
    reviewer = identities.of(Request({"type": "http", "headers": raw, "client": (peer, 1)}), now)
    return reviewer and reviewer.name


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"host": "0.0.0.0"}, "others can reach it"),
        ({"host": "::"}, "others can reach it"),
        ({"host": ""}, "others can reach it"),
        ({"allowed_hosts": ["review.example.com"]}, "through a proxy"),
        ({"reviewers": {"ana": {"token_env": "UNSET"}}}, "set UNSET to a token"),
        ({"reviewers": {**ANA, "ben": {"token_env": "ANA"}}}, "the same token"),
    ],
)
def test_a_console_that_others_could_use_unnamed_does_not_start(settings, message, monkeypatch):
    monkeypatch.setenv("ANA", "a" * 16)
    with pytest.raises(ConfigError, match=message):
        Identities(ConsoleSettings(**settings))


def test_the_proxys_header_counts_only_from_the_proxy_and_only_once():
    identities, user = Identities(ConsoleSettings(host="0.0.0.0", proxy=PROXY)), ("X-Forwarded-User", "zoë")
    assert name(identities, user) == name(identities, user, peer="::ffff:10.1.0.9") == "zoë"
    assert name(identities, user, peer="127.0.0.1") is None
    assert name(identities, ("X-Forwarded-User", "boss"), user) is None
    assert name(identities) is None
    assert name(Identities(ConsoleSettings(proxy=PROXY, reviewers={"ana": {}})), user) is None


def test_a_session_ends_with_its_time_or_its_token(monkeypatch):
    monkeypatch.setenv("ANA", "a" * 16)
    cookie = Identities(ConsoleSettings(reviewers=ANA)).session("ana", 100)
    replica = Identities(ConsoleSettings(reviewers=ANA))
    assert name(replica, ("Cookie", f"{COOKIE}={cookie}"), now=99) == "ana"
    assert name(replica, ("Cookie", f"{COOKIE}={cookie}"), now=100) is None
    for forged in (f"9{cookie}", "100.é", "²", ""):
        assert name(replica, ("Cookie", f"{COOKIE}={forged}"), now=99) is None
    monkeypatch.setenv("ANA", "b" * 16)
    assert name(Identities(ConsoleSettings(reviewers=ANA)), ("Cookie", f"{COOKIE}={cookie}")) is None
