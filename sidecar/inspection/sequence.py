"""The monitor's detectors, run over the turns of a file."""

from collections.abc import Callable
from math import inf
from typing import Any

import numpy as np

from sidecar.drift.detectors import Floats
from sidecar.drift.meaning import meaning_record
from sidecar.drift.settings import DriftSettings
from sidecar.drift.stream import Plan, Stream
from sidecar.events.drift import DriftAlert, Signals
from sidecar.inspection.columns import LABELS, NUMBERS, TurnColumns
from sidecar.inspection.report import Change

Vectors = dict[int, dict[str, Floats]]
"""Of sampled turns, by place and side."""

_LEAST_REFERENCE = 50
_SLICE = 4096


def detect(
    turns: TurnColumns, vectors: Vectors, basis: str, settings: DriftSettings, advance: Callable[[int], None]
) -> list[Change]:
    """A file shorter than three references learns from its first third."""
    count, sampled = len(turns.places), int(np.isin(turns.places, list(vectors)).sum())
    reference = min(settings.reference, max(count // 3, _LEAST_REFERENCE))
    embedded = min(settings.reference, max(sampled // 3, _LEAST_REFERENCE))
    plan = Plan(settings.model_copy(update={"reference": reference}), embedded, block_seconds=inf)
    stream, names = Stream(turns.stream), [*NUMBERS, *LABELS]
    columns, labels = turns.columns, np.array(list(turns.columns.names), object)
    alerts: list[DriftAlert] = []
    for start in range(0, count, _SLICE):
        part = slice(start, start + _SLICE)
        places = turns.places[part]
        values = np.hstack([columns.numbers[places].astype(object), labels[columns.labels[places]]]).tolist()
        times: Any = [None] * len(places) if turns.times is None else turns.times[part].tolist()
        conversations = [unit if unit >= 0 else None for unit in turns.conversations[part].tolist()]
        ids = list(map(columns.id, places.tolist()))
        meanings = [
            meaning_record(
                Signals(stream=turns.stream, event_id=event_id, conversation=conversation),
                basis,
                vectors[place],
            )
            if place in vectors
            else None
            for place, event_id, conversation in zip(places.tolist(), ids, conversations, strict=True)
        ]
        for row, time, conversation, event_id, meaning in zip(
            values, times, conversations, ids, meanings, strict=True
        ):
            whence = event_id, "", None, None
            alerts += stream.observe(dict(zip(names, row, strict=True)), time, conversation, whence, plan)
            if meaning:
                alerts += stream.take(meaning, plan)
        advance(len(places))
    return [Change(**dict(alert)) for alert in alerts + stream.finish(plan)]
