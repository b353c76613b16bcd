"""Checks the brokers, the ACLs and the topics."""

from collections.abc import AsyncIterator, Iterator, Mapping, Sequence

from sidecar.audit.hash_chain import AuditError
from sidecar.config import Config
from sidecar.doctor.check import Check
from sidecar.errors import ConfigError
from sidecar.kafka import creation, topics
from sidecar.kafka.cluster import BrokerError, Cluster
from sidecar.kafka.topics import Topic
from sidecar.service import acls
from sidecar.service.app import all_topics
from sidecar.service.audit.trail_topic import TrailTopic
from sidecar.service.role import Role
from sidecar.service.shared import budgets

_SETTINGS = ("cleanup.policy", "retention.ms", "retention.bytes")


async def examine(config: Config, roles: Sequence[Role]) -> AsyncIterator[Check]:
    cluster, settings, part = Cluster(config.kafka, config.topics), config.kafka, "broker"
    role_names = [role.name for role in roles]
    try:
        brokers, failures = await cluster.reach(), await cluster.unreachable()
        for address, why in failures.items():
            yield Check("problem", part, f"The cluster advertises {address}: see advertised.listeners. {why}")
        if failures:
            return
        addresses = ", ".join(f"{host}:{port}" for host, port in brokers)
        yield Check("ok", part, f"Connected to {addresses} over {cluster.arguments['security_protocol']}.")
        if settings.sasl and cluster.arguments["ssl_context"] is None:
            yield Check("warning", part, "The login and all events travel unencrypted: set kafka.tls.")

        part, needed = "ACLs", acls.needed(config, roles)
        denied = await cluster.denied(needed)
        for acl in denied:
            yield Check("problem" if acls.lacking([acl]) else "warning", part, f"Allow {acl}.")
        if not denied:
            yield Check("ok", part, f"The broker denies nothing to {', '.join(role_names)}.")

        part, names = "topics", {acl.name for acl in needed if acl.resource == "topic"}
        used = {name: topic for name, topic in all_topics(config).items() if name in names}
        faults = [fault async for fault in _topics(config, cluster, used)]
        for check in faults or [Check("ok", part, f"All {len(used)} exist, and are set up as they must be.")]:
            yield check

        part, audit = "audit", config.audit
        if (
            audit
            and "audit" in role_names
            and not acls.lacking(denied)
            and await TrailTopic(cluster).exists()
        ):
            await TrailTopic(cluster).head(audit.load_keys())
            yield Check("ok", part, "The key can continue the trail.")
    except (BrokerError, AuditError, ConfigError) as error:
        yield Check("problem", part, str(error))


async def _topics(config: Config, cluster: Cluster, used: Mapping[str, Topic]) -> AsyncIterator[Check]:
    async with cluster.admin() as admin:
        partitions = {topic["topic"]: len(topic["partitions"]) for topic in await admin.describe_topics()}
        settings = await cluster.configs(admin, used.keys() & partitions.keys(), _SETTINGS)
        missing = {name: topic for name, topic in used.items() if name not in partitions}
        refused = await creation.create(admin, config.topics, missing, dry_run=True)
    if refused:
        names = ", ".join(sorted(refused))
        yield Check("problem", "topics", f"Missing or hidden, and we may not create them: {names}.")
    if pending := sorted(missing.keys() - refused):
        yield Check("warning", "topics", f"Missing, and made at start: {', '.join(pending)}.")
    for name in sorted(used.keys() & partitions.keys()):
        for fault in _faults(used[name], partitions[name], settings.get(name, {})):
            yield Check("problem", "topics", f"{name} {fault}.")
        if used[name] == topics.LEDGER:
            try:
                await budgets.require_retention(cluster, name, config.budgets)
            except BrokerError as error:
                yield Check("problem", "topics", str(error))


def _faults(topic: Topic, partitions: int, settings: Mapping[str, str]) -> Iterator[str]:
    if topic.ordered and partitions != 1:
        yield f"has {partitions} partitions, and must have one"
    if not settings or topic in (topics.INPUT, topics.LEDGER):
        return
    policy = "compact" if topic.compacted else "delete"
    if settings["cleanup.policy"] != policy:
        yield f"would lose records that are still needed: set cleanup.policy={policy}"
    if topic.retention_days == topics.FOREVER and {settings["retention.ms"], settings["retention.bytes"]} != {
        "-1"
    }:
        yield "would lose its oldest records: set retention.ms=-1 and retention.bytes=-1"
