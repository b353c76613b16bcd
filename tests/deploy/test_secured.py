"""Logins and ACLs, on a real broker."""

import asyncio
import base64
import contextlib
import hashlib
import hmac
import json
import os
import re
from pathlib import Path
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import httpx
import pytest

from sidecar.config import load
from sidecar.errors import ConfigError
from sidecar.kafka.access import Acl
from sidecar.kafka.cluster import BrokerError, Cluster
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Outgoing
from sidecar.kafka.topics import INPUT
from sidecar.service import acls
from sidecar.service.app import ROLES, all_topics, chosen
from sidecar.testing import ScriptedServer
from tests.support.command import sidecar
from tests.support.receivers import Phoenix, Webhook
from tests.support.secured import PASSWORD, Authority, SecuredKafka
from tests.support.service import Site, wait_for

pytestmark = pytest.mark.xdist_group("secured")

PAGE = Path(__file__).resolve().parents[2] / "docs/kafka.md"


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield SecuredKafka(tmp_path_factory.mktemp("secured"), stack)


@pytest.fixture
def site(secured, tmp_path):
    with Site(secured.broker.bootstrap, tmp_path) as site:
        yield site


def cluster_for(kafka):
    config = load({"kafka": kafka})
    return Cluster(config.kafka, config.topics)


def sasl(mechanism, password=PASSWORD, **more):
    return {"mechanism": mechanism, "username": "root", "password": password, **more}


def oauth(secured, **changes):
    options = {"token_url": secured.issuer.url, "scope": "kafka", **changes}
    return secured.settings("OAUTH", sasl("OAUTHBEARER", **options))


LOGINS = {
    "TLS": lambda s: s.settings("TLS"),
    "mutual TLS": lambda s: s.settings("MUTUAL", cert_file=s.authority.issue("root")),
    "PLAIN": lambda s: s.settings("SASL", sasl("PLAIN")),
    "a password saved by echo": lambda s: s.settings("SASL", sasl("PLAIN", PASSWORD + "\n")),
    "SCRAM-SHA-256": lambda s: s.user("root", "SCRAM-SHA-256"),
    "SCRAM-SHA-512": lambda s: s.user("root", "SCRAM-SHA-512"),
    "OAUTHBEARER": oauth,
}


@pytest.mark.parametrize("login", LOGINS)
async def test_a_record_goes_through(secured, site, login):
    async with cluster_for(LOGINS[login](secured)) as cluster:
        await cluster.ensure({site.input: INPUT})
        await cluster.publish(Outgoing(site.input, None, b"hello"))
        async with Reader(cluster, [site.input]) as reader:
            assert [record.value async for batch in reader.until() for record in batch] == [b"hello"]


def by_name(kafka):
    return {**kafka, "bootstrap_servers": kafka["bootstrap_servers"].replace("127.0.0.1", "localhost")}


MISTAKES = {
    "wrong PLAIN password": (lambda s, _: s.settings("SASL", sasl("PLAIN", "nope")), "refused the login"),
    "wrong SCRAM password": (
        lambda s, _: s.user("root") | {"sasl": sasl("SCRAM-SHA-512", "nope")},
        "password",
    ),
    "wrong mechanism": (lambda s, _: s.settings("OAUTH", sasl("PLAIN")), "does not offer this"),
    "no login": (lambda s, _: s.settings("SASL"), "set kafka.sasl"),
    "needless login": (lambda s, _: s.settings("TLS", sasl("PLAIN")), "takes no login"),
    "no TLS": (lambda s, _: s.settings("TLS") | {"tls": None}, "kafka.tls is set if and only if"),
    "needless TLS": (lambda s, _: s.settings("PLAINTEXT"), "kafka.tls is set if and only if"),
    "public authorities": (lambda s, _: s.settings("TLS") | {"tls": True}, "is not trusted"),
    "other authority": (lambda s, other: s.settings("TLS", ca_file=other.file), "is not trusted"),
    "other name": (lambda s, _: by_name(s.settings("TLS")), "not valid for 'localhost'"),
    "no certificate": (lambda s, _: s.settings("MUTUAL"), "cert_file"),
    "foreign certificate": (
        lambda s, other: s.settings("MUTUAL", cert_file=other.issue("root")),
        "cert_file",
    ),
    "wrong client secret": (lambda s, _: oauth(s, password="nope"), "refused the client"),
    "wrong audience": (lambda s, _: oauth(s, scope="mail"), "did not accept the token"),
}


@pytest.mark.parametrize("mistake", MISTAKES)
async def test_a_failed_login_says_why(secured, tmp_path, mistake):
    settings, words = MISTAKES[mistake]
    with pytest.raises(BrokerError, match=words) as raised:
        await cluster_for(settings(secured, Authority(tmp_path, "other"))).reach()
    assert "nope" not in str(raised.value)


@pytest.mark.parametrize(
    ("tls", "words"),
    [
        ({"ca_file": "missing.crt"}, "missing.crt: No such file"),
        ({"ca_file": __file__}, "needs certificates in PEM"),
        ({"cert_file": __file__}, "its own key"),
        ({"key_file": __file__}, "needs a cert_file"),
    ],
)
def test_a_bad_certificate_file_is_named(tls, words):
    with pytest.raises(ConfigError, match=words):
        cluster_for({"tls": tls})


async def test_a_renewed_certificate_is_picked_up_and_a_half_written_one_is_not(secured, tmp_path):
    file = Authority(tmp_path, "other").issue("root")
    cluster = cluster_for(secured.settings("MUTUAL", cert_file=file))
    with pytest.raises(BrokerError):
        await cluster.reach()
    secured.authority.issue("root", file)
    assert await cluster.reach()
    file.write_text(file.read_text()[300:])
    assert await cluster.reach()


async def test_a_token_is_kept_renewed_and_outlasts_its_endpoint(secured, monkeypatch):
    issuer, cluster = secured.issuer, cluster_for(oauth(secured))
    tokens, before = cluster.arguments["sasl_oauth_token_provider"], issuer.granted
    await cluster.reach(), await cluster.reach()
    assert issuer.granted == before + 1
    tokens._renew_at = 0
    await cluster.reach()
    assert issuer.granted == before + 2
    monkeypatch.setattr(issuer, "down", True)
    tokens._renew_at = 0
    assert await cluster.reach()
    tokens._renew_at = tokens._expires_at = 0
    with pytest.raises(BrokerError, match=r"gave no token \(status 503\)"):
        await cluster.reach()


def test_verifying_goes_on_when_the_broker_ends_sessions(secured, site):
    with site.running(kafka=oauth(secured) | {"delivery": "exactly_once"}):
        site.send({"id": "before", "output": "Hello."})
        site.read("verdicts", 1)
        asyncio.run(asyncio.sleep(3.2))
        site.send({"id": "after", "output": "Hello."})
        assert [verdict["event_id"] for verdict in site.read("verdicts", 2)] == ["before", "after"]


async def test_an_msk_token_is_a_request_signed_for_the_region(monkeypatch):
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "made-up-id")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "made-up-secret")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, os.devnull)
    arguments = cluster_for({"sasl": {"mechanism": "AWS_MSK_IAM", "region": "eu-west-1"}}).arguments
    assert (arguments["security_protocol"], arguments["sasl_mechanism"]) == ("SASL_SSL", "OAUTHBEARER")

    url = urlsplit(
        base64.urlsafe_b64decode(await arguments["sasl_oauth_token_provider"].token() + "==").decode()
    )
    query = dict(parse_qsl(url.query))
    signature, _ = query.pop("X-Amz-Signature"), query.pop("User-Agent")
    scope = f"{query['X-Amz-Date'][:8]}/eu-west-1/kafka-cluster/aws4_request"
    assert (query["Action"], query["X-Amz-Credential"]) == ("kafka-cluster:Connect", f"made-up-id/{scope}")
    key = b"AWS4made-up-secret"
    for part in scope.split("/"):
        key = hmac.digest(key, part.encode(), "sha256")
    ordered = urlencode(sorted(query.items()), quote_via=quote)
    request = f"GET\n/\n{ordered}\nhost:{url.hostname}\n\nhost\n{hashlib.sha256().hexdigest()}"
    signed = (
        f"AWS4-HMAC-SHA256\n{query['X-Amz-Date']}\n{scope}\n{hashlib.sha256(request.encode()).hexdigest()}"
    )
    assert signature == hmac.digest(key, signed.encode(), "sha256").hex()


def documented(role, site):
    rows = re.findall(rf"^\| `{role}` \| (.*?) \| (.*?) \| (.*) \|$", PAGE.read_text(), re.M)
    return {
        Acl(resource, ours.removesuffix("*"), operation, name.endswith("*"))
        for resource, operations, names in rows
        for operation in operations.split(", ")
        for name in re.findall("`(.*?)`", names)
        for ours in [re.sub(r"^verify|agent|verdict-sidecar", site.prefix, name)]
    }


@pytest.fixture
def everything(site, monkeypatch):
    """The sections of a config that uses every topic, with the topics made."""
    monkeypatch.setenv("AUDIT_KEY", os.urandom(32).hex())
    with ScriptedServer() as judge, Webhook() as hook, Phoenix() as phoenix:
        monkeypatch.setenv("HOOK", hook.url)
        sections = {
            "notify": [{"url_env": "HOOK"}],
            "scores": [{"format": "phoenix", "url": phoenix.address}],
            "judges": {"scripted": judge.settings()},
            "budgets": [{"tokens": 10**6, "per": "day"}],
            "audit": {},
            "chains": {
                "runs": {"scope": "conversation", "stages": ["stuck"]},
                "trial": {"shadow": True, "stages": ["secrets"]},
                "again": {"match": {"agent": "again"}, "stages": ["pii"], "on_fail": "retry(1) -> escalate"},
                "all": {"stages": ["pii", {"cascade": {"stages": ["figures", "confidence"], "recall": 0.9}}]},
            },
        }
        make_topics(load(site.config(**sections)))
        yield sections


def make_topics(config):
    asyncio.run(Cluster(config.kafka, config.topics).ensure(all_topics(config)))


def admit(config, role):
    needed = acls.needed(config, [ROLES[role]])
    asyncio.run(acls.admit(Cluster(config.kafka, config.topics), needed, all_topics(config)))


def as_role(secured, site, role, sections, **kafka):
    """A config whose user has the role's documented ACLs, and no others."""
    login = secured.user(user := f"{site.prefix}-{role}")
    secured.grant(user, documented(role, site))
    return sections | {"kafka": login | kafka}


@pytest.mark.parametrize("delivery", ["at_least_once", "exactly_once"])
def test_every_role_works_with_only_its_documented_acls(secured, site, everything, delivery, caplog):
    from sidecar.console.app import serve

    with contextlib.ExitStack() as stack:
        running = {
            role: stack.enter_context(
                site.running(
                    role,
                    servers=[serve] * (role == "review"),
                    **as_role(secured, site, role, everything, delivery=delivery),
                )
            )
            for role in ROLES
        }
        gate = f"http://127.0.0.1:{running['verify'].status.ports['ingest.gate']}"
        console = f"http://127.0.0.1:{running['review'].status.ports['console']}/api"
        leak = "Write to jane.doe@gmail.com."
        httpx.post(
            f"{gate}/v1/events", json={"id": "good", "output": "Hello."}, timeout=60
        ).raise_for_status()
        site.send({"id": "leak", "output": leak}, {"id": "again", "agent": "again", "output": leak}, b"{")
        verdicts = {verdict["event_id"]: verdict for verdict in site.read("verdicts", 3)}
        assert {name: verdict["action"] for name, verdict in verdicts.items()} == {
            "good": "accept",
            "leak": "escalate",
            "again": "retry",
        }
        assert verdicts["good"]["usage"]["calls"] == 1

        item = f"{console}/items/{verdicts['leak']['id']}"
        wait_for(lambda: httpx.put(f"{item}/claim", timeout=60).is_success, "a claim")
        httpx.post(f"{item}/decision", json={"decision": "approve"}, timeout=60).raise_for_status()
        assert site.read("verdicts", 4)[3]["decided_by"] == "review"
        site.send({"conversation": "c", "input": "Hi.", "output": "Hello.", "end": True})
        assert "conversation" in [verdict["scope"] for verdict in site.read("verdicts", 6)]
        assert httpx.get(f"{console}/conversations?id=c", timeout=60).json()[0]["turns"][0]["event"]
        wait_for(lambda: httpx.get(f"{console}/shadows", timeout=60).json(), "the shadow chain's verdicts")
        wait_for(lambda: httpx.get(f"{console}/drift", timeout=60).is_success, "the drift page")
        for topic in ("retries", "retry-waits", "dead-letters", "ledger", "review-state", "monitor-state"):
            site.records(topic, 1)
        wait_for(lambda: b"approve" in b"".join(record.value() for record in site.records("audit")), "audit")
        assert {
            role: found for role, service in running.items() if (found := service.health.problems())
        } == {}
    assert "ACL" not in caplog.text and "Authoriz" not in caplog.text


@pytest.mark.parametrize("role", ROLES)
def test_each_missing_acl_is_named_at_start(secured, site, everything, role, caplog):
    config = load(site.config(**as_role(secured, site, role, everything, delivery="exactly_once")))
    user, listed = config.kafka.sasl.username, documented(role, site)
    assert set(acls.needed(config, [ROLES[role]])) == listed
    for acl in sorted(listed):
        secured.revoke(user, [acl])
        if acl.operation == "DescribeConfigs":
            admit(config, role)
            assert str(acl) in caplog.text
        else:
            with pytest.raises(BrokerError, match=re.escape(f"ACLs deny {acl}. ")):
                admit(config, role)
        secured.grant(user, [acl])


def test_what_is_taken_away_shows_in_readiness_and_loses_nothing(
    secured, site, everything, monkeypatch, caplog
):
    monkeypatch.setattr(acls, "WATCH_SECONDS", 0.3)
    sections, user = as_role(secured, site, "verify", everything), f"{site.prefix}-verify"
    write = Acl("topic", site.topic("verdicts"), "Write")
    with site.running(**sections) as service:
        secured.revoke(user, [write])
        site.send({"id": "held", "output": "Hello."})
        wait_for(lambda: str(write) in service.health.problems().get("kafka", ""))
        wait_for(lambda: f"deny access to the topic {write.name}" in caplog.text)
        secured.grant(user, [write])
        assert site.read("verdicts", 1)[0]["event_id"] == "held"

        secured.user(user, password="rotated")
        wait_for(lambda: "refused the login" in service.health.problems().get("kafka", ""))
        secured.user(user)
        wait_for(lambda: not service.health.problems())
    assert str(write) in caplog.text and "refused the login" in caplog.text


def test_a_wrong_password_ends_the_service_but_not_a_native_sidecar(secured, site):
    kafka = secured.settings("SASL", sasl("PLAIN", "nope"))
    done = sidecar("run", "--role=verify", "--config", site.config_file(kafka=kafka))
    assert done.returncode == 2 and "refused the login" in done.stderr
    process = site.start(kafka=kafka, native_sidecar=True, ready=False)
    wait_for(
        lambda: "refused the login" in process.get("/readyz").text and "refused the login" in process.log
    )
    assert process.get("/readyz").status_code == 200


def test_replay_needs_no_more_than_the_doctor_lists_for_verify_and_review(secured, site):
    sections = {"budgets": [{"tokens": 10, "per": "day"}], "chains": {"all": {"stages": ["pii"]}}}
    make_topics(config := load(site.config(**sections)))
    login = secured.user(site.prefix)
    secured.grant(site.prefix, acls.needed(config, chosen(config, ["verify", "review"])))
    site.send({"output": "Write to jane.doe@gmail.com."})
    done = sidecar("replay", "--since=1h", "--config", site.config_file(kafka=login, **sections))
    assert done.returncode == 0, done.stderr
    assert site.read("escalations", 1)[0]["verdict"]["outcome"] == "fail"


def test_a_native_sidecar_waits_for_a_ledger_that_it_can_trust(site):
    site.create("ledger", retention_ms="1000")
    process = site.start(native_sidecar=True, budgets=[{"tokens": 10, "per": "day"}], ready=False)
    wait_for(lambda: "could forget what was spent" in process.get("/readyz").text)
    assert process.get("/readyz").status_code == 200
    next(iter(site.admin.delete_topics([site.topic("ledger")]).values())).result(30)
    assert process.wait_until_ready().stop() == 0


def test_the_doctor_names_missing_acls_and_topics(secured, site):
    login, listed = secured.user(site.prefix), documented("monitor", site)
    secured.grant(site.prefix, {acl for acl in listed if acl.resource != "group"})
    done = sidecar("doctor", "--json", "--role=monitor", "--config", site.config_file(kafka=login))
    problems = [
        check["message"] for check in map(json.loads, done.stdout.splitlines()) if check["status"] != "ok"
    ]
    missing = ", ".join(map(site.topic, ["drift", "monitor-state", "signals"]))
    assert problems == [
        f"Allow Read on the group {site.prefix}.monitor.",
        f"Missing or hidden, and we may not create them: {missing}.",
    ]
    assert done.returncode == 1


async def test_a_wrong_advertised_address_is_named(secured):
    cluster, dead = (
        cluster_for(secured.settings("ASTRAY")),
        f"127.0.0.1:{secured.broker.dead.getsockname()[1]}",
    )
    assert list(await cluster.unreachable()) == [dead]
    with pytest.raises(BrokerError, match=f"{dead}.*advertised.listeners"):
        await cluster.ensure({"any": INPUT})


def test_with_create_on_the_prefix_the_service_makes_its_topics(secured, site):
    config = load(site.config(**as_role(secured, site, "monitor", {})))
    secured.grant(config.kafka.sasl.username, [Acl("topic", f"{site.prefix}.", "Create", prefixed=True)])
    admit(config, "monitor")
    assert site.topic("monitor-state") in site.admin.list_topics(timeout=30).topics
