"""The ACLs that each role needs, and the checks that the broker grants them."""

import asyncio
from collections.abc import Iterable, Iterator

from sidecar.chain.stage import Stage
from sidecar.config import Config
from sidecar.kafka import topics
from sidecar.kafka.access import Acl, Operation
from sidecar.kafka.cluster import BrokerError, group_of
from sidecar.kafka.topics import Topic
from sidecar.service.runtime import Runtime
from sidecar.telemetry.logs import log

WATCH_SECONDS = 30

_READ = {
    "verify": [topics.INPUT],
    "monitor": [topics.SIGNALS, topics.MONITOR_STATE],
    "review": [
        topics.INPUT, topics.VERDICTS, topics.ESCALATIONS, topics.REVIEWS, topics.RETRY_WAITS,
        topics.REVIEW_STATE, topics.REVIEW_CLAIMS, topics.DRIFT, topics.MONITOR_STATE, topics.DEAD_LETTERS,
    ],
    "audit": [topics.VERDICTS, topics.REVIEWS, topics.AUDIT],
}  # fmt: skip
_WRITE = {
    "verify": [
        topics.VERDICTS, topics.ESCALATIONS, topics.RETRIES, topics.RETRY_WAITS, topics.DEAD_LETTERS,
        topics.SIGNALS,
    ],
    "monitor": [topics.DRIFT, topics.MONITOR_STATE],
    "review": [
        topics.VERDICTS, topics.ESCALATIONS, topics.REVIEWS, topics.DEAD_LETTERS, topics.REVIEW_STATE,
        topics.REVIEW_CLAIMS, topics.SIGNALS,
    ],
    "audit": [topics.AUDIT],
}  # fmt: skip


def needed(runtime: Runtime) -> list[Acl]:
    """For the runtime's roles, under its config."""
    acls = {acl for role in runtime.roles for acl in (*_on_topics(runtime, role), *_on_ids(runtime, role))}
    return sorted(acls)


def lacking(denied: Iterable[Acl]) -> str | None:
    """We can work without DescribeConfigs, though blind to size limits and to the ledger's retention."""
    if vital := [str(acl) for acl in denied if acl.operation != "DescribeConfigs"]:
        return (
            f"The broker's ACLs deny {'; '.join(vital)}. `sidecar doctor --acls` lists all that are needed."
        )
    return None


async def admit(runtime: Runtime) -> None:
    """Logs in, checks the ACLs and makes missing topics. Raises a `BrokerError` that says what to fix."""
    cluster, acls, wanted = runtime.cluster, needed(runtime), runtime.topics()
    # First, since a topic that we may not see would be taken for a missing one.
    denied = await _check(runtime, acls)
    await cluster.ensure(wanted, optional=wanted.keys() - {acl.name for acl in acls})
    if denied:
        log.warning("cannot read topics' size limits and retention", denied=list(map(str, denied)))


async def watch(runtime: Runtime) -> None:
    """The client retries a refused login without a word, and meets a missing ACL only when it needs it."""
    await runtime.connected.wait()
    cluster, acls = runtime.cluster, needed(runtime)
    while True:
        await asyncio.sleep(WATCH_SECONDS)
        # Once refused, ask more often, so that readiness returns soon after the cause is gone.
        while refusal := await _refusal(runtime, acls):
            if refusal != cluster.refusal:
                log.error("Kafka does not serve us", error=refusal)
            cluster.refusal = refusal
            await asyncio.sleep(WATCH_SECONDS / 10)
        cluster.refusal = None


async def _refusal(runtime: Runtime, acls: list[Acl]) -> str | None:
    try:
        await _check(runtime, acls)
    except BrokerError as error:
        return str(error)
    return None


async def _check(runtime: Runtime, acls: list[Acl]) -> list[Acl]:
    denied = await runtime.cluster.denied(acls)
    if message := lacking(denied):
        raise BrokerError(message)
    return denied


def _on_topics(runtime: Runtime, role: str) -> Iterator[Acl]:
    config, read, write = runtime.config, set(_READ[role]), set(_WRITE[role])
    if role == "verify" and config.ingest.gate.enabled:
        write.add(topics.INPUT)
    # The console's judged inspection spends too.
    shared = {topics.LEDGER} if role == "review" and config.judges and config.console.enabled else set()
    if role == "verify" or (role == "review" and retries(config)):
        shared.add(topics.LEDGER)
        if any(_has_cascade(chain.stages) for chain in config.chains.values()):
            shared.add(topics.LEARNING)
            write.add(topics.DRIFT)
    read, write = read | shared, write | shared
    operations: dict[Operation, set[Topic]] = {"Read": read, "Write": write, "DescribeConfigs": write}
    for name, topic in runtime.topics().items():
        yield from (Acl("topic", name, operation) for operation, on in operations.items() if topic in on)


def _on_ids(runtime: Runtime, role: str) -> Iterator[Acl]:
    config = runtime.config
    group = group_of(config.kafka, role)
    yield Acl("group", group, "Read")
    if role == "review":
        yield Acl("group", config.kafka.group, "Describe")
    if role in ("review", "audit"):
        yield Acl("transactional id", group, "Write")
    elif role == "monitor":
        yield Acl("transactional id", f"{group}.", "Write", prefixed=True)
    elif config.kafka.delivery == "exactly_once":
        for topic in config.topics.input:
            yield Acl("transactional id", f"{group}.{topic.name}.", "Write", prefixed=True)


def retries(config: Config) -> bool:
    """The `review` role then takes up the policy of an unanswered retry, which may spend."""
    return any("retry" in chain.on_fail + chain.on_uncertain for chain in config.chains.values())


def _has_cascade(stages: Iterable[Stage]) -> bool:
    return any(stage.kind == "cascade" or _has_cascade(stage.nested()) for stage in stages)
