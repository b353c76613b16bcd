"""/livez, /readyz, /metrics and /asyncapi.json."""

from collections.abc import Mapping

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from sidecar.config import Config
from sidecar.kafka.consumer import Consumer
from sidecar.service.health import Health
from sidecar.service.http import server
from sidecar.service.status import Status
from sidecar.telemetry import metrics


async def serve(config: Config, status: Status, health: Health, consumers: Mapping[str, Consumer]) -> None:
    def answer(found: dict[str, str], ok: bool) -> Response:
        return JSONResponse({"ok": ok, "problems": found}, 200 if ok else 503)

    async def live(_: Request) -> Response:
        found = health.stuck()
        return answer(found, not found)

    async def ready(request: Request) -> Response:
        found = health.problems()
        ok = health.serving if "serving" in request.query_params else not found
        # A native sidecar's readiness gates its agent's Pod, which must serve on without Kafka.
        return answer(found, ok or config.native_sidecar)

    async def scrape(_: Request) -> Response:
        metrics.READY.set(not health.problems())
        metrics.LAG.clear()
        for role, consumer in consumers.items():
            metrics.IN_FLIGHT.labels(role).set(consumer.in_flight)
            for (topic, partition), lag in consumer.lag().items():
                metrics.LAG.labels(role, topic, partition).set(lag)
        return Response(generate_latest(metrics.REGISTRY), media_type=CONTENT_TYPE_LATEST)

    def describe(_: Request) -> Response:
        from sidecar.service.http.asyncapi import document

        return JSONResponse(document(config))

    routes = {"/livez": live, "/readyz": ready, "/metrics": scrape, "/asyncapi.json": describe}
    app = Starlette(routes=[Route(path, endpoint) for path, endpoint in routes.items()])
    await server.serve(status, "http", app, config.http.host, config.http.port)
