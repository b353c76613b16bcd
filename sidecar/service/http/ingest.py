"""HTTP ways in: `/v1/events`, `/v1/traces`, `/v1/logs` and `/v1/verify`."""

import asyncio
import contextlib
import uuid
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from google.protobuf.json_format import MessageToDict
from google.rpc import status_pb2
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from sidecar.chain.engine import Engine, Job
from sidecar.config import Config
from sidecar.errors import ConfigError, InputError
from sidecar.event_loop import by_size
from sidecar.events import AgentOutput, Verdict
from sidecar.ingest.otlp.batches import by_trace, parse_batch
from sidecar.ingest.records import decoder
from sidecar.ingest.settings import InputTopic, event_topic
from sidecar.ingest.values import parse, to_event
from sidecar.kafka import topics
from sidecar.kafka.cluster import BrokerError, Cluster
from sidecar.kafka.records import Headers, Outgoing
from sidecar.service.http import openapi, server, tokens
from sidecar.service.http.bodies import media_type, read_body
from sidecar.service.http.origin_check import OriginCheck
from sidecar.service.http.recording import Recorder
from sidecar.service.publishing import Outputs, retry_request
from sidecar.service.status import Status
from sidecar.telemetry import metrics
from sidecar.telemetry.traceparent import TraceParent

if TYPE_CHECKING:
    from sidecar.service.verify.signals import SignalPublisher

Endpoint = Callable[[Request, bytes], Awaitable[Response]]

MAX_EVENTS = 1000
_PROTOBUF = "application/x-protobuf"
_OTLP_FORMATS = {_PROTOBUF: "otlp_proto", "application/json": "otlp_json"}
_LINES = ("application/x-ndjson", "application/jsonl", "application/x-jsonlines")
_BODIES_HELD = 8
"""Requests in progress may hold this many of the largest bodies between them."""


class _Afterwards:
    """Takes what drift embeds after the answer has gone. Losing it only thins a sample."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._sending: set[asyncio.Task[None]] = set()

    def publish(self, record: Outgoing) -> None:
        self._sending.add(task := asyncio.create_task(self._send(record)))
        task.add_done_callback(self._sending.discard)

    async def _send(self, record: Outgoing) -> None:
        with contextlib.suppress(BrokerError):
            await self._cluster.publish(record)


def gate_tokens(config: Config) -> dict[str, bytes]:
    """By variable. Raises `ConfigError` if one is unset, or if others could reach a gate that has none."""
    gate = config.ingest.gate
    if not (gate.token_envs or tokens.is_loopback(gate.host)):
        raise ConfigError(
            f"ingest.gate.host is {gate.host}, where others can reach it. "
            "Name the variables that hold its tokens in ingest.gate.token_envs."
        )
    return {variable: tokens.token_in(variable, "ingest.gate.token_envs") for variable in gate.token_envs}


class Gate:
    """Publishes the events and spans that are posted to it, and verifies an event for a caller who waits."""

    def __init__(
        self,
        config: Config,
        cluster: Cluster,
        status: Status,
        engine: Engine,
        signals: "SignalPublisher | None",
        drawn: Callable[[Verdict], float | None] = lambda _: None,
    ) -> None:
        self._cluster, self._status, self._engine = cluster, status, engine
        self._settings, self._has_budgets = config.ingest.gate, bool(config.budgets)
        self._tokens = gate_tokens(config)
        self._signals, self._afterwards = signals, _Afterwards(cluster)
        self._limit = config.ingest.max_record_bytes
        self._decode = decoder(InputTopic(name="http"), config.ingest)
        self._outputs = Outputs(config, cluster)
        self._requests = self._bytes = 0
        self._drawn, self.recorder = drawn, Recorder(cluster, status)
        self._event_topic = event_topic(config.topics.input)
        self._span_topic = next((t for t in config.topics.input if t.has_spans), None)

    async def serve(self) -> None:
        host, port = self._settings.host, self._settings.port
        await server.serve(self._status, "ingest.gate", self.application(), host, port, lifespan="off")

    def application(self) -> ASGIApp:
        endpoints = {"/v1/events": self._events, "/v1/traces": self._traces, "/v1/verify": self._verify}
        endpoints["/v1/logs"] = self._traces  # The replies of OTLP's two services have the same shape.
        routes = [Route(path, self._bounded(serve), methods=["POST"]) for path, serve in endpoints.items()]
        routes.append(Route("/openapi.json", lambda _: JSONResponse(openapi.document())))
        app = Starlette(routes=routes, exception_handlers={HTTPException: _refusal})
        # No web page can make a browser send a bearer token, so with tokens any Host will do.
        return app if self._tokens else OriginCheck(app, [self._settings.host])

    def _bounded(self, endpoint: Endpoint) -> Callable[[Request], Awaitable[Response]]:
        too_large = f"The body is over the {self._limit:,} bytes of ingest.max_record_bytes."

        async def bounded(request: Request) -> Response:
            if self._tokens and tokens.owner(self._tokens, tokens.bearer(request)) is None:
                reason = "Send one of the gate's tokens, as `Authorization: Bearer TOKEN`."
                raise HTTPException(401, reason, {"WWW-Authenticate": "Bearer"})
            if self._requests >= self._settings.max_requests:
                raise _later("There are more requests in progress than ingest.gate.max_requests.")
            self._requests += 1
            held = 0

            def hold(size: int) -> None:
                nonlocal held
                self._bytes, held = self._bytes + size - held, size
                if self._bytes > _BODIES_HELD * self._limit:
                    raise _later("The requests in progress hold too much memory.")

            try:
                body = await read_body(request, self._limit, self._settings.timeout_seconds, too_large, hold)
                return await endpoint(request, body)
            except InputError as error:
                raise HTTPException(400, str(error)) from None
            finally:
                self._requests -= 1
                self._bytes -= held

        return bounded

    async def _events(self, request: Request, body: bytes) -> Response:
        if self._event_topic is None:
            raise HTTPException(404, "topics.input has no topic of plain `json` to publish events to.")
        topic, headers = self._event_topic, _trace_header(_trace(request))
        events = await by_size(len(body), lambda: self._batch(request, body))
        records = []
        for index, event in enumerate(events):
            key = (event.conversation or event.id or "").encode()
            record = Outgoing(topic, key, event.to_record(), headers)
            if record.size() > (room := self._cluster.limit(topic)):
                raise HTTPException(413, f"Event {index} is over the {room:,} bytes that {topic} takes.")
            records.append(record)
        await self._publish(records, self._settings.timeout_seconds)
        return JSONResponse({"ids": [event.id for event in events]}, 202)

    async def _traces(self, request: Request, body: bytes) -> Response:
        topic, format = self._span_topic, _OTLP_FORMATS.get(media_type(request))
        if topic is None:
            raise HTTPException(
                404, "topics.input has no topic of `otlp_proto` or `otlp_json` to publish spans to."
            )
        if format is None:
            raise HTTPException(415, f"OTLP over HTTP is {_PROTOBUF} or application/json.")
        room = min(self._cluster.limit(topic.name) - 32, self._limit)
        parts = await by_size(
            len(body), lambda: list(by_trace(parse_batch(body, format), topic.format, room))
        )
        records = [Outgoing(topic.name, key, value) for key, value in parts if value is not None]
        await self._publish(records, self._settings.timeout_seconds)
        reply = ExportTraceServiceResponse()
        if rejected := len(parts) - len(records):
            metrics.PASSED_OVER.labels(topic.name, "span_too_large").inc(rejected)
            reply.partial_success.rejected_spans = rejected
            reply.partial_success.error_message = f"A span may have at most {room:,} bytes."
        if format == "otlp_proto":
            return Response(reply.SerializeToString(), media_type=_PROTOBUF)
        fields = MessageToDict(reply)
        if rejected and request.url.path == "/v1/logs":
            fields["partialSuccess"]["rejectedLogRecords"] = fields["partialSuccess"].pop("rejectedSpans")
        return JSONResponse(fields)

    async def _verify(self, request: Request, body: bytes) -> Response:
        # Budgets are shared through Kafka, so until it has answered nothing may be spent.
        if self._status.stopping.is_set() or (self._has_budgets and not self._status.connected.is_set()):
            raise _later("The service is starting or stopping.")
        loop = asyncio.get_running_loop()
        until = loop.time() + self._seconds(request)
        event = await by_size(len(body), lambda: self._one(request, body))
        job = Job(event, trace=_trace(request), size=len(body), until=until)
        verdict = await self._engine.check(job)
        metrics.VERDICTS.count(verdict)
        metrics.count_unknown_parts(event)
        recorded = await self.recorder.record(await self._records(job, verdict), until - loop.time())
        headers = {"Sidecar-Recorded": str(recorded).lower()}
        if verdict.action == "retry":
            verdict = openapi.Answer(**dict(verdict), retry=retry_request(verdict))
        return Response(verdict.to_bytes(), media_type="application/json", headers=headers)

    def _seconds(self, request: Request) -> float:
        most = self._settings.verify_seconds
        with contextlib.suppress(ValueError):
            if (seconds := float(request.query_params.get("timeout", most))) > 0:
                return min(seconds, most)
        raise InputError("timeout: must be a number of seconds above 0")

    async def _records(self, job: Job, verdict: Verdict) -> list[Outgoing]:
        """For audit, review and drift. A retry request goes to the caller alone, and only its wait to Kafka."""
        retries = self._cluster.name(topics.RETRIES)
        drawn = self._drawn(verdict)
        records = await by_size(job.size, lambda: self._outputs.of(job, verdict, drawn))
        records = [record for record in records if record.topic != retries]
        if self._signals and (signals := self._signals(job.event, verdict, self._afterwards)):
            records.append(signals)
        return records

    async def _publish(self, records: list[Outgoing], seconds: float) -> None:
        if not self._status.connected.is_set():
            raise _later("The service is not connected to Kafka yet.")
        try:
            async with asyncio.timeout(seconds):
                await self._cluster.publish(*records)
        except TimeoutError:
            raise _later("Kafka did not acknowledge the records in time.") from None
        except BrokerError as error:
            raise _later(str(error)) from None

    def _one(self, request: Request, body: bytes) -> AgentOutput:
        """HTTP spells CloudEvents' headers `ce-id`, and Kafka `ce_id`."""
        headers = [
            (name.decode("latin-1").replace("ce-", "ce_", 1), value) for name, value in request.headers.raw
        ]
        return _named(self._decode(body, headers))

    def _batch(self, request: Request, body: bytes) -> list[AgentOutput]:
        """All of a batch is checked before any of it is published."""
        lines = media_type(request) in _LINES
        if not lines and not body.lstrip(b" \t\r\n\xef\xbb\xbf").startswith(b"["):
            return [self._one(request, body)]
        rows = [line for line in body.splitlines() if line.strip()] if lines else parse(body)
        if len(rows) > MAX_EVENTS:
            raise HTTPException(413, f"A request may hold at most {MAX_EVENTS:,} events.")
        events = []
        for index, row in enumerate(rows):
            try:
                events.append(_named(to_event(parse(row) if lines else row)))
            except InputError as error:
                raise InputError(f"event {index}: {error}") from None
        return events


def _named(event: AgentOutput) -> AgentOutput:
    event.id = event.id or uuid.uuid4().hex
    return event


def _trace(request: Request) -> TraceParent | None:
    return TraceParent.of((name.decode("latin-1"), value) for name, value in request.headers.raw)


def _trace_header(trace: TraceParent | None) -> Headers:
    return [trace.header()] if trace else ()


def _later(reason: str) -> HTTPException:
    return HTTPException(503, reason, {"Retry-After": "1"})


async def _refusal(request: Request, error: Exception) -> Response:
    """OTLP's clients expect a `Status`, in the encoding that they sent."""
    assert isinstance(error, HTTPException)
    if media_type(request) == _PROTOBUF:
        return Response(
            status_pb2.Status(message=error.detail).SerializeToString(),
            error.status_code,
            error.headers,
            _PROTOBUF,
        )
    name = "message" if request.url.path in ("/v1/traces", "/v1/logs") else "error"
    return JSONResponse({name: error.detail}, error.status_code, error.headers)
