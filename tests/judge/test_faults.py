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
