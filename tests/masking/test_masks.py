import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.events import AgentOutput
from sidecar.masking import Masker, mask_event, mask_secrets, repair, scan, scrub
from sidecar.masking.folding import Folded
from sidecar.masking.values import is_clean, rewrite
from tests.support.keys import noise, openai_key, private_key
from tests.support.rules import check

KEY = openai_key()
CARD = "4111 1111 1111 1111"


def test_scrub_reaches_strings_numbers_and_keys():
    value = {"a": [f"use {KEY}", 4111111111111111, 7, None, True], "m@x.example": 1, "n@x.example": 2}
    assert scrub(value) == {"a": ["use [OPENAI_KEY]", "[CARD]", 7, None, True], "[EMAIL]": 1, "[EMAIL]#2": 2}


def test_mask_event_covers_every_field_and_keeps_offsets():
    text = f"é {KEY} m@x.example"
    event = AgentOutput(
        **dict.fromkeys(["id", "agent", "model", "tenant", "conversation", "output", "incomplete"], text),
        metadata={text: {"a": [text]}},
        input=[{"role": "user", "content": [{"type": "text", "text": text}]}],
        sources=[text, {"id": text, "text": text}],
        tool_calls=[{"id": text, "name": text, "arguments": {text: text}, "result": [text]}],
        tools=[{"name": text, "description": text, "parameters": {"default": text}}],
        candidates=[{"id": text, "output": text}],
    )
    before = event.to_bytes()
    assert mask_event(event).to_bytes() == before.replace(KEY.encode(), b"*" * len(KEY))
    assert event.to_bytes() == before


@pytest.mark.parametrize("spelled", [str, json.dumps, lambda key: "> " + key.replace("\n", "\r\n> ")])
@pytest.mark.parametrize("kept", [slice(None), slice(200), slice(170), slice(-200, None)])
def test_no_line_of_a_private_key_survives_even_if_it_was_cut(spelled, kept):
    part = private_key()[kept]
    masked = mask_secrets(f"Before it.\n{spelled(part)}\nAfter it.")
    assert masked.startswith("Before it.") and masked.endswith("After it.")
    assert set(masked[10:-9]) <= set('*\n"> ')


@pytest.mark.parametrize(
    ("frame", "secret"),
    [
        ("It began {}…", KEY[:18]),
        ("It began {}...", "ghp_a1" + noise(10)),
        ("My password is {}.", "hunter2"),
        ('{{"password": "{}"}}', "correct horse"),
        ("PGPASSWORD={} psql", "swordfish"),
        ("https://x.example/f?sv=1&sig={}&sp=r", noise(43)),
        ("token={}", noise(32)),
    ],
)
def test_what_is_too_doubtful_to_fail_is_still_masked(frame, secret):
    text = frame.format(secret)
    assert check("secrets", text).outcome == "pass"
    assert mask_secrets(text) == frame.format("*" * len(secret))


def test_a_key_says_what_its_value_is():
    assert mask_secrets({"db_password": "swordfish", "user": "swordfish"}) == {
        "db_password": "*" * 9,
        "user": "swordfish",
    }


@pytest.mark.parametrize("password", ["it's a d0g", "a,b;c9\\d", 'say "hi" 9', "(x9)!abc", "$ecret#1"])
def test_a_password_is_masked_whole_whatever_it_holds(password):
    assert mask_secrets({"password": password}) == {"password": "*" * len(password)}
    text = json.dumps({"password": password, "user": "mara"})
    assert json.loads(mask_secrets(text)) == {
        "password": "*" * (len(json.dumps(password)) - 2),
        "user": "mara",
    }


def test_a_masker_gives_one_placeholder_to_one_value():
    masker = Masker(pii=True)
    assert masker.mask("a@x.example, b@x.example, +44 20 7946 0958") == "[EMAIL_1], [EMAIL_2], [PHONE_1]"
    assert masker.mask(f"B@x.example, 020 7946 0958, {KEY}") == "[EMAIL_2], [PHONE_1], [OPENAI_KEY_1]"
    assert Masker(pii=False).mask(f"a@x.example {KEY}") == "a@x.example [OPENAI_KEY_1]"


def test_repair_keeps_json_text_valid_and_ordinary_numbers_in_place():
    assert json.loads(repair('{"card": 4111111111111111}')) == {"card": "[CARD]"}
    assert repair("Order 4111111111111111, lot 12 345 678.") == "Order 4111111111111111, lot 12 345 678."


def test_a_lone_surrogate_is_no_obstacle():
    assert scrub({"a": f"\ud800 {CARD} \\ud800 &#55296;"}) == {"a": "\ud800 [CARD] \\ud800 &#55296;"}


def test_threads_do_not_disturb_each_other():
    texts = [f"{'word ' * 2000}{openai_key(seed) if seed % 2 else ''}" for seed in range(200)]
    with ThreadPoolExecutor(8) as pool:
        assert [len(hits) for hits in pool.map(scan.secrets, texts)] == [0, 1] * 100


def test_clean_text_loads_no_validator():
    code = (
        "import sys; from tests.support.rules import check\n"
        "for name in ('secrets', 'pii', 'tools'): check(name, 'Paris, since 2027-01-15.')\n"
        "print({'phonenumbers', 'stdnum', 'jsonschema_rs', 'spacy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


PIECES = [
    *" \n\t\"'\\.,:;=-+@/()%&*0149aZé４\u200b\u00a0\u2013",
    *[KEY, CARD, "m@x.example", "+44 20 7946 0958", "536-90-4399", "93.184.216.34", "DE89370400440532013000"],
    *["password", "api_key", "phone", "Bearer ", "://u:", "pw9@h", noise(24), "555", "\\n", "\\u0040", "%40"],
    *["--", " | ", ">", " for ", "value", "_TOKEN", "_PASS", " -u a:", "```", "login x "],
    *[
        "Passwort",
        "密码",
        "ПАРОЛЬ",
        "CLÉ API",
        "secret",
        " is ",
        "mysql",
        " -p",
        "Cookie: sid=",
        "'",
        "k3" + noise(12),
    ],
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
VALUES = st.recursive(
    TEXTS | st.integers(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=2),
    max_leaves=4,
)
QUICK = settings(derandomize=True, max_examples=300, deadline=None)


@QUICK
@given(TEXTS)
def test_hits_are_ordered_and_masking_keeps_length(text):
    edges = [edge for hit in scan.everything(text) for edge in (hit.start, hit.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)
    assert len(mask_secrets(text)) == len(text)


@QUICK
@given(TEXTS)
def test_the_one_pass_never_rules_out_what_a_detector_would_find(text):
    fired = scan.triggered(text.encode())
    assert all(number in fired for number, detector in enumerate(scan.DETECTORS) if list(detector.find(text)))
    assert fired or not any(list(detector.find(Folded(text).text)) for detector in scan.DETECTORS)


@QUICK
@given(VALUES)
def test_a_value_that_is_called_clean_has_no_hit(value):
    assert not is_clean(value) or rewrite(value, scan.everything, lambda hit: "") == value


@QUICK
@given(VALUES)
def test_a_repaired_output_passes(value):
    repaired = repair(value)
    assert check("secrets", repaired).outcome == check("pii", repaired).outcome == "pass"
