"""/livez, /readyz, /metrics and /asyncapi.json."""

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from sidecar.service.http import server
from sidecar.service.runtime import Runtime
from sidecar.telemetry import metrics


def stuck(runtime: Runtime) -> dict[str, str]:
    """Only what a restart could mend: a broker or a judge that is down is not a reason to restart."""
    limit = runtime.config.http.stuck_seconds
    return {
        role: f"its consume loop has not turned for {consumer.stuck_seconds():.0f} s"
        for role, consumer in runtime.consumers.items()
        if consumer.stuck_seconds() > limit
    }


def problems(runtime: Runtime) -> dict[str, str]:
    if runtime.stopping.is_set():
        return {"service": "stopping"}
    if not runtime.connected.is_set():
        return {"kafka": runtime.cluster.refusal or "not connected yet"}
    found = {role: consumer.problem() for role, consumer in runtime.consumers.items()}
    found |= {name: check() for name, check in runtime.checks.items()}
    found["kafka"] = runtime.cluster.refusal
    return {part: problem for part, problem in found.items() if problem} | stuck(runtime)


async def serve(runtime: Runtime) -> None:
    def answer(found: dict[str, str], ok: bool) -> Response:
        return JSONResponse({"ok": ok, "problems": found}, 200 if ok else 503)

    async def live(_: Request) -> Response:
        found = stuck(runtime)
        return answer(found, not found)

    async def ready(_: Request) -> Response:
        found = problems(runtime)
        # A native sidecar's readiness gates its agent's Pod, which must serve on without Kafka.
        return answer(found, not found or runtime.config.native_sidecar)

    async def scrape(_: Request) -> Response:
        metrics.READY.set(not problems(runtime))
        metrics.LAG.clear()
        for role, consumer in runtime.consumers.items():
            metrics.IN_FLIGHT.labels(role).set(consumer.in_flight)
            for (topic, partition), lag in consumer.lag().items():
                metrics.LAG.labels(role, topic, partition).set(lag)
        return Response(generate_latest(metrics.REGISTRY), media_type=CONTENT_TYPE_LATEST)

    def describe(_: Request) -> Response:
        from sidecar.service.http.asyncapi import document

        return JSONResponse(document(runtime.config))

    routes = {"/livez": live, "/readyz": ready, "/metrics": scrape, "/asyncapi.json": describe}
    app = Starlette(routes=[Route(path, endpoint) for path, endpoint in routes.items()])
    await server.serve(runtime, "http", app, runtime.config.http.host, runtime.config.http.port)
