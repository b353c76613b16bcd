"""The OpenAPI document of the gate."""

from functools import cache
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from sidecar.events import AgentOutput, RetryRequest, Verdict

JSON, PROTOBUF = "application/json", "application/x-protobuf"


class Answer(Verdict):
    """The verdict, as `/v1/verify` gives it."""

    retry: RetryRequest | None = None
    """Only with the action `retry`. Call again with its `event_id` as the `id`, and its `attempt`."""


class Accepted(BaseModel):
    """Kafka has the events."""

    ids: list[str]


class Refusal(BaseModel):
    """Why the request was not served."""

    error: str


_REFUSALS = {
    "400": "The body cannot be read.",
    "401": "The gate has tokens, and the request has none of them.",
    "403": "The gate has no tokens, and a browser sent this for another site, or Host is not a loopback name.",
    "404": "No input topic has the format that this path needs.",
    "408": "The body did not arrive in time.",
    "413": "The body, or an event in it, is too large.",
    "415": "The Content-Type or Content-Encoding is not taken.",
    "503": "Kafka did not acknowledge, or the gate is busy. Send it again after Retry-After.",
}


@cache
def document() -> dict[str, Any]:
    models = AgentOutput, Answer, Accepted, Refusal
    references, schemas = models_json_schema(
        [(model, "validation") for model in models], ref_template="#/components/schemas/{model}"
    )
    event, answer, accepted, refusal = (references[model, "validation"] for model in models)
    # Generators of clients take a field with a default for one that is always there.
    defined = schemas["$defs"]
    del defined["Answer"]["properties"]["retry"]["default"]
    for name in ["AgentOutput", *AgentOutput.model_json_schema()["$defs"]]:
        for field in defined[name].get("properties", {}).values():
            field.pop("default", None)
    trace = _parameter("traceparent", "header", {"type": "string"}, "The W3C trace to continue.")
    timeout = _parameter(
        "timeout", "query", {"type": "number", "exclusiveMinimum": 0}, "The most seconds to take."
    )
    recorded = {"description": "Whether Kafka has the verdict yet.", "schema": {"type": "boolean"}}
    verdict = _body("The verdict, whatever its outcome. Act on its `action`.", {JSON: answer})
    events = {JSON: {"anyOf": [event, {"type": "array", "items": event}]}, "application/x-ndjson": {}}
    otlp = {PROTOBUF: {}, JSON: {"type": "object"}}
    exported = {"200": _body("Kafka has them, less those that `partialSuccess` counts.", otlp)}
    paths = {
        "/v1/verify": _post(
            "verify",
            _body("An event to verify now.", {JSON: event}),
            {"200": verdict | {"headers": {"Sidecar-Recorded": recorded}}},
            {JSON: refusal},
            [timeout, trace],
        ),
        "/v1/events": _post(
            "publishEvents",
            _body("Events to verify in the background. One bad event refuses them all.", events),
            {"202": _body("Kafka has the events.", {JSON: accepted})},
            {JSON: refusal},
            [trace],
        ),
        "/v1/traces": _post("exportTraces", _body("Spans, in OTLP.", otlp), exported, otlp, []),
        "/v1/logs": _post("exportLogs", _body("Log records, in OTLP.", otlp), exported, otlp, []),
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "verdict-sidecar gate", "version": version("verdict-sidecar")},
        "security": [{"token": []}, {}],
        "paths": paths,
        "components": {
            "schemas": defined,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _post(
    name: str, request: dict[str, Any], replies: dict[str, Any], error: dict[str, Any], parameters: list[Any]
) -> dict[str, Any]:
    refusals = {status: _body(meaning, error) for status, meaning in _REFUSALS.items()}
    return {
        "post": {
            "operationId": name,
            "parameters": parameters,
            "requestBody": request | {"required": True},
            "responses": replies | refusals,
        }
    }


def _body(description: str, schemas: dict[str, Any]) -> dict[str, Any]:
    return {"description": description, "content": {kind: {"schema": each} for kind, each in schemas.items()}}


def _parameter(name: str, place: str, schema: dict[str, Any], description: str) -> dict[str, Any]:
    return {"name": name, "in": place, "description": description, "schema": schema}
