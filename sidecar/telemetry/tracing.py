"""Exports spans as the standard `OTEL_*` variables say."""

import contextlib
import os
from collections.abc import Iterator

from sidecar.errors import ConfigError


@contextlib.contextmanager
def exporting(sample: float | None = None) -> Iterator[None]:
    """Does nothing, and loads nothing, unless an endpoint or an exporter is named."""
    endpoint = _setting("ENDPOINT")
    exporter = os.environ.get("OTEL_TRACES_EXPORTER", "").strip().lower() or ("otlp" if endpoint else "none")
    if exporter == "none" or os.environ.get("OTEL_SDK_DISABLED", "").strip().lower() == "true":
        yield
        return
    if exporter not in ("otlp", "console"):
        raise ConfigError(f"OTEL_TRACES_EXPORTER is {exporter!r}; use otlp, console or none.")
    protocol = _setting("PROTOCOL") or ("grpc" if endpoint.rstrip("/").endswith(":4317") else "http/protobuf")
    if protocol not in ("grpc", "http/protobuf"):
        raise ConfigError(f"OTEL_EXPORTER_OTLP_PROTOCOL is {protocol!r}; use grpc or http/protobuf.")

    from sidecar.telemetry.export import install

    provider = install(protocol if exporter == "otlp" else exporter, sample)
    try:
        yield
    finally:
        provider.shutdown()


def _setting(name: str) -> str:
    general = os.environ.get(f"OTEL_EXPORTER_OTLP_{name}", "")
    return (os.environ.get(f"OTEL_EXPORTER_OTLP_TRACES_{name}") or general).strip()
