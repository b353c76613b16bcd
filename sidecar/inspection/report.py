"""What an inspection finds. It holds names and ids from the file, and none of its text."""

from typing import Literal

from pydantic import Field

from sidecar.events import Usage
from sidecar.events.drift import DriftAlert
from sidecar.events.wire import Published, Time, Wire


class Estimate(Wire):
    """A mean or a share, with a 95% interval that allows for turns of one conversation being alike."""

    value: float
    low: float
    high: float
    known: int
    """The turns that it rests on."""


class WindowReport(Wire):
    """The signals of one stretch of a stream's turns."""

    stream: str
    name: Literal["early", "middle", "late", "whole"]
    turns: int
    conversations: int
    start: Time | None
    end: Time | None
    signals: dict[str, Estimate | None] = Field(default_factory=dict)
    """Null where the signal is unknown for every turn, as refusals are in a language without phrases."""
    shares: dict[str, dict[str, Estimate]] = Field(default_factory=dict)
    """Of languages and of models."""
    p_values: dict[str, float] = Field(default_factory=dict)
    """Of each signal's difference from the early window, before allowing for the number of tests."""
    judged: dict[str, Estimate | None] = Field(default_factory=dict)
    """The share of judged turns that met each criterion."""


class Change(DriftAlert):
    """A drift that the inspection found, and the test that found it."""

    found_by: Literal["sequential", "windows"] = "sequential"
    window: str | None = None
    p_value: float | None = None
    """For `windows`, after allowing for the number of tests."""


class StreamReport(Wire):
    """One stream's size, and each of its signals over time."""

    stream: str
    turns: int
    exploratory: bool
    series: dict[str, list[float | None]]
    """Each signal's mean over equal stretches of the stream, for plots."""


class Report(Published):
    """All that the inspection of one file found."""

    file: str
    turns: int
    conversations: int
    exploratory: bool
    """Too few turns or conversations for a firm result."""
    comparison: Literal["semantic", "lexical"]
    embedder: str | None = None
    judge: str | None = None
    usage: Usage | None = None
    streams: list[StreamReport]
    windows: list[WindowReport]
    alerts: list[Change]
    passed_over: dict[str, int]
    unreadable: int
    """Rows that should have been read and could not be."""
    faults: list[str]
    """The places and causes of the first of them."""
    notes: list[str]
