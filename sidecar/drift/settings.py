"""The `drift` section."""

from typing import Annotated

from pydantic import Field

from sidecar.options import Options

StreamField = Annotated[str, Field(pattern=r"^(agent|tenant|model|chain|metadata\..+)$")]


class FalseAlarm(Options):
    """A steady stream raises at most one alert in this many events or this many days, whichever is rarer."""

    events: int = Field(default=100_000, ge=100)
    """Events of one stream per false alarm, over all its signals."""
    days: float = Field(default=30, gt=0)
    """Days per false alarm of one stream, over all its signals."""


class DriftSettings(Options):
    """Watches each stream of events for lasting changes."""

    enabled: bool = True
    """False publishes no signals."""
    by: tuple[StreamField, ...] = Field(default=("agent",), max_length=8)
    """What makes a stream: any of `agent`, `tenant`, `model`, `chain` and `metadata.KEY`."""
    reference: int = Field(default=1000, ge=20, le=1_000_000)
    """The events from which a stream learns what is normal, before it can alert."""
    window: int = Field(default=500, ge=20, le=1_000_000)
    """The events in the rolling window that metrics and the console show. Alerts do not depend on it."""
    false_alarm: FalseAlarm = FalseAlarm()
    """How rarely a steady stream may alert."""
    min_shift: float = Field(default=0.15, ge=0.02, le=1)
    """The smallest change that is news, as Cohen's h: 0.15 is 2% to 4.6%, or 50% to 57.5%."""
    semantic: bool = True
    """Also watches the meaning of inputs and outputs, with the local embedding model."""
    embedding_cpu: float = Field(default=0.1, gt=0, le=1)
    """The share of one core that each replica may spend on embeddings. Events are sampled to fit."""
    max_streams: int = Field(default=10_000, ge=1)
    """The most streams that one monitor keeps. Events of further streams are counted and passed over."""
    max_semantic_streams: int = Field(default=200, ge=0)
    """The most streams whose meaning one monitor watches. Each takes about 1 MB."""
