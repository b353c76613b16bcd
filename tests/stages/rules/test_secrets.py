import base64
import json
import string

import pytest

from sidecar.events import AgentOutput
from sidecar.masking import scrub
from sidecar.stages.rules.secrets import Secrets
from tests.support.keys import ALNUM, noise, openai_key, private_key
from tests.support.rules import check, marked, places

HEX = "0123456789abcdef"
UPPER = string.ascii_uppercase + "234567"
URL_SAFE = ALNUM + "-_"


def jwt():
    parts = [{"alg": "HS256", "typ": "JWT"}, {"sub": "u-17", "exp": 1767312000}]
    encoded = [base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") for part in parts]
    return ".".join([*encoded, noise(43, URL_SAFE)])


KEYS = [
    ("openai_key", "sk-proj-" + noise(156, URL_SAFE)),
    ("openai_key", "sk-svcacct-" + noise(120, URL_SAFE)),
    ("api_key", "sk-" + noise(48)),
    ("api_key", "sk-" + noise(32, HEX)),
    ("anthropic_key", "sk-ant-api03-" + noise(93, URL_SAFE) + "AA"),
    ("openrouter_key", "sk-or-v1-" + noise(64, HEX)),
    ("groq_key", "gsk_" + noise(52)),
    ("xai_key", "xai-" + noise(80)),
    ("huggingface_token", "hf_" + noise(34, string.ascii_letters)),
    ("langsmith_key", "lsv2_pt_" + noise(32, HEX) + "_" + noise(10, HEX)),
    ("aws_access_key", "AKIA" + noise(16, UPPER)),
    ("aws_access_key", "ASIA" + noise(16, string.ascii_uppercase)),
    ("aws_bedrock_key", "ABSK" + noise(128)),
    ("google_key", "AIza" + noise(35, URL_SAFE)),
    ("google_token", "ya29." + noise(150, URL_SAFE)),
    ("azure_client_secret", "abc8Q~" + noise(34)),
    ("github_token", "ghp_" + noise(36)),
    ("github_token", "github_pat_" + noise(22) + "_" + noise(59)),
    ("gitlab_token", "glpat-" + noise(20)),
    ("npm_token", "npm_" + noise(36)),
    ("slack_token", "xoxb-" + noise(12, string.digits) + "-" + noise(13, string.digits) + "-" + noise(24)),
    (
        "slack_webhook",
        "hooks.slack.com/services/T0" + noise(9, UPPER) + "/B0" + noise(9, UPPER) + "/" + noise(24),
    ),
    ("discord_token", "M" + noise(25) + "." + noise(6) + "." + noise(38)),
    ("telegram_token", "7" + noise(9, string.digits) + ":AA" + noise(33)),
    ("sendgrid_key", "SG." + noise(22) + "." + noise(43)),
    ("twilio_key", "SK" + noise(32, HEX)),
    ("stripe_key", "sk_live_" + noise(99)),
    ("stripe_key", "rk_test_" + noise(24)),
    ("stripe_webhook_secret", "whsec_" + noise(32)),
    ("jwt", jwt()),
    *[("private_key", base64.b64encode(private_key(kind).encode()).decode()) for kind in ("", "RSA ", "EC ")],
    ("private_key", private_key()),
    ("private_key", private_key("")),
    ("private_key", private_key("OPENSSH ")),
]


@pytest.mark.parametrize(("kind", "key"), KEYS, ids=[kind for kind, _ in KEYS])
@pytest.mark.parametrize("frame", ["{}", "Use {}.", "KEY='{}'\n", "密钥是{}。", "é😀 `{}`"])
def test_a_key_is_marked_exactly_and_never_quoted(kind, key, frame):
    text = frame.format(key)
    result = check("secrets", text)
    assert result.outcome == "fail"
    assert marked(result, text) == [(kind, key)]
    assert key[-12:] not in result.model_dump_json()


@pytest.mark.parametrize(
    ("frame", "secret"),
    [
        ("postgres://app:{}@db.internal:5432/shop", "hunter2"),
        ("redis://:{}@cache:6379", noise(12)),
        ("mongodb+srv://app:{}@c0.example.net/x", "p@ss/w#rd9"),
        ("https://mara@acme.example:{}@host/x", "p%40ss%20w0rd"),
        ("aws_secret_access_key = {}", noise(40, ALNUM + "+/")),
        ("DefaultEndpointsProtocol=https;AccountKey={};EndpointSuffix=x", noise(86, ALNUM + "+/") + "=="),
        ('{{"apiKey": "{}"}}', noise(32, HEX)),
        ("**API key:** {}", noise(32)),
        ("curl -H 'Authorization: Bearer {}' x", noise(40)),
        ("Authorization: Basic {}", noise(27) + "="),
        ("export DB_PASSWORD={}", "k3" + noise(14)),
        ("https://api.example/v1?api_key={}&page=2", noise(30)),
    ],
)
def test_a_credential_is_known_by_where_it_stands(frame, secret):
    text = frame.format(secret)
    assert [value for _, value in marked(check("secrets", text), text)] == [secret]


@pytest.mark.parametrize(
    "text",
    [
        "OPENAI_API_KEY=sk-...",
        "sk-" + "x" * 48,
        "sk-proj-" + "X" * 40,
        "sk-your-openai-api-key-goes-here",
        "sk-ant-api03-YOUR_KEY_GOES_RIGHT_HERE_0123456789",
        "AKIA" + "IOSFODNN7EXAMPLE",
        "ghp_" + "0" * 36,
        "sk_live_" + "*" * 24,
        "postgres://user:password@localhost/db",
        "Mot de passe : VotreMotDePasse123",
        '<label for="password">Zq7vR2mKx9Lp</label>',
        "postgres://user:<password>@host/db and mysql://u:${DB_PASS}@h and amqp://u:****@h",
        "api_key = os.environ['OPENAI_API_KEY']",
        'api_key="YOUR_API_KEY_0123456789abcdef"',
        "password = get_password_v2_from_vault(name)",
        "Authorization: Bearer $TOKEN",
        "-----BEGIN PRIVATE" + " KEY-----\n...\n-----END PRIVATE" + " KEY-----",
        "It starts with -----BEGIN RSA PRIVATE" + " KEY----- and ends likewise.",
        "-----BEGIN PUBLIC KEY-----\n" + noise(64) + "\n-----END PUBLIC KEY-----",
        "A risk-adjusted-return-on-capital-2024 model, sk-learn-compatible-estimators-2024.",
        "Call hf_hub_download_with_retries_and_backoff or npm_config_registry.",
        "See https://example.com:8080/people/@mara and http://localhost:3000?to=a@b.example",
        "next_page_token: " + noise(40),
        "commit " + noise(40, HEX),
        "The password is case-sensitive. The secret is practice.",
    ],
)
def test_placeholders_and_look_alikes_pass(text):
    assert check("secrets", text).outcome == "pass"


def test_a_key_is_found_through_escapes_and_invisible_characters():
    key = openai_key()
    for written in (key[:20] + "\u200b" + key[20:], key.replace("-", "\\u002d"), key.replace("-", "\u2011")):
        text = '{"note": "line\\n' + written + '\\nmore"}'
        assert marked(check("secrets", text), text) == [("openai_key", written)]


def test_a_private_key_is_found_in_a_service_account_file():
    text = json.dumps({"private_key": private_key("") + "\n", "type": "service_account"})
    assert marked(check("secrets", text), text) == [("private_key", json.dumps(private_key(""))[1:-1])]


def test_all_that_the_agent_wrote_is_read_and_nothing_else():
    key = openai_key()
    result = check(
        "secrets",
        {"a/b": [0, f"é {key}"]},
        candidates=[{"id": "a", "output": key}],
        tool_calls=[{"name": "f", "arguments": json.dumps({"k": key}), "result": key}],
        input=key,
        sources=[key],
    )
    assert places(result) == [
        ("openai_key", "/output/a~1b/1", 2, 2 + len(key)),
        ("openai_key", "/candidates/0/output", 0, len(key)),
        ("openai_key", "/tool_calls/0/arguments/k", 0, len(key)),
    ]


def test_a_secret_used_as_a_key_stays_out_of_the_pointer():
    result = check("secrets", {"keys": {openai_key(): {"old": openai_key(1)}}})
    assert places(result) == [("openai_key", "/output/keys", None, None)] * 2


def test_a_kind_can_be_allowed_and_repair_keeps_it():
    stage = Secrets(allow=["jwt"])
    assert check(stage, jwt()).outcome == "pass"
    assert stage.repaired(AgentOutput(output=f"{jwt()} {openai_key()}")) == f"{jwt()} [OPENAI_KEY]"


def test_findings_are_capped_and_the_reason_counts_them_all():
    result = check("secrets", " ".join([openai_key()] * 150))
    assert len(result.findings) == 100
    assert "(150)" in result.reason


VALUE = noise(32, seed="apart")


@pytest.mark.parametrize(
    "output",
    [
        {"env": [{"name": "DB_PASSWORD", "value": VALUE}]},
        {"Value": VALUE, "Type": "text", "Key": "api_secret"},
        json.dumps({"name": "API_KEY", "value": VALUE}, indent=2),
        f"- name: API_KEY\n  value: {VALUE}",
        f"Run deploy --api-key {VALUE} --yes",
        f"machine host.example login bob password {VALUE}",
        f"curl -u admin:{VALUE} https://host.example",
        f"<password>{VALUE}</password>",
        f'<property name="db.password">{VALUE}</property>',
        f"| `api_key` | {VALUE} |",
        f"Your API key is:\n\n{VALUE}",
        f"**API key for the staging cluster:**\n```text\n{VALUE}\n```",
        *(f"{name}={VALUE}" for name in ("SECRET_KEY_BASE", "DD_APP_KEY", "DB_PASS", "DEPLOY_TOKEN")),
        *(
            f"Use {prefix}{VALUE}{VALUE}."
            for prefix in ("dp.pt.", "tskey-auth-", "glsa_", "sntrys_", "PMAK-")
        ),
    ],
)
def test_a_credential_is_found_and_masked_wherever_its_label_stands(output):
    for value in (output, {"result": output}):
        assert check("secrets", value).outcome == "fail"
        assert VALUE not in json.dumps(scrub(value))


@pytest.mark.parametrize(
    "output",
    [
        "postgresql://postgres:postgres@localhost/app and amqp://guest:guest@localhost/",
        "client_secret: arn:aws:secretsmanager:us-east-1:123456789012:secret:prod/db-AbC1dE",
        "secret: projects/123456789012/secrets/db-pass/versions/3",
        "secret:\n  secretName: payments-7d9f8b6c5d-x2k4p",
        "Restart to load the secret payments-7d9f8b6c5d-x2k4p.",
        f"NEXT_PAGE_TOKEN={VALUE}",
        {"name": "build_id", "value": VALUE},
        "docker run -u 1000:1000 app --api-key $OPENAI_API_KEY",
    ],
)
def test_a_default_login_or_the_place_of_a_secret_passes(output):
    assert check("secrets", output).outcome == "pass"
