"""Verifies stored events again, beside the running service."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import AsyncGenerator, Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from sidecar.chain.chain import Chain
from sidecar.chain.engine import Engine, Job
from sidecar.config import Config, build
from sidecar.events import NO_USAGE, Usage, Verdict
from sidecar.judge.gateway import Gateway
from sidecar.kafka import topics
from sidecar.kafka.capacity import Capacity
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.records import Outgoing
from sidecar.replay.conversations import conversation_jobs
from sidecar.replay.history import LASTING, History, Standing
from sidecar.replay.selection import Selection, Selector
from sidecar.review.tally import REPLACES
from sidecar.service import acls
from sidecar.service.publishing import Outputs
from sidecar.service.shared import budgets as shared_budgets
from sidecar.service.shared import cascades as shared_cascades

Mode = Literal["publish", "compare", "dry_run"]
OnResult = Callable[[Standing | None, Verdict], None]


@dataclass
class Report:
    """What a replay did, or on a dry run what it would do."""

    events: int = 0
    published: int = 0
    usage: Usage = field(default_factory=lambda: NO_USAGE)
    """What was spent, or on a dry run what would be."""
    outcomes: Counter[tuple[str | None, str]] = field(default_factory=Counter)
    """By the old outcome and the new."""
    unverified: Counter[str] = field(default_factory=Counter)
    """Events that could not be checked this time, by cause. Another replay may do better."""
    left: Counter[str] = field(default_factory=Counter)
    """What was selected and not verified, by reason."""


def cut_short(verdict: Verdict) -> bool:
    return verdict.outcome == "unverified" and verdict.cause not in LASTING


async def replay(
    config: Config, selection: Selection, mode: Mode = "publish", on_result: OnResult = lambda *_: None
) -> Report:
    if not any(budget.pace for budget in config.budgets):
        selection = replace(selection, paced=True)
    cluster, resources = Cluster(config.kafka, config.topics), build.resources(config, patient=False)
    async with contextlib.AsyncExitStack() as stack:
        stack.push_async_callback(resources.judges.aclose)
        await stack.enter_async_context(cluster)
        history = stack.enter_context(contextlib.closing(History()))
        engine = build.engine(config, resources)
        replayer = _Replayer(config, cluster, engine, selection, mode, history, on_result)
        await replayer.selector.locate()
        if mode == "dry_run":
            await replayer.estimate(resources.judges)
            return replayer.report
        cascades = any("cascade" in chain.kinds for chain in engine.chains)
        # Only these, since ACLs may hide the others.
        used = {topics.VERDICTS, topics.ESCALATIONS}
        if config.budgets:
            used.add(topics.LEDGER)
        if cascades:
            used.add(topics.LEARNING)
        await cluster.ensure(acls.by_name(config, used))
        if config.budgets:
            unpaced = [budget.unpaced() for budget in config.budgets]
            await stack.enter_async_context(shared_budgets.attach(cluster, unpaced, resources))
        if cascades:
            # They have seen these events once, and must not count them as new evidence.
            await stack.enter_async_context(shared_cascades.attach(cluster, resources, publish=False))
        await replayer.run()
        return replayer.report


class _Replayer:
    def __init__(
        self,
        config: Config,
        cluster: Cluster,
        engine: Engine,
        selection: Selection,
        mode: Mode,
        history: History,
        on_result: OnResult,
    ) -> None:
        self.report = Report()
        self.selector = Selector(config, cluster, selection, history, self.report.left)
        self._config, self._cluster, self._engine = config, cluster, engine
        self._outputs = Outputs(config, cluster)
        self._selection = selection
        self._mode = mode
        self._history = history
        self._on_result = on_result
        if mode != "compare":
            for chain in self._engine.chains:
                # The conversation has moved on, so no agent is asked to answer again.
                chain.policies = {
                    outcome: tuple(step for step in policy if step.move != "retry")
                    for outcome, policy in chain.policies.items()
                }

    async def estimate(self, judges: Gateway) -> None:
        """From what this version of the chain has used per event; failing that, from the events' size."""
        known = Counter[Chain]()
        async for job, _ in self._jobs():
            self.report.events += 1
            run = job.run
            if run is None or run.draw("") >= run.chain.settings.sample:
                continue
            if (run.chain.name, run.chain.version) in self._history.costs:
                known[run.chain] += 1
            else:
                self.report.usage += judges.likely(run.chain.plan, job.size)
        for chain, events in known.items():
            count, used = self._history.costs[chain.name, chain.version]
            self.report.usage += Usage(
                calls=round(used.calls * events / count),
                input_tokens=round(used.input_tokens * events / count),
                output_tokens=round(used.output_tokens * events / count),
                cost_usd=used.cost_usd and used.cost_usd * events / count,
            )

    async def run(self) -> None:
        capacity = Capacity(self._config.kafka)
        working: dict[asyncio.Task[list[Outgoing]], int] = {}
        done: asyncio.Queue[asyncio.Task[list[Outgoing]]] = asyncio.Queue()

        async def publish_finished() -> None:
            tasks = [await done.get(), *(done.get_nowait() for _ in range(done.qsize()))]
            capacity.free(len(tasks), sum(working.pop(task) for task in tasks))
            if records := [record for task in tasks for record in task.result()]:
                await self._cluster.publish(*records)

        try:
            async with contextlib.aclosing(self._jobs()) as jobs:
                async for job, old in jobs:
                    task = asyncio.create_task(self._verify(job, old))
                    task.add_done_callback(done.put_nowait)
                    working[task] = job.size
                    capacity.take(job.size)
                    while done.qsize() or not capacity.room:
                        await publish_finished()
            while working:
                await publish_finished()
        finally:
            for task in working:
                task.cancel()
            await asyncio.gather(*working, return_exceptions=True)

    async def _jobs(self) -> AsyncGenerator[tuple[Job, Standing | None], None]:
        async for found, old in self.selector.jobs():
            job = replace(found, supersedes=old.id if old else None)
            self._engine.begin(job)
            if old and (reason := self._why_left(old, job)):
                self.report.left[reason] += 1
            else:
                yield job, old
        if self._engine.conversation_chains:
            stored = conversation_jobs(
                self._config, self._cluster, self._engine, self._selection, self._history
            )
            async for whole, latest in stored:
                if reason := self._why_left(latest, whole) if whole else "gone":
                    self.report.left[reason] += 1
                elif whole:
                    yield whole, latest

    def _why_left(self, old: Standing, job: Job) -> str | None:
        config, asked, version = self._config, self._selection, job.run.chain.version if job.run else None
        if self._mode != "compare":
            if old.by_a_person:
                return "reviewed"
            if self._history.was_retried(job.event, old):
                return "retried"
            # With --config forgotten, the default rules would pass what a judge failed or never saw.
            if not (config.chains or config.judges) and old.chain_version != version:
                return "no_config"
        if asked.picks and old.cause in LASTING and old.chain_version == version:
            return "uncheckable"
        # To check them all would spend at once what pacing keeps for the rest of the window.
        return "paced" if asked.picks and old.cause == "paced" and not asked.paced else None

    async def _verify(self, job: Job, old: Standing | None) -> list[Outgoing]:
        verdict, report = await self._engine.finish(job), self.report
        if old and self._mode == "compare":
            old = self._history.of_the_chain(old)
        report.events += 1
        report.usage += verdict.usage
        report.outcomes[old.outcome if old else None, verdict.outcome] += 1
        if cut_short(verdict) or (old and old.outcome == "unverified" and verdict.outcome == "skipped"):
            report.unverified[verdict.cause or "error"] += 1
        self._on_result(old, verdict)
        if self._mode != "publish" or not _is_news(old, verdict):
            return []
        report.published += 1
        record, *following = self._outputs.of(job, verdict)
        if old and (counted := self._history.counted(old)):
            record = record._replace(headers=[*record.headers, (REPLACES, counted.to_bytes())])
        return [record, *following]


def _is_news(old: Standing | None, new: Verdict) -> bool:
    """A replay that decides nothing must not take the place of a verdict that did."""
    if old is None or new.outcome in ("pass", "fail", "uncertain"):
        return True
    if old.outcome != "unverified" or new.outcome != "unverified":
        return False
    if old.action == "none" != new.action:
        return True
    return new.cause in LASTING and (new.cause, new.chain_version) != (old.cause, old.chain_version)
