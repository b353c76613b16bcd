"""One event's way through a chain's stages."""

import asyncio
from collections.abc import Awaitable, Sequence
from inspect import isawaitable
from time import perf_counter
from typing import cast

from opentelemetry.trace import use_span
from pydantic_core import from_json, to_json
from xxhash import xxh3_64_intdigest

from sidecar import masking
from sidecar.budget.account import Account
from sidecar.chain import threads
from sidecar.chain.chain import Chain, Step
from sidecar.chain.context import Context
from sidecar.chain.outcome import deciding
from sidecar.chain.policy import PolicyStep
from sidecar.chain.stage import Stage
from sidecar.errors import CheckError
from sidecar.events import NO_USAGE, AgentOutput, Finding, StageResult, Usage, Verdict
from sidecar.events.results import left_unchecked, objections
from sidecar.masking.names import Names
from sidecar.telemetry import spans

_MOST_FOR_FREE_STAGES = 1.0
MAX_REASON = 2000
MAX_SUBJECT = 500


class Run:
    """With `off_loop`, even quick stages get a thread, as they must for a large event."""

    def __init__(self, chain: Chain, event: AgentOutput, off_loop: bool = False) -> None:
        self.chain = chain
        self.event = event
        self.off_loop = off_loop
        self.budget = chain.budget
        self.until: float | None = None
        """When a caller who waits must have the verdict, on the event loop's clock."""
        self.names = Names(event, chain.names_finders) if chain.names_finders else None
        self.paced_out = self.asked = False
        self.history = False
        """Whether the event is too old for its agent to be asked again."""
        self.unpaid = False
        """Whether it is also too old for a judge to be paid."""
        self.entries: list[StageResult] = []
        self.given: dict[str, StageResult] = {}
        """Results that stand in for the chain's stages of these names, which then do not run."""
        self.spanned: list[str] = []
        self._account: Account | None = None

    @property
    def account(self) -> Account:
        if self._account is None:
            self._account = Account(self.budget, self.event, self.chain.resources.pool)
            self._account.caller_waits = self.until is not None
            self._account.find_names = self.names.find if self.names else None
        return self._account

    @property
    def has_spent(self) -> bool:
        """Whether to drop this run would waste a judge call."""
        return self._account is not None and self._account.has_stake

    @property
    def usage(self) -> Usage:
        return NO_USAGE if self._account is None else sum((entry.usage for entry in self.entries), NO_USAGE)

    def draw(self, purpose: str) -> float:
        """Leaves out the attempt, so that the retry of a sampled event is sampled too."""
        event = self.event
        return xxh3_64_intdigest(f"{event.tenant}\0{event.agent}\0{event.id}\0{purpose}".encode()) / 2**64

    def may_retry(self, step: PolicyStep) -> bool:
        return not self.history and self.event.attempt <= step.retries

    def policy(self, verdict: Verdict) -> Sequence[PolicyStep]:
        """History that was left unjudged on purpose is not sent to people for that."""
        if verdict.cause == "history" and not objections(verdict.stages):
            return ()
        return [step for step in self.chain.policy(verdict) if step.move != "retry" or self.may_retry(step)]

    def ahead(self, step: Step) -> StageResult:
        """Runs a quick stage before its turn. The result stands in for it when that comes."""
        self._at_once(step, self.event, None)
        self.given[step.label] = result = self.entries.pop()
        return result

    async def in_order(self, steps: Sequence[Step], event: AgentOutput, parent: str | None) -> StageResult:
        """Stops at the first failure. Returns the deciding result."""
        results = []
        for index, step in enumerate(steps):
            if step.plain and not (self.off_loop or self.given):
                results.append(result := self._at_once(step, event, parent))
            else:
                results.append(result := await self._step(step, event, parent))
            if result.outcome == "fail":
                for later in steps[index + 1 :]:
                    self._skip(later, parent, "An earlier stage failed.")
                break
        if self.names and parent in (None, "repair"):
            await asyncio.to_thread(self._hide_names, self.names)
        return _of_group(results, parent)

    def _hide_names(self, names: Names) -> None:
        for entry in self.entries:
            # Any other says the same of every event, and is not worth running the model for.
            if (
                entry.details
                or entry.stage not in self.chain.free
                or entry.outcome not in ("pass", "skipped", "not_applicable")
            ):
                entry.reason, entry.details = names.scrub(entry.reason), names.scrub(entry.details)
                for finding in entry.findings:
                    finding.subject = names.scrub(finding.subject)

    async def nested(self, stage: Stage, event: AgentOutput, parent: str) -> StageResult:
        return await self._step(self.chain.step(stage), event, parent)

    async def _step(self, step: Step, event: AgentOutput, parent: str | None) -> StageResult:
        _, label, sample, quick, _, members, side_by_side, _, _ = step
        if parent is None and not members and label in self.given:
            self.entries.append(self.given[label])
            return self.given[label]
        if sample < 1 and self.draw(label) >= sample:
            return self._skip(step, parent, "Sampled out.")
        if members and not side_by_side:
            return await self.in_order(members, event, parent)
        if members and quick:
            return _of_group([await self._step(member, event, parent) for member in members], parent)
        if members:
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(self._step(member, event, parent)) for member in members]
            return _of_group([task.result() for task in tasks], parent)
        if not quick or self.off_loop:
            return await self._waiting(step, event, parent)
        return self._at_once(step, event, parent)

    def _at_once(self, step: Step, event: AgentOutput, parent: str | None) -> StageResult:
        label, began = step.label, perf_counter()
        try:
            result: StageResult = step.check(event, Context(self, label))  # type: ignore[assignment]
            if result.details or result.outcome not in ("pass", "not_applicable"):
                result = _scrubbed(result)
        except Exception as error:
            result = _error(label, error)
        # Assigning to a model's fields one by one takes longer than most rules do.
        fields = result.__dict__
        fields["stage"], fields["parent"] = label, parent
        fields["duration_ms"] = int((perf_counter() - began) * 1e6) / 1000
        self.entries.append(result)
        return result

    async def _waiting(self, step: Step, event: AgentOutput, parent: str | None) -> StageResult:
        context, began, place = Context(self, step.label), perf_counter(), len(self.entries)
        # This entry stands if the stage around it runs out of time, with what was spent until then.
        result = StageResult(outcome="error", reason="It was stopped early.", details={"code": "timeout"})
        self.entries.append(result)
        span = spans.start_stage(step.label, event) if spans.enabled() and not step.quick else None
        try:
            if span is None:
                result = await self._timed(step, event, context)
            else:
                self.spanned.append(step.label)
                with use_span(span, record_exception=False, set_status_on_exception=False):
                    result = await self._timed(step, event, context)
        finally:
            took = round((perf_counter() - began) * 1000, 3)
            result.__dict__.update(stage=step.label, parent=parent, usage=context.usage, duration_ms=took)
            result.judges = context.usage_by_judge
            self.entries[place] = result
            if span is not None:
                spans.end_stage(span, result)
        return result

    async def _timed(self, step: Step, event: AgentOutput, context: Context) -> StageResult:
        check = step.check
        try:
            async with asyncio.timeout_at(self._due(step)), self.account.deadline.running():
                if step.is_async:
                    result = await cast(Awaitable[StageResult], check(event, context))
                else:
                    # Quick stages cannot hang, so they all share the threads of one.
                    share = (None, None) if step.quick else ((self.chain, step.label), event.tenant)
                    given = await threads.run(lambda: check(event, context), context.queued(), *share)
                    result = await given if isawaitable(given) else given
                return _scrubbed(result)
        except TimeoutError:
            return _error(step.label, CheckError("The stage ran out of time.", "timeout"))
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            # Passed on, it would look like a hand-over, and the event would never get a verdict.
            return _error(
                step.label, CheckError("The stage awaited something that was cancelled.", "exception")
            )
        except Exception as error:
            return _error(step.label, error)

    def _due(self, step: Step) -> float | None:
        """Judges stop a little before the caller's deadline, so that the free stages after them still run."""
        if self.until is None or step.quick:
            return None
        left = self.until - asyncio.get_running_loop().time()
        if left <= 0:
            raise TimeoutError
        return (
            self.until if step.label in self.chain.free else self.until - min(left / 5, _MOST_FOR_FREE_STAGES)
        )

    def _skip(self, step: Step, parent: str | None, reason: str) -> StageResult:
        if step.members:
            return deciding([self._skip(member, parent, reason) for member in step.members])
        self.entries.append(
            result := StageResult(stage=step.label, parent=parent, outcome="skipped", reason=reason)
        )
        return result


def _of_group(results: list[StageResult], parent: str | None) -> StageResult:
    """The stage that ran a group sees one result, which must not hide a member that did not look."""
    result = deciding(results)
    if parent is None or not (left := [each.stage for each in results if left_unchecked(each)]):
        return result
    why = result.details.get("unchecked") or f"{', '.join(left)} did not check all of it."
    return result.model_copy(update={"details": {**result.details, "unchecked": why}})


def _scrubbed(result: StageResult) -> StageResult:
    """A new result that can be published: valid JSON, with no secret or personal data."""
    if not isinstance(result, StageResult):
        raise TypeError(f"check must return a StageResult, not {type(result).__name__}")
    return StageResult(
        outcome=result.outcome,
        score=result.score,
        reason=_reason(result.reason),
        findings=[_scrubbed_finding(finding) for finding in result.findings],
        details=masking.scrub(from_json(to_json(result.details, inf_nan_mode="null", fallback=str))),
    )


def _scrubbed_finding(finding: Finding) -> Finding:
    subject = finding.subject and _reason(finding.subject)[:MAX_SUBJECT]
    return finding.model_copy(update={"path": masking.scrub(finding.path), "subject": subject})


def _error(label: str, error: Exception) -> StageResult:
    while isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, CheckError):
        reason, code = str(error), error.code
    else:
        from sidecar.telemetry.logs import log

        log.warning("stage raised an exception", stage=label, exc_info=error)
        reason, code = f"The stage raised {type(error).__name__}: {error}", "exception"
    return StageResult(outcome="error", reason=_reason(reason), details={"code": code})


def _reason(text: str) -> str:
    """Half a surrogate pair cannot be published. It is masked before it is cut, as half a secret is not found."""
    scrubbed: str = masking.scrub(text.encode(errors="replace").decode())
    return scrubbed[:MAX_REASON]
