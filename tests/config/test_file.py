import pytest

from sidecar import ConfigError
from sidecar.config import load

CLEAN = 'kafka: {group: "café"}\nchains:\n  a:\n    stages: [secrets]\n'


@pytest.fixture
def write(tmp_path):
    def write(text, encoding="utf-8"):
        (path := tmp_path / "sidecar.yaml").write_bytes(text.encode(encoding))
        return path

    return write


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("kafak: {}", "unknown key 'kafak'; did you mean 'kafka'"),
        (
            "kafka: {bootstrap_server: x}",
            "kafka: unknown key 'bootstrap_server'; did you mean 'bootstrap_servers'",
        ),
        (
            "chains: {a: {stages: [secret]}}",
            "chains.a.stages.0: unknown stage 'secret'; did you mean 'secrets'",
        ),
        (
            "chains: {a: {stages: [{all: [{pii: {stric: true}}]}]}}",
            "in pii: unknown key 'stric'; did you mean 'strict'",
        ),
        (
            "chains: {a: {stages: [secrets], on_fail: accept}}",
            "chains.a.on_fail: a failure cannot be accepted",
        ),
        ("chains: {a: {idle: 10m, stages: [stuck]}}", "`idle` needs `scope: conversation`"),
        ("chains: {a: {stages: []}}", "chains.a.stages"),
        ("chains:\n  a:\n    stages:\n    - pii:\n      strict: true", "indented beneath it"),
        ("chains: {a: {stages: [pii]}, b: {stages: [pii]}}", "chains.b can never run"),
        ("chains: {a: {match: {agent: }, stages: [pii]}, b: {stages: [pii]}}", "chains.b can never run"),
        ("budgets: []\nbudgets: []", "line 2: 'budgets' is given twice"),
        ("kafka:\n\tgroup: a", "line 2: .*not tabs"),
        ("- a", "expected sections"),
        ("kafka:\n  group:\xa0a", "line 2: no-break spaces"),
        ("kafka: {sasl: {mechanism: PLAIN, username: a}}", "PLAIN needs password"),
        ("a: " + "[" * 5000, "nested too deeply"),
    ],
)
def test_a_mistake_is_named_with_its_place(write, text, message):
    with pytest.raises(ConfigError, match=message):
        load(write(text))


def test_a_message_never_quotes_a_password(write):
    for text in ("kafka: {sasl: {password: [hunter2]}}", 'kafka: {sasl: {password: "hunter2}}'):
        with pytest.raises(ConfigError) as raised:
            load(write(text))
        assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(write, encoding):
    assert load(write(CLEAN.replace("\n", "\r\n"), encoding)).kafka.group == "café"


def test_every_section_is_optional_and_may_be_empty(write):
    assert load(write("")) == load(write("# nothing\nkafka:\nchains:\n")) == load()


def test_no_and_off_are_words(write):
    config = load(
        write(
            "verdicts: {cloudevents: off}\ndrift: {enabled: no}\nchains: {a: {match: {tenant: no}, stages: [pii]}}"
        )
    )
    assert (config.verdicts.cloudevents, config.drift.enabled, config.chains["a"].match.tenant) == (
        "off",
        False,
        ["no"],
    )


def test_the_environment_wins_over_the_file_key_by_key(write, monkeypatch):
    variables = {
        "SIDECAR_KAFKA__BOOTSTRAP_SERVERS": "broker:9093",
        "SIDECAR_KAFKA__TLS": "true",
        "SIDECAR_KAFKA__SASL__PASSWORD": "0123",
        "SIDECAR_TOPICS__INPUT": "answers",
        "SIDECAR_JUDGES__FAST__CONCURRENCY": "3",
        "SIDECAR_BUDGETS": '[{"usd": 1, "per": "day"}]',
        "SIDECAR_PORT": "tcp://127.0.0.1:8080",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    config = load(
        write("kafka: {group: g, sasl: {mechanism: PLAIN, username: u}}\njudges: {Fast: {model: m}}")
    )
    assert (config.kafka.bootstrap_servers, config.kafka.group) == ("broker:9093", "g")
    assert config.kafka.tls is not None
    assert config.kafka.sasl.password.get_secret_value() == "0123"
    assert (config.topics.input[0].name, config.judges["Fast"].concurrency, config.budgets[0].usd) == (
        "answers",
        3,
        1,
    )


def test_a_mistyped_variable_is_an_error_too(monkeypatch):
    monkeypatch.setenv("SIDECAR_KAFKA__GRUOP", "g")
    with pytest.raises(ConfigError, match=r"SIDECAR_KAFKA.*did you mean 'group'"):
        load()


def test_only_plain_numbers_are_numbers(write):
    text = """
chains:
  a:
    match: {tenant: [0123, 12:30, 0x1F, 1_2, =]}
    budget: {tokens: 20_000, usd: 1e-3}
    stages:
      - pii: {allow: [+14155552671, 02071234567]}
      - schema: {schema: {maximum: 1e3, minimum: -.5}}
"""
    chain = load(write(text)).chains["a"]
    assert chain.match.tenant == ["0123", "12:30", "0x1F", "1_2", "="]
    assert (chain.budget.tokens, chain.budget.usd) == (20_000, 0.001)
    assert chain.stages[0].allow == ("+14155552671", "02071234567")
    assert chain.stages[1].shape == {"maximum": 1000, "minimum": -0.5}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("chains: {a: {match: {agent: \u201csupport-*\u201d}}}", "line 1: use straight quotes"),
        ("chains: {a: {match: {agent: *-bot}}}", "put quotes around"),
        ("kafka:\n  start: latest\n  group:\xa0a\nhttp: {}", "no-break spaces"),
        ("http: {port: !!int x}", "a number that cannot be read"),
    ],
)
def test_a_slip_in_typing_is_named(write, text, message):
    with pytest.raises(ConfigError, match=message):
        load(write(text))
