"""A prepared model: a folder with a manifest, a tokenizer and the network."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from sidecar.errors import ConfigError

Kind = Literal["embedder", "cross-encoder"]
Runtime = Literal["onnx", "torch"]

MANIFEST = "sidecar-model.json"
TOKENIZER = "tokenizer.json"
GRAPH = "model.onnx"
WEIGHTS = "weights"


class Manifest(BaseModel):
    """What a prepared model's folder holds, and how text is to be fed to it."""

    version: Literal[1] = 1
    name: str
    kind: Kind
    runtime: Runtime = "onnx"
    max_tokens: int
    pad_id: int = 0
    special_tokens: bool = True
    lowercase: bool = False
    prompt: str = ""
    labels: list[str] = []
    """A cross-encoder's classes, in the order of its outputs."""
    weights: str = ""
    """A hash of its parameters, by which it is known under any name."""

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        try:
            return cls.model_validate_json((folder / MANIFEST).read_bytes())
        except (OSError, ValidationError) as error:
            raise ConfigError(
                f"{folder / MANIFEST} is damaged or from a newer release; "
                "delete its folder and run `sidecar models pull`"
            ) from error

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")
