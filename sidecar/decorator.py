"""`@verify`: a function's value reaches its caller only if it passes."""

import inspect
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import is_dataclass
from difflib import get_close_matches
from functools import wraps
from typing import Any, Literal, ParamSpec, Protocol, TypeVar, overload

from pydantic import BaseModel, TypeAdapter, ValidationError

from sidecar.chain.policy import feedback
from sidecar.chain.stage import Stage
from sidecar.errors import ConfigError
from sidecar.events import AgentOutput, Verdict
from sidecar.verifier import Verifier

P = ParamSpec("P")
R = TypeVar("R")
Stages = Stage | str | Mapping[str, Any] | Verifier

_USUAL_NAMES = {
    "input": ("task", "question", "prompt", "query", "input", "messages"),
    "sources": ("sources",),
}


class VerificationError(Exception):
    """The value failed, was uncertain or could not be checked. `verdict` says which, and why."""

    def __init__(self, verdict: Verdict, value: Any = None) -> None:
        super().__init__(verdict, value)
        self.verdict = verdict
        self.value = value
        """What the function last returned."""

    def __str__(self) -> str:
        return f"{self.verdict.outcome}: {self.verdict.reason}"

    def __repr__(self) -> str:
        return f"VerificationError({str(self)!r})"


class _KeepsSignature(Protocol):
    def __call__(self, function: Callable[P, R], /) -> Callable[P, R]: ...


@overload
def verify(function: Callable[P, R], /) -> Callable[P, R]: ...
@overload
def verify(
    *stages: Stages, returns: Literal["verdict"], **options: Any
) -> Callable[[Callable[P, Any]], Callable[P, Any]]: ...
@overload
def verify(*stages: Stages, returns: Literal["value"] = "value", **options: Any) -> _KeepsSignature: ...
def verify(
    *stages: Any,
    task: Any = None,
    sources: Any = None,
    agent: Any = None,
    tenant: Any = None,
    returns: str = "value",
    **options: Any,
) -> Any:
    """Checks what a sync or async function returns, and raises `VerificationError` unless it is accepted.

    `task`, `sources`, `agent` and `tenant` are each a parameter's name, a function of the call's arguments,
    or a fixed value. `stages` and other options are those of `Verifier`; or give one `Verifier`.
    With `returns="verdict"`, the last verdict is returned instead, and nothing is raised.
    """
    if len(stages) == 1 and inspect.isroutine(stages[0]):
        return verify()(stages[0])
    if returns not in ("value", "verdict"):
        raise ConfigError("returns: must be 'value' or 'verdict'")
    shared = [stage for stage in stages if isinstance(stage, Verifier)]
    if shared and (len(stages) > 1 or options):
        raise ConfigError("Give @verify either a Verifier, or stages and their options.")
    verifier = shared[0] if shared else Verifier(*stages, **options)
    given = {"input": task, "sources": sources, "agent": agent, "tenant": tenant}

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError("@verify needs a whole value: a generator's items would leave before the check")
        signature = inspect.signature(function)
        _refuse_typos(given, signature)

        @wraps(function)
        def checked(*args: Any, **kwargs: Any) -> Any:
            call = _Call(signature, given, args, kwargs)
            while True:
                value = function(*call.args, **call.kwargs)
                if not call.again(verdict := verifier.verify(call.event(value))):
                    return verdict if returns == "verdict" else accepted(value, verdict)

        @wraps(function)
        async def awaited(*args: Any, **kwargs: Any) -> Any:
            call = _Call(signature, given, args, kwargs)
            while True:
                value = await function(*call.args, **call.kwargs)
                if not call.again(verdict := await verifier.averify(call.event(value))):
                    return verdict if returns == "verdict" else accepted(value, verdict)

        # A sync wrapper, such as another decorator's, can hide an async function.
        layers = (function, inspect.unwrap(function), type(function).__call__)
        return awaited if any(map(inspect.iscoroutinefunction, layers)) else checked

    return decorate


class _Call:
    """One call of the wrapped function, through all of its attempts."""

    def __init__(
        self,
        signature: inspect.Signature,
        given: dict[str, Any],
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
    ) -> None:
        self.args, self.kwargs = args, kwargs
        self._bound = signature.bind_partial(*args, **kwargs)
        self._bound.apply_defaults()
        arguments = self._bound.arguments
        self._fields: dict[str, Any] = {"id": os.urandom(16).hex(), "attempt": 1}
        for field, how in given.items():
            if callable(how):
                self._fields[field] = how(*args, **kwargs)
            elif how is None:
                self._fields[field] = _guess(field, arguments)
            else:
                self._fields[field] = arguments.get(how, how) if isinstance(how, str) else how
        if "feedback" in signature.parameters and "feedback" not in arguments:
            self._tell(None)

    def event(self, value: Any) -> dict[str, Any]:
        if isinstance(value, Iterator) or inspect.isawaitable(value):
            raise TypeError(f"@verify needs a whole value, and got a {type(value).__name__}")
        if not isinstance(value, AgentOutput):
            return self._fields | {"output": value}
        own = {name: getattr(value, name) for name in value.model_fields_set - {"attempt"}}
        return self._fields | own

    def again(self, verdict: Verdict) -> bool:
        if verdict.action == "retry":
            self._fields["attempt"] += 1
            self._tell(feedback(verdict))
        return verdict.action == "retry"

    def _tell(self, text: str | None) -> None:
        parameters = self._bound.signature.parameters
        if "feedback" in parameters:
            self._bound.arguments["feedback"] = text
            self.args, self.kwargs = self._bound.args, self._bound.kwargs
        elif any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
            self.kwargs = self.kwargs | {"feedback": text}


def _guess(field: str, arguments: Mapping[str, Any]) -> Any:
    for name in _USUAL_NAMES.get(field, ()):
        if isinstance(value := arguments.get(name), str | list | tuple):
            return value
    texts = [value for name, value in arguments.items() if isinstance(value, str) and name != "feedback"]
    return texts[0] if field == "input" and len(texts) == 1 else None


def _refuse_typos(given: Mapping[str, Any], signature: inspect.Signature) -> None:
    for how in (given["input"], given["sources"]):
        misspelt = isinstance(how, str) and how.isidentifier() and how not in signature.parameters
        if misspelt and (near := get_close_matches(how, signature.parameters, n=1, cutoff=0.75)):
            raise ConfigError(f"The function has no parameter {how!r}; did you mean {near[0]!r}?")


def accepted(value: Any, verdict: Verdict) -> Any:
    """What may go on: the value, or its repair. Raises `VerificationError` if nothing may."""
    if verdict.action == "accept" or verdict.cause == "sampled_out":
        return value
    if verdict.action != "repair":
        raise VerificationError(verdict, value)
    if isinstance(value, AgentOutput):
        return value.with_output(verdict.repaired_output).model_copy(update={"logprobs": None})
    if not (isinstance(value, BaseModel | tuple) or is_dataclass(value)):
        return verdict.repaired_output
    try:
        return TypeAdapter(type(value)).validate_python(verdict.repaired_output)
    except ValidationError:
        raise VerificationError(verdict, value) from None
