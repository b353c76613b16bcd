"""Receives OTLP on loopback, over gRPC or HTTP."""

import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from opentelemetry.proto.collector.trace.v1 import trace_service_pb2 as messages


def attributes(span):
    return {pair.key: getattr(pair.value, pair.value.WhichOneof("value")) for pair in span.attributes}


def spans_in(request):
    return [
        span for resource in request.resource_spans for scope in resource.scope_spans for span in scope.spans
    ]


@contextlib.contextmanager
def receiver(protocol, on_request, port=0):
    """Yields the `OTEL_*` variables that send spans here."""
    serve = _grpc if protocol == "grpc" else _http
    with serve(on_request, port) as bound:
        yield {
            "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{bound}",
            "OTEL_EXPORTER_OTLP_PROTOCOL": protocol,
        }


@contextlib.contextmanager
def _grpc(on_request, port):
    import grpc
    from opentelemetry.proto.collector.trace.v1 import trace_service_pb2_grpc as service

    class Traces(service.TraceServiceServicer):
        def Export(self, request, _context):
            on_request(request)
            return messages.ExportTraceServiceResponse()

    server = grpc.server(ThreadPoolExecutor(1))
    service.add_TraceServiceServicer_to_server(Traces(), server)
    bound = server.add_insecure_port(f"127.0.0.1:{port}")
    server.start()
    try:
        yield bound
    finally:
        server.stop(0)


@contextlib.contextmanager
def _http(on_request, port):
    class Traces(BaseHTTPRequestHandler):
        def do_POST(self):
            on_request(
                messages.ExportTraceServiceRequest.FromString(
                    self.rfile.read(int(self.headers["content-length"]))
                )
            )
            self.send_response(200)
            self.send_header("content-length", "0")
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", port), Traces) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()
