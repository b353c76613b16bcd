"""What an error from litellm means: whether to pay, to wait, to try again or to tell the operator."""

import json
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from sidecar.judge.protocol import JudgeFault

_NEVER_CONNECTED = {"ClientConnectorError", "ConnectionTimeoutError", "ConnectionRefusedError", "gaierror"}
_HINTS = {
    "ClientConnectorDNSError": "its host name is not known",
    "ClientConnectorCertificateError": "its certificate is not trusted (see SSL_CERT_FILE)",
    "ClientConnectorSSLError": "it does not speak TLS",
    "ConnectionRefusedError": "nothing listens at its address",
}
_TOO_LONG = re.compile(
    r"context.(?:length|window|size)|prompt is too long|too many tokens|token limit"
    r"|exceeds the maximum number of tokens",
    re.IGNORECASE,
)
# OpenAI's 429 for one call that is larger than the whole allowance of a minute: no wait helps.
_OVER_THE_RATE = "request too large"
# Not "quota" or "billing" alone: Gemini says both of a limit that ends within the minute.
_NO_CREDIT = re.compile(
    r"insufficient.(?:quota|balance|credit)|credit.balance|credits? (?:are|is) (?:depleted|exhausted)"
    r"|spend(?:ing)?.(?:limit|cap)|API usage limit|billing_(?:error|hard_limit|not_active|disabled)"
    r"|blocked_api_access|exceeded_current_quota",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(r"API_KEY_\w+|invalid_api_key|authentication_error")
_CLOSED = re.compile(
    r"FAILED_PRECONDITION|SERVICE_DISABLED|CONSUMER_SUSPENDED|unsupported_country"
    r"|(?:account|organization)_(?:deactivated|restricted)"
)
_LABELS = ("code", "type", "status", "reason", "error_code")
_NO_MODEL = re.compile(
    r"model\b.{0,80}\b(?:not exist|not found|not supported|decommissioned)|(?:invalid|unknown) model",
    re.IGNORECASE,
)
_BAD_PARAMETER = re.compile(
    r"(?:unsupported|unknown|unrecognized) (?:parameter|value|request)", re.IGNORECASE
)
# Some gateways answer 403 to one text. Taken for a wrong key, that would hold every other event.
_FILTERED = re.compile(r"moderation|flagged|content.(?:policy|filter)|guardrail", re.IGNORECASE)
_NO_CREDENTIALS = re.compile(r"credentials|missing .{0,30}(?:api.?key|api.?base)", re.IGNORECASE)
_WRAPPING = re.compile(r"^(?:[\w.]+(?:Error|Exception|Timeout)(?::| -|) )+")
_DETAIL = 300


def classify(error: Exception, received: Any = None) -> JudgeFault:
    """`received` is the body of a response with the status 200, in which a gateway may report an error."""
    causes = list(_causes(error))
    if any(kind.__name__ in _NEVER_CONNECTED for cause in causes for kind in type(cause).__mro__):
        hints = [_HINTS[name] for cause in causes if (name := type(cause).__name__) in _HINTS]
        return JudgeFault("unreachable", ": ".join(["cannot be reached", *hints[:1]]))
    said = " ".join(str(getattr(error, "message", error))[: 10 * _DETAIL].split())
    said = _WRAPPING.sub("", said).partition(" Traceback (")[0]
    stated = getattr(error, "status_code", None)
    # litellm rewrites statuses and invents responses, so the HTTP library's error is the one to believe.
    for cause in reversed(causes):
        if type(cause).__name__ == "HTTPStatusError":
            response = cause.response  # type: ignore[attr-defined]
            # Gemini answers a wrong key with 400, which litellm knows.
            status = 401 if stated == 401 else response.status_code
            return _explained(status, said, _error_in(response.text), _retry_after(response.headers))
    inner = _error_in(received)
    if isinstance(code := inner.get("code"), int):
        return _explained(code, str(inner.get("message")), inner, None)
    if stated == 408:
        return JudgeFault("failed", "timed out")
    if any(type(cause).__name__ in ("JSONDecodeError", "ValidationError") for cause in causes):
        return JudgeFault("failed", "sent something that is not a completion")
    if stated == 401 or type(error).__name__ == "UnsupportedParamsError" or _NO_CREDENTIALS.search(said):
        return JudgeFault("misconfigured", "lacks credentials, or has wrong `params`", detail=said[:_DETAIL])
    return refusal(500, said)


def refusal(status: int, said: str, retry_after: float | None = None, labels: str = "") -> JudgeFault:
    """What an HTTP status and its message mean. `labels` are the error's code, type and the like."""
    detail, http = said[:_DETAIL], f"(HTTP {status})"
    if 300 <= status < 400:
        return JudgeFault("misconfigured", f"redirects to another URL {http}")
    if not (400 <= status < 500 or status in (503, 529)):
        return JudgeFault("failed", "gave no usable response", detail=detail, retry_after=retry_after)
    if (certain := status == 402 or _NO_CREDIT.search(labels)) or _NO_CREDIT.search(said):
        summary = f"has no credit left, or is past its spend limit {http}"
        # A message, unlike a code, may only be quoting the text.
        return JudgeFault("misconfigured", summary, detail=detail, maybe_text=not certain)
    if closed := _CLOSED.search(labels):
        return JudgeFault("misconfigured", f"does not serve this account: {closed[0]} {http}", detail=detail)
    if status == 403 and _FILTERED.search(said):
        return JudgeFault("rejected", f"refused the call {http}", detail=detail)
    if (certain := status == 401 or _BAD_KEY.search(labels)) or status == 403:
        return JudgeFault("misconfigured", f"refuses the API key {http}", maybe_text=not certain)
    if status in (404, 405) or (status < 429 and _NO_MODEL.search(said)):
        summary = f"does not know the model or the URL {http}"
        return JudgeFault("misconfigured", summary, detail=detail, maybe_text=status not in (404, 405))
    if (
        status == 413
        or (status < 429 and _TOO_LONG.search(f"{labels} {said}"))
        or _OVER_THE_RATE in said.lower()
    ):
        return JudgeFault("too_long", f"finds the text too long {http}", detail=detail)
    if status == 429:
        return JudgeFault("rate_limited", f"is rate-limiting {http}", retry_after=retry_after)
    if status in (408, 409, 425, 503, 529):
        return JudgeFault("unreachable", f"is unavailable {http}", retry_after=retry_after, maybe_text=True)
    if _BAD_PARAMETER.search(said):
        return JudgeFault("misconfigured", f"refuses a parameter {http}", detail=detail, maybe_text=True)
    return JudgeFault("rejected", f"refused the call {http}", detail=detail)


def _error_in(body: Any) -> dict[str, Any]:
    """The error object of a response's body, or an empty one."""
    with suppress(ValueError, LookupError, TypeError):
        body = json.loads(body) if isinstance(body, str) else body
        # Google wraps it in a list on some routes.
        error = (body[0] if isinstance(body, list) else body)["error"]
        if isinstance(error, dict):
            return error
    return {}


def _explained(status: int, said: str, error: dict[str, Any], retry_after: float | None) -> JudgeFault:
    """Anthropic's `details` is one object, and Google's a list that also says how long to wait."""
    details = error.get("details")
    parts = [
        part
        for part in (error, *(details if isinstance(details, list) else [details]))
        if isinstance(part, dict)
    ]
    for part in parts:
        if retry_after is None and (
            delay := re.fullmatch(r"(\d{1,9}(\.\d+)?)s", str(part.get("retryDelay")))
        ):
            retry_after = float(delay[1])
    labels = " ".join(str(part[key]) for part in parts for key in _LABELS if key in part)
    return refusal(status, said, retry_after, labels)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        value = headers.get(name, "").strip()
        if re.fullmatch(r"\d{1,9}(\.\d+)?", value):
            return float(value) * unit
    try:
        return max(0.0, parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time())
    except ValueError:
        return None
