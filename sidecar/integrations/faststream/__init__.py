"""Joins a FastStream service to the sidecar: as an agent that is verified, or as a consumer of what follows."""

from sidecar.integrations.faststream.broker import kafka_broker
from sidecar.integrations.faststream.middlewares import EmitMiddleware, VerifyMiddleware
from sidecar.integrations.faststream.router import SidecarRouter

__all__ = ["EmitMiddleware", "SidecarRouter", "VerifyMiddleware", "kafka_broker"]
