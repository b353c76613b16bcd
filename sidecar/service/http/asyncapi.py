"""The AsyncAPI document of a config's topics."""

import json
from importlib.metadata import version
from typing import Any

from faststream.kafka import KafkaBroker
from faststream.specification import AsyncAPI
from pydantic import BaseModel

from sidecar import events
from sidecar.config import Config
from sidecar.events.drift import Signals
from sidecar.kafka import topics

PUBLISHED: dict[topics.Topic, type[BaseModel]] = {
    topics.VERDICTS: events.Verdict,
    topics.SHADOW_VERDICTS: events.Verdict,
    topics.ESCALATIONS: events.Escalation,
    topics.RETRIES: events.RetryRequest,
    topics.RETRY_WAITS: events.RetryWait,
    topics.DEAD_LETTERS: events.DeadLetter,
    topics.SIGNALS: Signals,
    topics.DRIFT: events.DriftAlert,
}


def document(config: Config) -> dict[str, Any]:
    """The broker object only describes: it is never connected."""
    broker = KafkaBroker(config.kafka.bootstrap_servers.split(","), logger=None)

    async def verify(event: events.AgentOutput) -> None: ...

    async def review(review: events.Review) -> None: ...

    for topic in config.topics.input:
        if topic.format == "json" and not topic.fields:
            broker.subscriber(topic.name, title=topic.name, description=topics.INPUT.purpose)(verify)
    name = topics.REVIEWS.name(config.topics)
    broker.subscriber(name, title=name, description=topics.REVIEWS.purpose)(review)
    for own, model in PUBLISHED.items():
        name = own.name(config.topics)
        broker.publisher(name, title=name, description=own.purpose, schema=model)
    described = AsyncAPI(broker, title="verdict-sidecar", version=version("verdict-sidecar"))
    # FastStream keeps its publishers in a set, so their order differs from run to run.
    return dict(json.loads(json.dumps(described.to_specification().to_jsonable(), sort_keys=True)))
