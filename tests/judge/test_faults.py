import time
from email.utils import formatdate

import pytest

from sidecar.judge.faults import refusal
from sidecar.judge.protocol import Call, JudgeFault
from sidecar.judge.provider import ProviderJudge
from sidecar.judge.settings import JudgeSettings
from sidecar.testing import Reply


async def fault_of(server, model, reply):
    server.script(reply)
    judge = ProviderJudge("j", JudgeSettings(**server.settings(model=model, api_key_env="PATH")))
    with pytest.raises(JudgeFault) as raised:
        await judge.complete(Call("Judge it.", "text", {}, 10))
    await judge.aclose()
    return raised.value


@pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini", "deepseek", "ollama"])
async def test_a_fault_means_the_same_from_every_provider_and_takes_one_request(server, provider):
    replies = {
        "rate_limited": Reply(status=429),
        "unreachable": Reply(status=529),
        "misconfigured": Reply(status=401),
        "rejected": Reply(status=400),
        "failed": Reply(drop=True),
    }
    for kind, reply in [*replies.items(), ("failed", Reply(body=b"<p>Enter your credentials"))]:
        assert (await fault_of(server, f"{provider}/m", reply)).kind == kind
    assert len(server.requests) == 6


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "7"}, 7),
        ({"Retry-After": "1", "retry-after-ms": "250"}, 0.25),
        ({"Retry-After": "soon"}, None),
        ({"Retry-After": "-1"}, None),
        ({"Retry-After": formatdate(0, usegmt=True)}, 0),
        ({"Retry-After": formatdate(time.time() + 86_400, usegmt=True)}, pytest.approx(86_400, abs=3600)),
    ],
    ids=["seconds", "milliseconds", "a word", "negative", "a past date", "a date"],
)
async def test_retry_after_is_read_in_each_of_its_forms(server, headers, seconds):
    assert (await fault_of(server, "m", Reply(status=429, headers=headers))).retry_after == seconds


@pytest.mark.parametrize(
    ("status", "message", "kind"),
    [
        (400, "This model's maximum context length is 8192 tokens.", "too_long"),
        (400, "prompt is too long: 210000 tokens > 200000 maximum", "too_long"),
        (429, "Request too large for this model on tokens per min", "too_long"),
        (429, "Token limit reached; the model is not supported at this rate.", "rate_limited"),
        (400, "Your credit balance is too low.", "misconfigured"),
        (400, "Unsupported parameter: 'seed'", "misconfigured"),
        (400, "The prompt was filtered.", "rejected"),
    ],
)
def test_a_message_tells_apart_refusals_of_one_status(status, message, kind):
    assert refusal(status, message).kind == kind


def test_a_text_that_moderation_refuses_is_not_a_wrong_key():
    assert refusal(403, "This model requires moderation, and your input was flagged.").kind == "rejected"
    assert refusal(403, "Forbidden").kind == "misconfigured"


def google(code, status, message="Not now.", *details):
    return {"error": {"code": code, "message": message, "status": status, "details": list(details)}}


def anthropic(kind, message="Not now.", **more):
    return {"type": "error", "error": {"type": kind, "message": message, **more}}


def openai(kind, code):
    return {"error": {"message": "Not now.", "type": kind, "param": None, "code": code}}


@pytest.mark.parametrize(
    ("provider", "status", "body"),
    [
        ("openai", 429, openai("insufficient_quota", "insufficient_quota")),
        ("openai", 429, openai("insufficient_quota", "credit_balance_exhausted")),
        ("openai", 400, openai("invalid_request_error", "billing_hard_limit_reached")),
        ("groq", 400, openai("invalid_request_error", "blocked_api_access")),
        ("moonshot", 429, openai("exceeded_current_quota_error", None)),
        (
            "anthropic",
            429,
            anthropic("rate_limit_error", details={"error_code": "enforced_spend_limit_reached"}),
        ),
        ("anthropic", 400, anthropic("invalid_request_error", "This workspace is at its API usage limits.")),
        ("gemini", 400, google(400, "FAILED_PRECONDITION")),
        ("gemini", 400, google(400, "INVALID_ARGUMENT", "Expired.", {"reason": "API_KEY_INVALID"})),
        ("gemini", 429, google(429, "RESOURCE_EXHAUSTED", "The project's credits are depleted.")),
        ("openrouter", 200, {"error": {"code": 402, "message": "Not now."}}),
    ],
)
async def test_a_closed_account_is_known_by_its_code_type_or_status(server, provider, status, body):
    assert (await fault_of(server, f"{provider}/m", Reply(status=status, body=body))).kind == "misconfigured"


@pytest.mark.parametrize(
    ("provider", "status", "body", "kind"),
    [
        ("openai", 400, openai("invalid_request_error", "context_length_exceeded"), "too_long"),
        ("openai", 429, openai("tokens", "rate_limit_exceeded"), "rate_limited"),
        ("openrouter", 200, {"error": {"code": 400, "message": "Past the context length."}}, "too_long"),
        ("openrouter", 200, {"error": {"code": 429, "message": "Not now."}}, "rate_limited"),
        ("openrouter", 200, {"error": {"code": 502, "message": "Not now."}}, "failed"),
        ("openai", 400, {"error": "Not an object."}, "rejected"),
        ("openai", 400, [], "rejected"),
    ],
)
async def test_other_errors_are_read_from_the_body_too(server, provider, status, body, kind):
    assert (await fault_of(server, f"{provider}/m", Reply(status=status, body=body))).kind == kind


async def test_geminis_quota_is_a_rate_limit_with_the_wait_in_its_body(server):
    body = google(
        429, "RESOURCE_EXHAUSTED", "Over quota: see your plan and billing.", {"retryDelay": "17.5s"}
    )
    fault = await fault_of(server, "gemini/m", Reply(status=429, body=body))
    assert (fault.kind, fault.retry_after) == ("rate_limited", 17.5)


def test_words_that_a_refusal_may_be_quoting_do_not_close_the_account():
    assert refusal(400, "Blocked: 'your credit balance is 5'").maybe_text
    assert not refusal(429, "", labels="insufficient_quota").maybe_text
