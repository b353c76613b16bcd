"""What happened lately, and how far the stages agree with people."""

from collections import Counter, defaultdict
from typing import Literal

from sidecar.events.wire import Wire
from sidecar.review.failure_rate import Counts, failure_rate, label_counts, money_saved
from sidecar.review.pulse import Outage, Pulse, outages, pulse
from sidecar.review.spend import Spend
from sidecar.review.tally import SECONDS, Bucket, Grain, add, buckets
from sidecar.review.view import View
from sidecar.telemetry.metrics import OTHER

Period = Literal["1h", "24h", "30d"]
_STEPS: dict[Period, tuple[Grain, int]] = {"1h": ("minute", 60), "24h": ("hour", 24), "30d": ("day", 30)}


class Step(Wire):
    """One interval of the overview's chart: its outcomes, its cost and its backlog."""

    start: int
    outcomes: dict[str, int]
    cost_usd: float
    """Of the calls whose price is known."""
    lag: int | None


class AgentRate(Wire):
    """One agent's failure rate, and the money spent and saved on checking it."""

    agent: str
    events: int
    judged: float | None
    """The share of checked events that the chain failed."""
    rate: float | None
    """The share of all events that people would reject, with its 95% interval. It needs `review_sample`."""
    low: float | None
    high: float | None
    labels: int
    spent_usd: float
    saved_by_cascades_usd: float
    saved_by_sampling_usd: float


class Agreement(Wire):
    """People's decisions on the items that a stage gave an opinion on."""

    stage: str
    sampled: bool
    """True for items drawn at random. The others were escalated, so their figures are biased."""
    failed: int = 0
    failed_and_rejected: int = 0
    passed: int = 0
    passed_and_approved: int = 0
    uncertain: int = 0
    uncertain_and_rejected: int = 0


class Overview(Wire):
    """Outcomes, spend, failure rates and agreement with people, over one period."""

    period: Period
    step_seconds: int
    steps: list[Step]
    outcomes: dict[str, int]
    causes: dict[str, int]
    dead_letters: int
    spend: Spend
    stages: dict[str, Spend]
    judges: dict[str, Spend]
    agents: list[AgentRate]
    agreement: list[Agreement]
    pulse: Pulse | None
    """How recent these figures are, and the lag just now. Null until the `review` role has run."""
    outages: list[Outage]


def overview(view: View, period: Period, now: float) -> Overview:
    grain, count = _STEPS[period]
    seconds = SECONDS[grain]
    since = (int(now // seconds) - count + 1) * seconds
    stored = {bucket.start: bucket for bucket in buckets(view, grain, since)}
    total, steps = Bucket(), []
    for start in range(since, since + count * seconds, seconds):
        bucket = stored.get(start) or Bucket()
        total.absorb(bucket)
        cost = sum(usage.cost_usd or 0 for usage in bucket.stages.values())
        steps.append(Step(start=start, outcomes=bucket.outcomes, cost_usd=cost, lag=bucket.lag))
    _add_labels(view, total.agents, since)
    rates = [_rate(agent, counts) for agent, counts in total.agents.items()]
    return Overview(
        period=period,
        step_seconds=seconds,
        steps=steps,
        outcomes=total.outcomes,
        causes=total.causes,
        dead_letters=total.dead_letters,
        spend=Spend.of(*total.stages.values()),
        stages=total.stages,
        judges=total.judges,
        agents=sorted(rates, key=lambda rate: -rate.events),
        agreement=_agreement(view),
        pulse=pulse(view),
        outages=outages(view, now),
    )


def _add_labels(view: View, agents: dict[str, Counts], since: float) -> None:
    query = """
        SELECT agent, stratum, checked, drawn, label, count(*) FROM items
        WHERE drawn IS NOT NULL AND label IS NOT NULL AND arrived >= ? GROUP BY 1, 2, 3, 4, 5
    """
    for agent, stratum, checked, drawn, label, times in view.db.execute(query, (since,)):
        if (counts := agents.get(agent, agents.get(OTHER))) is not None:
            add(counts, label_counts(stratum, checked, drawn, failed=label == "reject"), times)


def _rate(agent: str, counts: Counts) -> AgentRate:
    savings = money_saved(counts)
    return AgentRate(
        agent=agent,
        **failure_rate(counts)._asdict(),
        spent_usd=savings.spent,
        saved_by_cascades_usd=savings.cascades,
        saved_by_sampling_usd=savings.sampling,
    )


def _agreement(view: View) -> list[Agreement]:
    tables: defaultdict[tuple[str, bool], Counter[tuple[str, str]]] = defaultdict(Counter)
    for opinion, count in (+view.opinions).items():
        tables[opinion.stage, opinion.sampled][opinion.outcome, opinion.label] = count
    return [
        Agreement(
            stage=stage,
            sampled=sampled,
            failed=table["fail", "reject"] + table["fail", "approve"],
            failed_and_rejected=table["fail", "reject"],
            passed=table["pass", "approve"] + table["pass", "reject"],
            passed_and_approved=table["pass", "approve"],
            uncertain=table["uncertain", "reject"] + table["uncertain", "approve"],
            uncertain_and_rejected=table["uncertain", "reject"],
        )
        for (stage, sampled), table in sorted(tables.items())
    ]
