"""Avro schemas from a registry with Confluent's HTTP API."""

import os
import ssl
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import httpx
from cachetools import LRUCache, TTLCache

from sidecar import installing
from sidecar.errors import ConfigError, InputError, SidecarError
from sidecar.ingest import framing
from sidecar.ingest.framing import SchemaId
from sidecar.ingest.settings import RegistrySettings
from sidecar.ingest.values import as_object, objects, parse

if TYPE_CHECKING:
    from sidecar.ingest.avro import AvroSchema

_MAX_SCHEMAS = 1000
_MAX_REFERENCES = 200
# Subject, version and schema not found. Any other 404 means that the URL is not a registry's.
_NOT_FOUND = (40401, 40402, 40403)
_UNKNOWN_SECONDS = 60


class RegistryError(SidecarError):
    """The registry gave no usable answer. That says nothing about the record, which must wait."""


class SchemaNeeded(Exception):
    """`fetch` this id, and then decode the record again."""

    def __init__(self, id: SchemaId) -> None:
        self.id = id


class Registry:
    """A client of a schema registry, which fetches the schema that an Avro record names."""

    def __init__(self, settings: RegistrySettings | None, clock: Callable[[], float]) -> None:
        if settings is None:
            raise ConfigError("An `avro` topic needs ingest.registry.url.")
        if find_spec("fastavro") is None:
            raise ConfigError(f"An `avro` topic needs an extra: {installing.command('registry')}")
        password = os.environ.get(settings.password_env) if settings.password_env else ""
        if password is None:
            raise ConfigError(
                f"ingest.registry.password_env names {settings.password_env}, which is not set."
            )
        try:
            self._trust = ssl.create_default_context(cafile=settings.ca_file)
        except OSError:
            raise ConfigError(f"ingest.registry.ca_file: no certificates in {settings.ca_file}.") from None
        self._settings = settings
        self._login = (settings.username, password) if settings.username else None
        self._schemas: LRUCache[SchemaId, AvroSchema] = LRUCache(_MAX_SCHEMAS)
        self._refused: TTLCache[SchemaId, str] = TTLCache(_MAX_SCHEMAS, _UNKNOWN_SECONDS, clock)

    def unpack(self, value: bytes, headers: Iterable[tuple[str, bytes | None]]) -> Any:
        id, payload = framing.split(value, headers)
        if schema := self._schemas.get(id):
            return schema.read(payload)
        if reason := self._refused.get(id):
            raise InputError(reason)
        raise SchemaNeeded(id)

    async def fetch(self, id: SchemaId) -> None:
        """Learns the schema, or that there is none to be had. Raises RegistryError if it learns neither."""
        from sidecar.ingest.avro import AvroSchema

        settings = self._settings
        options: dict[str, Any] = {
            "auth": self._login,
            "verify": self._trust,
            "timeout": settings.timeout_seconds,
        }
        async with httpx.AsyncClient(base_url=settings.url, **options) as client:
            try:
                references: dict[str, Any] = {}
                path = f"schemas/{'ids' if isinstance(id, int) else 'guids'}/{id}"
                schema = await self._schema(client, path, references, set())
                self._schemas[id] = AvroSchema(schema, references.values())
            except InputError as error:
                self._refused[id] = f"schema {id}: {error}"

    async def _schema(
        self, client: httpx.AsyncClient, path: str, references: dict[str, Any], seen: set[str]
    ) -> Any:
        entry = await _get(client, path)
        if entry.get("schemaType") not in (None, "AVRO"):
            raise InputError("not an Avro schema, though the topic's format is avro")
        for reference in objects(entry.get("references")):
            subject, version = (quote(str(reference.get(name)), safe="") for name in ("subject", "version"))
            place = f"subjects/{subject}/versions/{version}?deleted=true"
            if place not in seen:
                seen.add(place)
                if len(seen) > _MAX_REFERENCES:
                    raise InputError(f"it refers to more than {_MAX_REFERENCES} others")
                references[place] = await self._schema(client, place, references, seen)
        return parse(entry["schema"])


async def _get(client: httpx.AsyncClient, path: str) -> dict[str, Any]:
    try:
        response = await client.get(path)
    except httpx.HTTPError as error:
        raise RegistryError(f"Cannot reach the schema registry ({type(error).__name__}).") from None
    status = response.status_code
    try:
        entry = as_object(parse(response.content))
    except InputError:
        entry = {}
    if status == 404 and entry.get("error_code") in _NOT_FOUND:
        raise InputError("not in the schema registry")
    if status in (401, 403):
        raise RegistryError("The schema registry refused the login: check ingest.registry.")
    if status != 200 or not isinstance(entry.get("schema"), str):
        raise RegistryError(
            f"The schema registry answered {status} with no schema: check ingest.registry.url."
        )
    return entry
