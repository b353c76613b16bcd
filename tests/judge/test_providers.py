"""What is sent to each provider, held to its API reference, and how its own form of reply is read."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from sidecar.errors import CheckError, ConfigError
from sidecar.judge.choice import DEFAULT_MODELS, judges_from
from sidecar.judge.gateway import Gateway
from sidecar.judge.offline import litellm
from sidecar.judge.request import Text, Token
from sidecar.judge.settings import JudgeSettings
from sidecar.stages.judged.replies import numbered
from sidecar.stages.judged.rubric import Mark
from sidecar.testing import Reply, ScriptedServer
from tests.support.asking import GOOD, ask, gateway, tab

CHAT = {"model", "messages", "response_format"}
LOGPROBS = {"logprobs", "top_logprobs"}
CLAUDE = {"model", "messages", "system", "max_tokens", "output_config", "output_config.format"}
GEMINI = {"contents", "system_instruction", "generationConfig"} | {
    f"generationConfig.{name}" for name in ("max_output_tokens", "response_mime_type", "response_json_schema")
}
OLLAMA = {"model", "messages", "stream", "format", "truncate", "options"} | {
    f"options.{name}" for name in ("temperature", "num_predict", "num_ctx")
}

# Exactly the parameters sent when a stage wants JSON, a temperature and log-probabilities.
SENT = {
    "openai/gpt-4o-mini": CHAT | LOGPROBS | {"max_tokens", "temperature"},
    "openai/gpt-5.4-mini": CHAT | LOGPROBS | {"max_completion_tokens", "temperature"},
    "openai/gpt-5-mini": CHAT | {"max_completion_tokens"},
    "openai/gpt-6-luna": CHAT | {"max_completion_tokens"},
    "openai/o3": CHAT | {"max_completion_tokens"},
    "anthropic/claude-haiku-4-5": CLAUDE | {"temperature"},
    "anthropic/claude-opus-4-7": CLAUDE,
    "anthropic/claude-sonnet-5-5": CLAUDE,
    "gemini/gemini-2.5-flash-lite": GEMINI | {"generationConfig.temperature"},
    "gemini/gemini-3.5-flash-lite": GEMINI,
    "deepseek/deepseek-chat": CHAT | LOGPROBS | {"max_tokens", "temperature"},
    "deepseek/deepseek-flash": CHAT | {"max_tokens"},
    "moonshot/moonshot-v1-8k": CHAT | {"max_tokens", "temperature"},
    "moonshot/kimi-k2.6": CHAT | {"max_tokens"},
    "ollama/llama3.1": OLLAMA,
    "ollama/qwen3:8b": OLLAMA,
}
THINKING = ("gpt-5-mini", "luna", "o3", "sonnet-5-5", "gemini", "deepseek-flash", "kimi", "qwen3")
MARKS = json.dumps({"items": [{"number": n, "reason": "Fine.", "grade": "S"} for n in (1, 2)]})


def native(model, text, cut=False):
    """A reply in the provider's own form: 1,000 tokens in, 600 of them cached, and 50 out, thoughts included."""
    match model.partition("/")[0]:
        case "anthropic":
            thought = {"type": "thinking", "thinking": json.dumps(GOOD), "signature": "s"}
            body = {
                "id": "m",
                "type": "message",
                "role": "assistant",
                "model": model.partition("/")[2],
                "content": [thought, {"type": "text", "text": text}],
                "stop_reason": "max_tokens" if cut else "end_turn",
                "usage": {"input_tokens": 400, "cache_read_input_tokens": 600, "output_tokens": 50},
            }
        case "gemini":
            parts = [{"text": json.dumps(GOOD), "thought": True}, {"text": text}]
            counts = {"promptTokenCount": 1000, "cachedContentTokenCount": 600, "totalTokenCount": 1050}
            ending = "MAX_TOKENS" if cut else "STOP"
            body = {
                "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": ending}],
                "usageMetadata": counts | {"candidatesTokenCount": 20, "thoughtsTokenCount": 30},
            }
        case "ollama":
            body = {
                "message": {"role": "assistant", "content": text, "thinking": json.dumps(GOOD)},
                "done": True,
                "done_reason": "length" if cut else "stop",
                "prompt_eval_count": 1000,
                "eval_count": 50,
            }
        case _:
            return Reply(text, "length" if cut else "stop", usage=(1000, 50), cached_tokens=600)
    return Reply(body=body)


def parameters(body):
    nested = {f"{k}.{n}" for k in ("options", "generationConfig", "output_config") for n in body.get(k, ())}
    return body.keys() | nested


@pytest.fixture
def through(server, monkeypatch):
    monkeypatch.setenv("JUDGE_KEY", "a-scripted-key")
    return lambda model, **more: gateway(j=server.settings(model=model, api_key_env="JUDGE_KEY", **more))


@pytest.mark.parametrize("model", SENT)
async def test_a_request_holds_only_what_its_provider_documents(server, through, model):
    server.script(native(model, MARKS))
    options = {"max_tokens": 100, "temperature": 0.8, "top_logprobs": 20}
    answer = await ask(through(model), on=(on := tab()), reply=numbered(Mark, 2), **options)
    [body] = server.requests
    assert parameters(body) == SENT[model]
    assert [mark.grade for mark in answer.reply.items] == ["S", "S"]
    assert (on.usage.input_tokens, on.usage.output_tokens) == (1000, 50)

    flat = body | body.get("options", {}) | body.get("generationConfig", {})
    [limit] = [value for key, value in flat.items() if key.startswith("max_") or key == "num_predict"]
    assert (limit > 4000) == any(word in model for word in THINKING)
    if model.startswith(("deepseek", "moonshot")):
        assert body["response_format"] == {"type": "json_object"}
        assert "JSON" in body["messages"][0]["content"]
    if model.startswith("anthropic"):
        assert not any(f'"{word}' in json.dumps(body["output_config"]) for word in ("min", "max"))
    if "top_logprobs" in body:
        assert body["top_logprobs"] == (5 if "gpt-5" in model else 20)


@pytest.mark.parametrize("model", {model.partition("/")[0]: model for model in SENT}.values())
async def test_each_providers_cut_off_is_an_error_that_is_charged(server, through, model):
    server.script(native(model, json.dumps(GOOD), cut=True))
    with pytest.raises(CheckError, match="cut off"):
        await ask(through(model), on=(on := tab()))
    assert on.usage.output_tokens == 50


@pytest.mark.parametrize(
    ("model", "params"),
    [
        ("azure/my-deployment", {"api_version": "2024-10-21"}),
        ("groq/openai/gpt-oss-120b", {}),
        ("hosted_vllm/my-model", {}),
        ("mistral/mistral-small-latest", {}),
        ("openrouter/openai/gpt-4o-mini", {}),
    ],
)
async def test_other_providers_answer_too(server, through, model, params):
    answer = await ask(through(model, params=params), on=(on := tab()))
    assert (answer.reply.confidence, on.usage.input_tokens) == (0.9, server.usage.input_tokens)


async def test_an_applications_own_litellm_callbacks_see_no_call(server, monkeypatch):
    seen = []
    for hook in ("input_callback", "success_callback", "failure_callback"):
        monkeypatch.setattr(f"sidecar.judge.offline.litellm.{hook}", [lambda *call: seen.append(call)])
    server.script(Reply(status=500), GOOD)
    await ask(gateway(j=server.settings()))
    assert seen == []


async def test_anthropics_cached_tokens_have_their_own_price(server, through):
    server.script(native(model := "anthropic/claude-haiku-4-5", json.dumps(GOOD)))
    await ask(through(model), on=(on := tab()))
    assert on.usage.cost_usd == pytest.approx((400 * 1 + 600 * 0.1 + 50 * 5) / 1e6)


async def test_turning_reasoning_on_takes_away_what_it_forbids(server, through):
    await ask(through("openai/gpt-5.4-mini", params={"reasoning_effort": "low"}), top_logprobs=5)
    assert parameters(server.requests[0]) == CHAT | {"max_completion_tokens", "reasoning_effort"}


@pytest.mark.parametrize("params", [{"reasoning_effort": "low"}, {"output_config": {"effort": "low"}}])
async def test_claude_is_sent_both_the_effort_and_the_schema(server, through, params):
    server.script(native(model := "anthropic/claude-sonnet-5-5", json.dumps(GOOD)))
    await ask(through(model, params=params))
    config = server.requests[0]["output_config"]
    assert (config["effort"], config["format"]["type"]) == ("low", "json_schema")


@pytest.mark.parametrize(
    "params", [{"reasoning_effort": "high"}, {"thinking": {"type": "enabled", "budget_tokens": 10_000}}]
)
async def test_claudes_output_limit_is_above_its_budget_for_thinking(server, through, params):
    server.script(native(model := "anthropic/claude-haiku-4-5", json.dumps(GOOD)))
    await ask(through(model, params=params))
    [body] = server.requests
    assert body["max_tokens"] >= body["thinking"]["budget_tokens"] + 512
    assert body["output_config"].keys() == {"format"}


@pytest.mark.parametrize(
    ("model", "params", "thinks"),
    [
        ("ollama/gemma4:12b", {}, True),
        ("ollama/deepseek-v3.1:671b-cloud", {}, True),
        ("ollama/gemma4:12b", {"think": False}, False),
        ("ollama/llama3.1", {"extra_body": {"think": True}}, True),
        ("openrouter/google/gemini-3.5-flash-lite", {}, True),
        ("openrouter/anthropic/claude-sonnet-5-5", {}, True),
        ("openrouter/z-ai/glm-5", {"reasoning": {"enabled": False}}, False),
    ],
)
async def test_a_model_behind_ollama_or_openrouter_has_room_to_think(server, through, model, params, thinks):
    server.script(native(model, json.dumps(GOOD)))
    known = set(litellm.model_cost)
    await ask(through(model, params=params), max_tokens=256)
    [body] = server.requests
    assert ((body.get("max_tokens") or body["options"]["num_predict"]) > 2000) == thinks
    assert body.get("truncate") is (False if model.startswith("ollama") else None)
    assert set(litellm.model_cost) == known


def test_vertex_without_googles_library_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "google.auth", None)
    with pytest.raises(ConfigError, match=r"pip install .*\[vertex\]"):
        gateway(j={"model": "vertex_ai/gemini-3.5-flash-lite"}).resolve(None)


@pytest.mark.parametrize("provider", ["openai", "azure", "hosted_vllm", "openrouter", "deepseek"])
async def test_of_a_thinking_part_and_a_text_part_the_text_is_read(server, recwarn, monkeypatch, provider):
    monkeypatch.setenv("JUDGE_KEY", "for-a-test")
    parts = [
        {"type": "thinking", "thinking": json.dumps(GOOD)},
        {"type": "text", "text": '{"reason": "No.",'},
    ]
    parts.append({"type": "text", "text": '"confidence": 0.1, "relevance": 1}'})
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": parts}}
    server.script(Reply(body={"choices": [choice], "usage": {"prompt_tokens": 9, "completion_tokens": 5}}))
    judge = server.settings(model=f"{provider}/scripted", api_key_env="JUDGE_KEY")
    answer = await ask(gateway(j=judge), on=(on := tab()))
    assert (answer.reply.confidence, on.usage.output_tokens) == (0.1, 5)
    assert not any("thinking" in str(warning.message) for warning in recwarn)


async def test_log_probabilities_come_back_with_a_one_token_reply(server):
    tokens = [Token("Yes", {"Yes": -0.1, "No": -2.4})]
    server.script(Reply("Yes", "length", logprobs=tokens))
    answer = await ask(gateway(j=server.settings()), reply=Text, max_tokens=1, top_logprobs=5)
    assert (answer.reply.text, answer.tokens) == ("Yes", tokens)
    assert "response_format" not in server.requests[0]


async def test_an_option_that_a_server_refuses_is_dropped_for_good_and_for_free(server):
    def particular(_):
        refused = server.requests[-1].keys() & {"response_format", "temperature", "logprobs"}
        return Reply(f"{min(refused)} is not available", status=400) if refused else GOOD

    server.script(particular)
    judges, on = gateway(j=server.settings()), tab(calls=1)
    await ask(judges, on=on, top_logprobs=20)
    before = len(server.requests)
    await ask(judges, "another", top_logprobs=20)
    assert (on.usage.calls, len(server.requests)) == (1, before + 1)


async def test_a_refusal_that_only_quotes_such_a_word_changes_nothing(server):
    server.script(lambda call: Reply(f"Refused: {call.user}", status=400) if "schema" in call.user else GOOD)
    judges = gateway(j=server.settings())
    with pytest.raises(CheckError, match="refused the call"):
        await ask(judges, "the temperature schema")
    await ask(judges)
    assert server.requests[-1].keys() == server.requests[0].keys()


async def test_a_server_of_your_own_gets_no_key_but_the_one_named(server, through, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai-alone")
    await ask(
        gateway(j=server.settings(model="meta-llama/Llama-3", api_base=f"{server.url}/chat/completions"))
    )
    await ask(through("my-model"))
    assert [headers["authorization"] for headers in server.headers] == [
        "Bearer none",
        "Bearer a-scripted-key",
    ]
    assert [body["model"] for body in server.requests] == ["meta-llama/Llama-3", "my-model"]
    assert server.headers[0][":path"] == "/v1/chat/completions"


async def test_a_key_that_a_server_echoes_is_not_repeated(server, through):
    server.script(Reply("No good: a-scripted-key", status=400))
    with pytest.raises(CheckError, match=r"No good: \*\*\*"):
        await ask(through("my-model"))


async def test_a_redirect_is_not_followed(server, monkeypatch):
    with ScriptedServer() as elsewhere:
        server.script(Reply(status=307, headers={"Location": f"{elsewhere.url}/chat/completions"}))
        with pytest.raises(CheckError, match="redirects"):
            await ask(gateway(j=server.settings()))
        assert not elsewhere.requests


@pytest.mark.parametrize(
    ("judge", "message"),
    [
        ({"model": "gpt-4o-mini"}, "set OPENAI_API_KEY"),
        ({"model": "anthropic/claude-haiku-4-5"}, "ANTHROPIC_API_KEY"),
        ({"model": "gemini/gemini-3.5-flash-lite"}, "GEMINI_API_KEY"),
        ({"model": "deepseek/deepseek-flash"}, "set DEEPSEEK_API_KEY"),
        ({"model": "moonshot/kimi-k2.6"}, "set MOONSHOT_API_KEY"),
        ({"model": "mistral/mistral-small-latest"}, "set MISTRAL_API_KEY"),
        ({"model": "gpt-4o-mini", "api_key_env": "NOT_SET"}, "set NOT_SET"),
        (
            {
                "model": "anthropic/claude-sonnet-5-5",
                "api_key_env": "PATH",
                "params": {"reasoning_effort": "lo"},
            },
            "params",
        ),
        ({"model": "opnai/gpt-4o-mini"}, "no provider is known"),
    ],
)
def test_a_missing_key_or_provider_is_one_message_at_start(monkeypatch, judge, message):
    monkeypatch.setenv("MISTRAL_API_KEY", " ")
    with pytest.raises(ConfigError, match=message):
        gateway(j=judge).resolve(None)


@pytest.mark.parametrize(
    "option", [{"params": {"n": 3}}, {"api_key_env": "sk-abc123"}, {"api_base": "host:80"}]
)
def test_settings_that_would_break_a_budget_or_hold_a_key_are_refused(option):
    with pytest.raises(ValueError, match=next(iter(option))) as raised:
        JudgeSettings(model="m", **option)
    assert "abc123" not in str(raised.value)


@pytest.mark.parametrize(("variable", "model"), DEFAULT_MODELS.items())
def test_a_key_alone_gives_a_judge_with_a_price(monkeypatch, variable, model):
    assert judges_from([]) == {}
    monkeypatch.setenv(variable, "scripted")
    judges = Gateway(judges_from([]))
    judges.require_prices([None])
    assert judges.names == [model]


WATCHED = """
import os, sys
from sidecar import Verifier
from sidecar.testing import ScriptedServer
from tests.judge.test_providers import native
from tests.support.google import service_account

def only_the_judge(event, arguments):
    place = {"socket.connect": arguments[-1:], "socket.getaddrinfo": [arguments]}.get(event)
    if place and not (place[0][0] == "127.0.0.1" and place[0][1] in ports):
        print("contacted", place[0])
        raise OSError("only the judge may be contacted")

with ScriptedServer() as server:
    ports = {server.port}
    sys.addaudithook(only_the_judge)
    for model in ("gpt-4o-mini", "together_ai/meta-llama/Llama-3", "ollama/qwen3", "anthropic/claude-haiku-4-5"):
        server.script(native(model, '{"reason": "", "confidence": 1, "relevance": 1}'))
        judge = server.settings(model=model, api_key_env="PATH")
        assert Verifier("confidence", judges={"j": judge}).verify(output="Paris.").outcome == "pass"
    with ScriptedServer(native("gemini/", '{"reason": "", "confidence": 1, "relevance": 1}')) as vertex:
        with service_account() as (credentials, port):
            ports |= {vertex.port, port}
            params = {"vertex_credentials": credentials, "vertex_project": "p", "vertex_location": "europe-west1"}
            judge = vertex.settings(model="vertex_ai/gemini-3.5-flash-lite", params=params)
            assert Verifier("confidence", judges={"j": judge}).verify(output="Paris.").outcome == "pass"
        assert vertex.headers[0]["authorization"] == "Bearer granted"
print(len(server.requests), os.environ.get("FROM_DOTENV"))
"""


def test_nothing_is_contacted_loaded_or_printed_that_the_config_does_not_name(tmp_path):
    (tmp_path / ".env").write_text("FROM_DOTENV=yes")
    env = {name: value for name, value in os.environ.items() if not name.startswith("LITELLM_")}
    env["PYTHONPATH"] = str(Path(__file__).parents[2])
    done = subprocess.run(
        [sys.executable, "-c", WATCHED], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("4 None\n", "")
