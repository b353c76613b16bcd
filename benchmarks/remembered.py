"""Real models whose results are kept on disk, so that a benchmark's second run takes seconds."""

import sqlite3
import threading
from hashlib import sha256
from unittest import mock

import numpy as np

from benchmarks.harness import TOOLS
from sidecar import Verifier
from sidecar.models.library import Library
from sidecar.models.recent import digest

FILE = TOOLS / "model-scores.sqlite"


def held_out(group):
    """Half of all groups. Nothing is fitted or tuned on them, and every reported figure comes from them."""
    return sha256(group.encode()).digest()[0] % 2 == 1


def remembering_verifier(stage):
    with mock.patch("sidecar.models.library.Library", RememberingLibrary):
        return Verifier(stage, budget={"seconds": 3600})


class RememberingLibrary(Library):
    def embedder(self, name=None):
        return _remembering(
            super().embedder(name), "Rain.", lambda text: (text,), np.ndarray.tobytes, _vector
        )

    def nli(self, name=None):
        return _remembering(super().nli(name), ("Rain.", "It is dry."), tuple, _packed, _unpacked)


def _vector(stored):
    return np.frombuffer(stored, np.float32)


def _packed(result):
    """Token states are kept at half precision, and still take about 1 GB in all."""
    entailment, contradiction, states = result
    return (
        np.float32([entailment, contradiction, len(states)]).tobytes() + states.astype(np.float16).tobytes()
    )


def _unpacked(stored):
    entailment, contradiction, tokens = _vector(stored[:12]).tolist()
    states = np.frombuffer(stored, np.float16, offset=12).astype(np.float32)
    return entailment, contradiction, states.reshape(int(tokens), -1)


def _remembering(model, example, texts_of, pack, unpack):
    if "compute" in vars(model):
        return model
    FILE.parent.mkdir(exist_ok=True)
    database = sqlite3.connect(FILE, timeout=120, check_same_thread=False, isolation_level=None)
    database.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF;"
        "CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB)"
    )
    compute, lock = model.compute, threading.Lock()
    # One name may stand for 8 bits or for full precision, so a model is known by what it makes of one input.
    identity = sha256(pack(compute([example])[0])).hexdigest()

    def remembered(items):
        keys = [digest(identity, *texts_of(item)) for item in items]
        with lock:
            rows = [
                database.execute("SELECT value FROM results WHERE key = ?", [key]).fetchone() for key in keys
            ]
        if missing := [at for at, row in enumerate(rows) if row is None]:
            for at, result in zip(missing, compute([items[at] for at in missing]), strict=True):
                rows[at] = (pack(result),)
            with lock:
                database.executemany(
                    "INSERT OR REPLACE INTO results VALUES (?, ?)",
                    [(keys[at], rows[at][0]) for at in missing],
                )
        return [unpack(row[0]) for row in rows]

    model.compute = remembered
    return model
