"""Checks the schema registry's address and login."""

import time
from collections.abc import AsyncIterator

from sidecar.config import Config
from sidecar.doctor.check import Check
from sidecar.ingest.registry import Registry, RegistryError


async def examine(config: Config) -> AsyncIterator[Check]:
    if not any(topic.needs_registry for topic in config.topics.input):
        return
    try:
        # A registry's own "no such schema" proves as much as a schema does.
        await Registry(config.ingest.registry, time.monotonic).fetch(1)
    except RegistryError as error:
        yield Check("problem", "registry", str(error))
    else:
        yield Check("ok", "registry", "The schema registry answers.")
