"""Runs one rule stage on one event, without a chain."""

from sidecar.chain.registry import build
from sidecar.events import AgentOutput


def check(stage, output=None, **event):
    built = build(stage)
    built.prepare(None)
    return built.check(AgentOutput(output=output, **event), None)


def places(result):
    return [(found.kind, found.path, found.start, found.end) for found in result.findings]


def marked(result, text):
    return [(found.kind, text[found.start : found.end]) for found in result.findings]
