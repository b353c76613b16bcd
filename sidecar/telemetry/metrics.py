"""Prometheus metrics. All of them, wherever they are defined, go in `REGISTRY`."""

from bisect import bisect_left
from collections import Counter as Tally
from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import CollectorRegistry, Counter, Gauge, ProcessCollector
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, Metric

from sidecar.events import AgentOutput, Verdict

REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)

OTHER = "(other)"
_BUCKETS_MS = (0.01, 0.1, 1, 10, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000)


class Labels:
    """Bounds a label that producers choose: values after the first `most` become `(other)`."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._seen: set[object] = set()

    def admits(self, value: object) -> bool:
        if len(self._seen) < self._most:
            self._seen.add(value)
        return value in self._seen

    def __call__(self, value: str) -> str:
        return value if self.admits(value) else OTHER


_owners = Labels(500)
_failure_kinds = Labels(500)


def owner(agent: str, tenant: str | None) -> tuple[str, str]:
    """The `agent` and `tenant` labels."""
    return (agent, tenant or "") if _owners.admits((agent, tenant)) else (OTHER, OTHER)


DEAD_LETTERS = Counter(
    "sidecar_dead_letters", "Records that could not be read.", ["topic"], registry=REGISTRY
)
PASSED_OVER = Counter(
    "sidecar_passed_over", "Records and spans with nothing to verify.", ["topic", "reason"], registry=REGISTRY
)
SPANS_DROPPED = Counter(
    "sidecar_spans_dropped", "Spans that were not exported.", ["reason"], registry=REGISTRY
)
LAG = Gauge("sidecar_lag", "Records not yet finished.", ["role", "topic", "partition"], registry=REGISTRY)
IN_FLIGHT = Gauge("sidecar_in_flight", "Records being worked on.", ["role"], registry=REGISTRY)
FAILURES = Counter(
    "sidecar_failures", "Failures and doubts, by their kind.", ["chain", "agent", "kind"], registry=REGISTRY
)
READY = Gauge("sidecar_ready", "1 while every role can work.", registry=REGISTRY)
_UNKNOWN_PARTS = Counter(
    "sidecar_unknown_parts", "Events with a part of an unknown type.", ["type"], registry=REGISTRY
)
_part_types = Labels(50)


def count_unknown_parts(event: AgentOutput) -> None:
    for kind in event.unknown_parts:
        _UNKNOWN_PARTS.labels(_part_types(kind[:50])).inc()


class _Verdicts:
    """Counts in plain dicts. The client's own metrics take a lock each, which would double an event's cost."""

    def __init__(self) -> None:
        self._counts: dict[tuple[str | None, str, str | None, str, str, str | None], int] = {}
        self._stages: dict[tuple[str | None, str, str], list[float]] = {}
        self._unchecked: Tally[tuple[str, str, str]] = Tally()

    def count(self, verdict: Verdict) -> None:
        chain = verdict.chain
        key = chain, verdict.agent, verdict.tenant, verdict.outcome, verdict.action, verdict.cause
        if (count := self._counts.get(key)) is None:
            agent, tenant = owner(verdict.agent, verdict.tenant)
            key = chain, agent, tenant or None, *key[3:]
            count = self._counts.get(key, 0)
        self._counts[key] = count + 1
        self.count_stages(verdict)

    def count_stages(self, verdict: Verdict) -> None:
        """What its stages found and took, which counts for a conversation too."""
        chain = verdict.chain
        if kind := verdict.failure_kind:
            known = _failure_kinds.admits((chain, verdict.agent, kind))
            FAILURES.labels(chain or "", *((verdict.agent, kind) if known else (OTHER, OTHER))).inc()
        for stage_name in verdict.unchecked:
            self._unchecked[chain or "", stage_name, verdict.outcome] += 1
        for result in verdict.stages:
            stage = chain, result.stage, result.outcome
            if (buckets := self._stages.get(stage)) is None:
                buckets = self._stages[stage] = [0] * (len(_BUCKETS_MS) + 2)
            took = result.duration_ms
            buckets[bisect_left(_BUCKETS_MS, took)] += 1
            buckets[-1] += took

    def collect(self) -> Iterator[Metric]:
        whose = ["chain", "agent", "tenant", "outcome"]
        verdicts = CounterMetricFamily("sidecar_verdicts", "Verdicts reached.", labels=[*whose, "action"])
        unchecked = CounterMetricFamily(
            "sidecar_unchecked", "Skipped and unverified events.", labels=[*whose, "reason"]
        )
        totals: Tally[tuple[str, ...]] = Tally()
        for (chain, agent, tenant, outcome, action, cause), count in list(self._counts.items()):
            labels = chain or "", agent, tenant or "", outcome
            totals[*labels, action] += count
            if cause:
                unchecked.add_metric([*labels, cause], count)
        for total_labels, count in totals.items():
            verdicts.add_metric(total_labels, count)
        stages = HistogramMetricFamily(
            "sidecar_stage_seconds", "The time that stages took.", labels=["chain", "stage", "outcome"]
        )
        bounds = [*(str(bound / 1000) for bound in _BUCKETS_MS), "+Inf"]
        for (chain, stage, outcome), (*counts, total_ms) in list(self._stages.items()):
            buckets = list(zip(bounds, accumulate(counts), strict=True))
            stages.add_metric([chain or "", stage, outcome], buckets, total_ms / 1000)
        left = CounterMetricFamily(
            "sidecar_stages_unchecked",
            "Verdicts that list a stage as unchecked.",
            labels=["chain", "stage", "outcome"],
        )
        for left_labels, count in list(self._unchecked.items()):
            left.add_metric(left_labels, count)
        yield from (verdicts, unchecked, stages, left)


VERDICTS = _Verdicts()
REGISTRY.register(VERDICTS)
