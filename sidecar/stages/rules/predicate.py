"""The `predicate` stage."""

import inspect
import time
from collections.abc import Awaitable, Callable, Iterator
from functools import cached_property
from pkgutil import resolve_name
from typing import Annotated, Any, Self

import regex
from pydantic import AfterValidator, BeforeValidator, Field, field_serializer, model_validator
from pydantic.json_schema import SkipJsonSchema

from sidecar.chain.context import Context, Resources
from sidecar.chain.stage import Stage
from sidecar.errors import CheckError, ConfigError
from sidecar.events import AgentOutput, Finding, StageResult
from sidecar.events.reading import as_text, strings
from sidecar.masking import scrub
from sidecar.stages.rules.parts import MAX_FINDINGS, replies

_PATTERN_SECONDS = 1.0


def _compiles(pattern: str) -> str:
    try:
        regex.compile(pattern)
    except regex.error as error:
        raise ValueError(f"not a regular expression: {error}") from None
    return pattern


Patterns = Annotated[
    tuple[Annotated[str, AfterValidator(_compiles)], ...],
    BeforeValidator(
        lambda given: given if isinstance(given, list | tuple) else [given],
        json_schema_input_type=str | list[str],
    ),
]


class Predicate(Stage):
    """Your own rule: a Python function, patterns that the output must or must not match, or a length."""

    kind = "predicate"

    function: str | SkipJsonSchema[Callable[..., Any]] | None = None
    """`package.module:name`, sync or async. Takes the output, and the event if it has a parameter `event`.
    Returns a bool or `(ok, reason)`."""
    matches: Patterns = ()
    """Regular expressions that must each be found in the output."""
    forbids: Patterns = ()
    """Regular expressions that must not be found in the output."""
    min_length: int | None = Field(default=None, ge=0)
    """The fewest characters in the output."""
    max_length: int | None = Field(default=None, ge=0)
    """The most characters in the output."""

    @model_validator(mode="after")
    def _has_a_rule(self) -> Self:
        if not (self.function or self.matches or self.forbids) and self.min_length is self.max_length is None:
            raise ValueError("give a function, matches, forbids, min_length or max_length")
        if self.max_length is not None and (self.min_length or 0) > self.max_length:
            raise ValueError("min_length is above max_length")
        return self

    @field_serializer("function")
    def _by_name(self, function: Any) -> Any:
        if not callable(function):
            return function
        named = function if hasattr(function, "__qualname__") else type(function)
        return f"{named.__module__}:{named.__qualname__}"

    @property
    def quick(self) -> bool:
        return not (self.function or self.matches or self.forbids)

    def prepare(self, resources: Resources) -> None:
        _ = self._function

    def fingerprint(self) -> Any:
        """An edited function makes a new chain version."""
        try:
            return self._function and inspect.getsource(self._function)
        except (OSError, TypeError):
            return None

    def check(self, event: AgentOutput, context: Context) -> StageResult | Awaitable[StageResult]:
        outputs = replies(event)
        if not outputs and not self._takes_event:
            return StageResult(outcome="not_applicable", reason="There is no output, only tool calls.")
        broken: list[tuple[Finding, str]] = []
        unchecked = "Its function was not called." if self._function else None
        try:
            for path, value in outputs:
                broken += self._faults(value, path, not event.incomplete)
        except TimeoutError:
            unchecked = f"A pattern took over {_PATTERN_SECONDS:g} s on this output."
            if not broken:
                raise CheckError(unchecked, "timeout") from None
        if broken:
            findings = [finding for finding, _ in broken[:MAX_FINDINGS]]
            details = {"unchecked": unchecked} if unchecked else {}
            return StageResult(
                outcome="fail", score=0.0, reason=broken[0][1], findings=findings, details=details
            )
        if self._function is None:
            return StageResult(outcome="pass", score=1.0, reason="The output keeps to the rules.")
        answers = [
            (path, self._call(self._function, value, event))
            for path, value in outputs or [("/tool_calls", None)]
        ]
        return (
            _awaited(answers)
            if any(inspect.isawaitable(answer) for _, answer in answers)
            else _result(answers)
        )

    def _faults(self, value: Any, path: str, whole: bool) -> Iterator[tuple[Finding, str]]:
        """What an output lacks is no fault unless it is `whole`."""
        text = as_text(value)
        if whole and self.min_length is not None and len(text) < self.min_length:
            yield (
                Finding(kind="length", path=path, subject="min_length"),
                f"The output is shorter than {self.min_length} characters.",
            )
        if self.max_length is not None and len(text) > self.max_length:
            yield (
                Finding(kind="length", path=path, subject="max_length"),
                f"The output is longer than {self.max_length} characters.",
            )
        # In JSON text a line break is spelled `\n`, so a structured output's strings are searched too.
        texts = [text] if isinstance(value, str) else [text, *(item for _, item in strings(value, path))]
        for pattern in self.matches if whole else ():
            if _search(pattern, texts) is None:
                finding = Finding(kind="missing", path=path, subject=_subject(pattern, self.matches))
                yield finding, f"The output does not match {pattern!r}."
        for pattern in self.forbids:
            if found := _search(pattern, texts):
                start, end = found.span() if isinstance(value, str) else (None, None)
                finding = Finding(
                    kind="forbidden", path=path, start=start, end=end, subject=_subject(pattern, self.forbids)
                )
                yield finding, f"The output matches the forbidden pattern {pattern!r}."

    def _call(self, function: Callable[..., Any], value: Any, event: AgentOutput) -> Any:
        if not self._takes_event:
            return function(value)
        return function(event=event) if self._parameters[0] == "event" else function(value, event=event)

    @property
    def _takes_event(self) -> bool:
        return "event" in self._parameters

    @cached_property
    def _parameters(self) -> list[str]:
        try:
            return list(inspect.signature(self._function).parameters) if self._function else []
        except ValueError:
            return []

    @cached_property
    def _function(self) -> Callable[..., Any] | None:
        if not isinstance(self.function, str):
            return self.function
        try:
            function: Callable[..., Any] = resolve_name(self.function)
        except (ImportError, AttributeError, ValueError) as error:
            raise ConfigError(f"{self.label}: cannot import {self.function} ({error})") from None
        if not callable(function):
            raise ConfigError(f"{self.label}: {self.function} is not callable")
        return function


def _subject(pattern: str, patterns: tuple[str, ...]) -> str:
    """Two patterns that spell out an address each would read the same once masked, so those are numbered."""
    masked = scrub(pattern)
    return pattern if masked == pattern else f"{masked} #{patterns.index(pattern) + 1}"


def _search(pattern: str, texts: list[str]) -> "regex.Match[str] | None":
    return next(filter(None, (_search_one(pattern, text) for text in texts)), None)


def _search_one(pattern: str, text: str) -> "regex.Match[str] | None":
    """A user's pattern may backtrack for hours. This engine can be stopped, and lets other threads run.

    Its timeout also counts the wait for a core, so a search that has mostly waited gets longer.
    """
    began, timeout = time.thread_time(), _PATTERN_SECONDS
    while True:
        try:
            return regex.search(pattern, text, concurrent=True, timeout=timeout)
        except TimeoutError:
            if time.thread_time() - began >= _PATTERN_SECONDS / 2:
                raise
            timeout *= 2


async def _awaited(answers: list[tuple[str, Any]]) -> StageResult:
    return _result(
        [(path, await answer if inspect.isawaitable(answer) else answer) for path, answer in answers]
    )


def _result(answers: list[tuple[str, Any]]) -> StageResult:
    reason = None
    for path, answer in answers:
        ok, reason = answer if isinstance(answer, tuple) and len(answer) == 2 else (answer, None)
        # "False" and a forgotten `return` are mistakes, not verdicts.
        if ok not in (True, False):
            raise CheckError(f"The predicate returned {type(ok).__name__}, not a bool or (bool, reason).")
        if not ok:
            findings = [Finding(kind="predicate", path=path)]
            return StageResult(
                outcome="fail", score=0.0, reason=str(reason or "The predicate is false."), findings=findings
            )
    return StageResult(outcome="pass", score=1.0, reason=str(reason or "The predicate holds."))
