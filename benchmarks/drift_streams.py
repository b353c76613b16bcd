"""Streams of real replies for the drift benchmarks, and the peer that they are compared with."""

import json
import os
import subprocess
import sys
from collections import defaultdict
from functools import cache
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from benchmarks.harness import TOOLS, rows
from sidecar.drift.meaning import for_embedding, meaning_record
from sidecar.drift.measure import measure
from sidecar.events import AgentOutput
from sidecar.events.drift import Signals

PEER = "cognifity-verdict-inspect==0.1.0b3"


class Reply(NamedTuple):
    row: dict
    signals: Signals
    meaning: Signals | None


@cache
def replies(path, embedded=True):
    """The `model` field is withheld, or a swapped model would be no test."""
    found = rows(path)
    vectors = _vectors([for_embedding(row["output"][:1500]) for row in found]) if embedded else None
    made = []
    for number, row in enumerate(found):
        values, labels = measure(AgentOutput(output=row["output"]))
        signals = Signals(stream="s", id=row["id"], event_id=row["id"], values=values, labels=labels)
        meaning = meaning_record(signals, "model", {"output": vectors[number]}) if embedded else None
        made.append(Reply(row, signals, meaning))
    return made


def by(field, some):
    groups = defaultdict(list)
    for reply in some:
        groups[reply.row[field]].append(reply)
    return groups


def _vectors(texts):
    kept = TOOLS / f"embeddings-{sha256(json.dumps(texts).encode()).hexdigest()[:12]}.npy"
    if not kept.exists():
        from sidecar.models.library import Library

        TOOLS.mkdir(exist_ok=True)
        np.save(kept, Library().embedder().embed_now(texts))
    return np.load(kept)


def write_chat(path, conversations):
    """OpenAI's messages, a conversation to a line, which both tools read."""
    with path.open("w") as file:
        for conversation in conversations:
            messages = [
                {"role": role, "content": text}
                for row in conversation
                for role, text in (("user", row.get("input", "Go on.")), ("assistant", row["output"]))
            ]
            file.write(json.dumps({"messages": messages}) + "\n")


def peer(program):
    """A program of Verdict Inspect's own environment, as its default install has it."""
    home = TOOLS / "verdict-inspect"
    if not (home / "bin" / "verdict-inspect").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", home], check=True)
        subprocess.run([home / "bin" / "python", "-m", "pip", "install", "-q", PEER], check=True)
    return str(home / "bin" / program)


def one_thread():
    return {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
