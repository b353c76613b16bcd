"""The `models` section."""

import os
from pathlib import Path
from typing import Annotated

from pydantic import Field

from sidecar.options import Options

DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_NLI = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"


class ModelSettings(Options):
    """Local models. A model's name is a hub name, `name@revision`, or a folder."""

    embedder: str = DEFAULT_EMBEDDER
    """The sentence-transformers model for semantic drift, and for stages that name none."""
    cache_dir: Path | None = None
    """Where prepared models are kept. Default: `verdict-sidecar/models` in the user's cache folder."""
    offline: bool = False
    """Never contact the hub: a model that `sidecar models pull` has not prepared is an error at start."""
    device: Annotated[str, Field(pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")] = "auto"
    """`cpu`, `cuda`, `cuda:N` or `mps`. `auto` takes a CUDA GPU if the `models` extra can use one."""
    threads: Annotated[int, Field(ge=1, le=1024)] | None = None
    """Inference threads, shared by all models. Default: the container's CPU limit, or else up to 8."""
    queue: Annotated[int, Field(ge=1)] = 256
    """Events whose texts may be queued for the models at once. Further events wait, which slows intake."""

    @property
    def folder(self) -> Path:
        if self.cache_dir:
            return self.cache_dir.expanduser()
        return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "verdict-sidecar" / "models"
