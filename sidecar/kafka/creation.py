"""Creates topics, also on hosted brokers that allow only some of our settings."""

from collections.abc import Mapping
from typing import Any

from aiokafka import errors
from aiokafka.admin import NewTopic

from sidecar.kafka.login import BrokerError
from sidecar.kafka.settings import TopicSettings
from sidecar.kafka.topics import Topic
from sidecar.telemetry.logs import log

_DENIED = errors.TopicAuthorizationFailedError, errors.ClusterAuthorizationFailedError
_FORBIDDEN = errors.PolicyViolationError, errors.InvalidConfigurationError, errors.InvalidRequestError

Configs = Mapping[str, Mapping[str, str]]
"""Settings, by the name of their topic."""


async def create(
    admin: Any, settings: TopicSettings, missing: Mapping[str, Topic], dry_run: bool = False
) -> set[str]:
    """Returns the names that the ACLs, or `topics.create`, refuse."""
    if not (settings.create and missing):
        return set(missing)
    replicas = settings.replication or min(3, len((await admin.describe_cluster())["brokers"]))
    creation = _Creation(admin, settings, missing, replicas)
    failures = await creation.ask(creation.wanted, dry_run)
    if forbidden := [name for name, (error, _) in failures.items() if error in _FORBIDDEN]:
        allowed = await creation.allowed(forbidden)
        failures = {name: failure for name, failure in failures.items() if name not in allowed}
        failures |= await creation.ask(allowed, dry_run)
        for name in [] if dry_run else allowed.keys() - failures.keys():
            left_out = sorted(creation.wanted[name].keys() - allowed[name].keys())
            log.warning(
                "the broker forbids some topic settings, so its own apply", topic=name, settings=left_out
            )
    for name, (error, message) in failures.items():
        if error not in _DENIED:
            needs = ", ".join(f"{key}={value}" for key, value in missing[name].essential(settings).items())
            hint = (
                f" It needs {needs}, unless you create it yourself." if needs and error in _FORBIDDEN else ""
            )
            raise BrokerError(
                f"Cannot create the topic {name}: {(message or error.__name__).rstrip('.')}.{hint}"
            )
    return set(failures)


class _Creation:
    def __init__(
        self, admin: Any, settings: TopicSettings, topics: Mapping[str, Topic], replicas: int
    ) -> None:
        self._admin, self._settings, self._topics, self._replicas = admin, settings, topics, replicas
        in_sync = {"min.insync.replicas": "2"} if replicas > 2 else {}
        self.wanted = {name: topic.config(settings) | in_sync for name, topic in topics.items()}

    async def ask(self, configs: Configs, dry_run: bool) -> dict[str, tuple[type, str]]:
        """The error and the broker's words, for each topic that it refuses."""
        topics = [
            NewTopic(
                name, self._topics[name].partitions(self._settings), self._replicas, topic_configs=config
            )
            for name, config in configs.items()
        ]
        reply = await self._admin.create_topics(topics, validate_only=dry_run)
        return {
            name: (errors.for_code(code), message)
            for name, code, message in reply.topic_errors
            if errors.for_code(code) not in (errors.NoError, errors.TopicAlreadyExistsError)
        }

    async def allowed(self, names: list[str]) -> Configs:
        """Tries one setting at a time, since no two brokers word a refusal alike."""
        allowed = {name: self._topics[name].essential(self._settings) for name in names}
        for key in sorted({key for name in names for key in self.wanted[name].keys() - allowed[name].keys()}):
            trial = {
                name: allowed[name] | {key: self.wanted[name][key]}
                for name in names
                if key in self.wanted[name]
            }
            refused = await self.ask(trial, dry_run=True)
            allowed |= {name: config for name, config in trial.items() if name not in refused}
        return allowed
