"""Gathers the topics and ACLs that roles declare, and checks that the broker grants them."""

import asyncio
from collections.abc import Collection, Iterable, Iterator, Mapping

from sidecar.chain.stage import Stage
from sidecar.config import Config
from sidecar.kafka import topics
from sidecar.kafka.access import Acl, Operation
from sidecar.kafka.cluster import BrokerError, Cluster
from sidecar.kafka.topics import Topic
from sidecar.service.role import Role
from sidecar.telemetry.logs import log

WATCH_SECONDS = 30


def needed(config: Config, roles: Iterable[Role]) -> list[Acl]:
    return sorted({acl for role in roles for acl in _of_role(config, role)})


def topics_of(config: Config, role: Role) -> tuple[set[Topic], set[Topic]]:
    """Those that the role reads and those that it writes, with what an engine shares between replicas."""
    needs = role.needs(config)
    reads, writes = set(needs.reads), set(needs.writes)
    if needs.engine and config.budgets:
        reads.add(topics.LEDGER)
        writes.add(topics.LEDGER)
    if needs.engine and any(_has_cascade(chain.stages) for chain in config.live_chains.values()):
        reads.add(topics.LEARNING)
        writes |= {topics.LEARNING, topics.DRIFT}
    return reads, writes


def by_name(config: Config, used: Collection[Topic]) -> dict[str, Topic]:
    """`INPUT` stands for every input topic, and `ESCALATIONS` also for the queues' own topics."""
    named = {topic.name: topics.INPUT for topic in config.topics.input if topics.INPUT in used}
    if topics.ESCALATIONS in used:
        named |= dict.fromkeys(config.review.topics, topics.ESCALATIONS)
    own = sorted(set(used) - {topics.INPUT}, key=lambda topic: topic.suffix)
    return named | {topic.name(config.topics): topic for topic in own}


def lacking(denied: Iterable[Acl]) -> str | None:
    """We can work without DescribeConfigs, though blind to size limits and to the ledger's retention."""
    if vital := [str(acl) for acl in denied if acl.operation != "DescribeConfigs"]:
        return (
            f"The broker's ACLs deny {'; '.join(vital)}. `sidecar doctor --acls` lists all that are needed."
        )
    return None


async def admit(cluster: Cluster, acls: list[Acl], wanted: Mapping[str, Topic]) -> None:
    """Logs in, checks the ACLs and makes missing topics. Raises a `BrokerError` that says what to fix."""
    # First, since a topic that we may not see would be taken for a missing one.
    denied = await _check(cluster, acls)
    await cluster.ensure(wanted, optional=wanted.keys() - {acl.name for acl in acls})
    if denied:
        log.warning("cannot read topics' size limits and retention", denied=list(map(str, denied)))


async def watch(cluster: Cluster, acls: list[Acl], connected: asyncio.Event) -> None:
    """The client retries a refused login without a word, and meets a missing ACL only when it needs it."""
    await connected.wait()
    while True:
        await asyncio.sleep(WATCH_SECONDS)
        # Once refused, ask more often, so that readiness returns soon after the cause is gone.
        while refusal := await _refusal(cluster, acls):
            if refusal != cluster.refusal:
                log.error("Kafka does not serve us", error=refusal)
            cluster.refusal = refusal
            await asyncio.sleep(WATCH_SECONDS / 10)
        cluster.refusal = None


async def _refusal(cluster: Cluster, acls: list[Acl]) -> str | None:
    try:
        await _check(cluster, acls)
    except BrokerError as error:
        return str(error)
    return None


async def _check(cluster: Cluster, acls: list[Acl]) -> list[Acl]:
    denied = await cluster.denied(acls)
    if message := lacking(denied):
        raise BrokerError(message)
    return denied


def _of_role(config: Config, role: Role) -> Iterator[Acl]:
    reads, writes = topics_of(config, role)
    operations: dict[Operation, set[Topic]] = {"Read": reads, "Write": writes, "DescribeConfigs": writes}
    for operation, used in operations.items():
        yield from (Acl("topic", name, operation) for name in by_name(config, used))
    yield Acl("group", role.group(config), "Read")
    yield from role.needs(config).acls


def _has_cascade(stages: Iterable[Stage]) -> bool:
    return any(stage.kind == "cascade" or _has_cascade(stage.nested()) for stage in stages)
