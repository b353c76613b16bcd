"""From an event to its verdict. Every interface comes through here."""

import hmac
from collections.abc import Coroutine, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import orjson
from opentelemetry.trace import use_span
from pydantic_core import to_json

from sidecar import masking
from sidecar.chain.action import act
from sidecar.chain.chain import Chain
from sidecar.chain.conclusion import conclusion
from sidecar.chain.resuming import after_dismissal, after_retry
from sidecar.chain.run import Run
from sidecar.errors import ConfigError
from sidecar.event_loop import LARGE_BYTES
from sidecar.events import NO_USAGE, AgentOutput, Position, StageResult, Verdict
from sidecar.events.verdict import Coverage, verdict_id
from sidecar.telemetry import spans
from sidecar.telemetry.traceparent import TraceParent


@dataclass(slots=True)
class Job:
    """An event, which must have an id, and where it came from."""

    event: AgentOutput
    source: Position | None = None
    key: bytes | None = None
    trace: TraceParent | None = None
    """The producer's span; afterwards the verdict's own, where tracing is on."""
    size: int = 0
    supersedes: str | None = None
    run: Run | None = None
    part: int = 0
    """Its number, from 1, in a record of spans, which may hold several."""
    until: float | None = None
    """For a caller who waits: when, on the event loop's clock, the verdict must say what has run so far."""
    coverage: Coverage | None = None
    """Set if the event is a whole conversation."""


_UNMATCHED = {"outcome": "skipped", "reason": "No chain matches this event.", "cause": "no_chain"}


class Engine:
    """`metadata` names the keys that verdicts carry on. With `audit_key`, they hold a hash of the content."""

    def __init__(
        self, chains: Sequence[Chain], metadata: Sequence[str] = (), audit_key: bytes | None = None
    ) -> None:
        self.chains = chains
        self.conversation_chains = [chain for chain in chains if chain.settings.scope == "conversation"]
        self._matches = [(chain.settings.match, chain) for chain in chains if chain.settings.scope == "turn"]
        self._metadata = metadata
        self._audit_key = audit_key

    def begin(self, job: Job) -> bool:
        """Picks the chain. True if nothing in it waits, so that `now` can finish the job without a task."""
        for match, chain in self._matches:
            if match is None or match.fits(job.event):
                job.run = Run(chain, job.event, job.size > LARGE_BYTES)
                job.run.until = job.until
                return chain.quick and not job.run.off_loop
        return True

    def joins(self, event: AgentOutput) -> Chain | None:
        """The first conversation chain that matches."""
        for chain in self.conversation_chains:
            if (match := chain.settings.match) is None or match.fits(event):
                return chain
        return None

    def now(self, job: Job) -> Verdict:
        return _without_waiting(self.finish(job))

    async def check(self, job: Job) -> Verdict:
        self.begin(job)
        return await self.finish(job)

    def finish(self, job: Job) -> Coroutine[Any, Any, Verdict]:
        return self._traced(job, job.run) if job.run and spans.enabled() else self._decide(job, job.run)

    async def _traced(self, job: Job, run: Run) -> Verdict:
        agent = job.trace
        span = spans.start_verdict(run.chain.name, agent)
        job.trace = spans.as_parent(span) or agent
        try:
            if run.chain.quick:
                verdict = await self._decide(job, run)
            else:
                with use_span(span, record_exception=False, set_status_on_exception=False):
                    verdict = await self._decide(job, run)
        except BaseException:
            span.end()
            raise
        verdict.span_id = agent.span_id if agent else None
        spans.end_verdict(span, job.event, verdict, run.spanned)
        return verdict

    async def resume(self, event: AgentOutput | None, earlier: Verdict, masked: bool = False) -> Verdict:
        """The verdict that follows when a retry request goes unanswered. `masked`: secrets are starred."""
        return await after_retry(self._chain_of(earlier), event, earlier, masked)

    async def dismiss(
        self, event: AgentOutput, earlier: Verdict, decision: StageResult, masked: bool = False
    ) -> Verdict:
        """The verdict that follows when `decision` clears the findings: the rest of the chain decides."""
        if (chain := self._chain_of(earlier)) is None:
            raise ConfigError("Its chain is not in the config.")
        return await after_dismissal(chain, event, earlier, decision, masked)

    def _chain_of(self, verdict: Verdict) -> Chain | None:
        return next((chain for chain in self.chains if chain.name == verdict.chain), None)

    async def _decide(self, job: Job, run: Run | None) -> Verdict:
        if run is None:
            return self._verdict(job, _UNMATCHED)
        chain, event = run.chain, job.event
        probability = chain.settings.sample
        if probability < 1 and run.draw("") >= probability:
            reason = f"Sampled out: the chain checks a share of {probability:g}."
            return self._verdict(
                job,
                {"outcome": "skipped", "reason": reason, "cause": "sampled_out", "probability": probability},
            )
        paced = 1.0
        if event.incomplete:
            run.given |= chain.left_out_if_incomplete()
        elif chain.spends and chain.resources.pool and not run.unpaid:
            paced = chain.resources.pool.probability(event, chain.judges)
            run.paced_out = run.draw("/pace") >= paced
        result = await run.in_order(chain.steps_for(event), event, None)
        # What free stages settle is settled whether or not pacing lets the event spend.
        if run.asked and (result.outcome != "fail" or result.stage not in chain.free):
            probability *= paced
        concluded = conclusion(run, result)
        concluded["probability"] = probability
        verdict = self._verdict(job, concluded)
        if verdict.outcome != "pass":
            await act(run.policy(verdict), verdict, run)
        return verdict

    def _verdict(self, job: Job, concluded: dict[str, Any]) -> Verdict:
        event, run = job.event, job.run
        digest, event_id = event.digest(), event.id or ""
        version = run.chain.version if run else None
        key = self._audit_key
        if coverage := job.coverage:
            reason = concluded["reason"] + coverage.caveat()
            concluded = {**concluded, "scope": "conversation", "coverage": coverage, "reason": reason}
        return Verdict.of_valid(
            {
                "id": id_of(job, digest),
                "event_id": event_id,
                "agent": event.agent,
                "tenant": event.tenant,
                "conversation": event.conversation,
                "model": event.model,
                "attempt": event.attempt,
                "metadata": _carried(event.metadata, self._metadata) if self._metadata else {},
                "time": datetime.now(UTC),
                "trace_id": job.trace.trace_id if job.trace else None,
                "span_id": job.trace.span_id if job.trace else None,
                "source": job.source,
                "chain": run.chain.name if run else None,
                "chain_version": version,
                "action": "none",
                "stages": run.entries if run else [],
                "usage": run.usage if run else NO_USAGE,
                "content_hash": hmac.digest(key, digest, "sha256").hex() if key else None,
                "supersedes": job.supersedes,
                **concluded,
            }
        )


def id_of(job: Job, digest: bytes | None = None) -> str:
    """The id that a begun job's verdict will have. `digest` is its event's, if that is at hand."""
    event, version = job.event, job.run.chain.version if job.run else None
    content = (digest or event.digest()) + _beside(event)
    return verdict_id(
        event.tenant, event.agent, event.id or "", event.attempt, content, version, job.supersedes
    )


def _beside(event: AgentOutput) -> bytes:
    """What a stage may read besides the content, so that events which may fare differently get two ids."""
    names = orjson.dumps((event.model, event.conversation, event.incomplete, event.sources_given, event.end))
    if not (event.metadata or event.tool_calls or event.tools):
        return names
    marks = [call.is_error for call in event.tool_calls], [tool.annotations for tool in event.tools or ()]
    return names + to_json((event.metadata, marks))


def _carried(metadata: dict[str, Any], names: Sequence[str]) -> Any:
    return masking.mask_secrets({name: metadata[name] for name in names if name in metadata})


def _without_waiting(work: Coroutine[Any, Any, Verdict]) -> Verdict:
    try:
        work.send(None)
    except StopIteration as done:
        verdict: Verdict = done.value
        return verdict
    work.close()
    raise RuntimeError("a quick chain waited")
