"""Scripted judges, for tests and benchmarks. They judge nothing."""

from sidecar.testing.script import Reply, ScriptedJudge
from sidecar.testing.server import ScriptedServer

__all__ = ["Reply", "ScriptedJudge", "ScriptedServer"]
