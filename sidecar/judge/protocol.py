"""What a judge is: anything that completes a call. Limits, budgets, masking and parsing are the gateway's."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol, runtime_checkable

from sidecar.judge.request import Token

FaultKind = Literal["unreachable", "rate_limited", "failed", "misconfigured", "rejected", "too_long"]


@dataclass(frozen=True, slots=True)
class Call:
    """One prompt as a judge receives it: masked, and ready to send."""

    system: str
    user: str
    fields: dict[str, str]
    """The masked texts that `user` is made of, by name."""
    max_tokens: int
    temperature: float = 0.0
    top_logprobs: int = 0
    schema: dict[str, Any] | None = None
    """The JSON Schema of the reply, whose `title` names it. None when plain text is wanted."""

    @property
    def messages(self) -> list[dict[str, str]]:
        if not self.user:
            return [{"role": "user", "content": self.system}]
        return [{"role": "system", "content": self.system}, {"role": "user", "content": self.user}]


@dataclass(frozen=True, slots=True)
class Completion:
    """Without token counts, the call is charged its reservation."""

    text: str | None
    input_tokens: int | None = None
    """Cached tokens included."""
    output_tokens: int | None = None
    """Reasoning included."""
    cached_tokens: int = 0
    finish_reason: str = "stop"
    cost_usd: float | None = None
    """Used when the judge's settings name no price."""
    model: str | None = None
    tokens: list[Token] | None = None


class JudgeFault(Exception):
    """Why a call gave no completion. Any other exception from a judge counts as `failed`.

    | kind | meaning | charged | then |
    |---|---|---|---|
    | `unreachable`, `rate_limited` | never connected, or turned away for now | no | wait, and try again |
    | `failed` | may have been worked on | yes | try again, `retries` times |
    | `misconfigured` | a wrong key or model | no | hold events, and say so |
    | `rejected` | this call alone is refused | no | the stage's outcome is `error` |
    | `too_long` | past the context window | no | the stage tries smaller parts |

    `summary` goes into logs, so it must not quote the call. `detail` goes only into the verdict.
    With `maybe_text`, the call's own text may be the cause, so other calls go on until the judge is shown to
    fail them too. That is always so for `rate_limited`, `failed` and `rejected`.
    """

    def __init__(
        self,
        kind: FaultKind,
        summary: str,
        *,
        detail: str = "",
        retry_after: float | None = None,
        maybe_text: bool = False,
    ) -> None:
        super().__init__(summary)
        self.kind = kind
        self.summary = summary
        self.detail = detail
        self.retry_after = retry_after
        self.maybe_text = maybe_text or kind in ("rate_limited", "failed", "rejected")


@runtime_checkable
class Judge(Protocol):
    """A judge may also have `settings`, a `JudgeSettings`, for its name, price and limits."""

    async def complete(self, call: Call) -> Completion: ...
