"""Verifies what AI agents say and do. Names load on first use, so that commands start quickly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sidecar.audit.trail import AuditTrail as AuditTrail
    from sidecar.chain.context import Context as Context
    from sidecar.chain.registry import register as register
    from sidecar.chain.stage import Stage as Stage
    from sidecar.claims import averify_claim as averify_claim
    from sidecar.claims import verify_claim as verify_claim
    from sidecar.decorator import VerificationError as VerificationError
    from sidecar.decorator import verify as verify
    from sidecar.emitter import Emitter as Emitter
    from sidecar.errors import CheckError as CheckError
    from sidecar.errors import ConfigError as ConfigError
    from sidecar.errors import InputError as InputError
    from sidecar.events import AgentOutput as AgentOutput
    from sidecar.events import Finding as Finding
    from sidecar.events import StageResult as StageResult
    from sidecar.events import Verdict as Verdict
    from sidecar.sinks import FileSink as FileSink
    from sidecar.sinks import LoggerSink as LoggerSink
    from sidecar.verifier import Verifier as Verifier

_HOMES = {
    "AgentOutput": "events",
    "AuditTrail": "audit.trail",
    "CheckError": "errors",
    "ConfigError": "errors",
    "Context": "chain.context",
    "Emitter": "emitter",
    "FileSink": "sinks",
    "Finding": "events",
    "InputError": "errors",
    "LoggerSink": "sinks",
    "Stage": "chain.stage",
    "StageResult": "events",
    "Verdict": "events",
    "VerificationError": "decorator",
    "Verifier": "verifier",
    "averify_claim": "claims",
    "register": "chain.registry",
    "verify": "decorator",
    "verify_claim": "claims",
}

__all__ = list(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'sidecar' has no attribute {name!r}")
        from sidecar.installing import explained

        with explained(name):
            return getattr(import_module(f"sidecar.{_HOMES[name]}"), name)
