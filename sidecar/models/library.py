"""The process's local models, each loaded once, and the threads that they share."""

import shutil
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, nullcontext
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from sidecar.errors import ConfigError
from sidecar.event_loop import PerLoopSemaphore
from sidecar.models.batching import Batcher, Queued
from sidecar.models.cpus import cpu_limit
from sidecar.models.embedder import Embedder
from sidecar.models.network import Network
from sidecar.models.nli import Nli
from sidecar.models.prepared import Kind, Runtime
from sidecar.models.settings import DEFAULT_NLI, ModelSettings
from sidecar.models.store import prepare

ResultT = TypeVar("ResultT")
ModelT = TypeVar("ModelT", Embedder, Nli)

# A program may make many verifiers, and a network takes up to a gigabyte.
_networks: WeakValueDictionary[tuple[Path, str], Network] = WeakValueDictionary()


class Library:
    """Loading blocks, may download, and raises `ConfigError`: do it at start, off the event loop."""

    def __init__(self, settings: ModelSettings | None = None) -> None:
        self.settings = settings or ModelSettings()
        self.threads = self.settings.threads or cpu_limit()
        self._pool = ThreadPoolExecutor(self.threads, thread_name_prefix="sidecar-models")
        # One at a time: this is Python code, and more threads would only take the GIL from the event loop.
        self._chores: Batcher[Callable[[], Any], Any] = Batcher(
            lambda chores: [chore() for chore in chores], self._pool, workers=1, size=1
        )
        self._models: dict[tuple[Kind, str], Any] = {}
        self._loading = threading.Lock()
        self._places = PerLoopSemaphore()

    def embedder(self, name: str | None = None) -> Embedder:
        return self._model(Embedder, "embedder", name or self.settings.embedder)

    def nli(self, name: str | None = None) -> Nli:
        return self._model(Nli, "cross-encoder", name or DEFAULT_NLI)

    def pull(self, name: str, kind: Kind, upgrade: bool = False) -> Path:
        """Prepares a model for this library's device without loading it."""
        runtime: Runtime = "onnx" if self.device == "cpu" else "torch"
        return prepare(name, kind, runtime, self.settings, upgrade)

    async def compute(self, chore: Callable[[], ResultT], queued: Queued = nullcontext) -> ResultT:
        """Runs the CPU-heavy work around a model on the same threads. It must not call a model."""
        result: ResultT = (await self._chores([chore], queued))[0]
        return result

    @asynccontextmanager
    async def place(self, queued: Queued = nullcontext) -> AsyncIterator[None]:
        """Waits until the queue has room for one more event."""
        places = self._places.here(lambda: self.settings.queue)
        with queued():
            await places.acquire()
        try:
            yield
        finally:
            places.release()

    @cached_property
    def device(self) -> str:
        if self.settings.device != "auto":
            return self.settings.device
        # Importing torch takes seconds, so ask it only where there is a sign of a GPU.
        if not (
            shutil.which("nvidia-smi") or any(map(Path.exists, map(Path, ("/dev/nvidiactl", "/dev/kfd"))))
        ):
            return "cpu"
        if not find_spec("sentence_transformers"):
            return "cpu"
        import torch

        return "cuda" if torch.cuda.is_available() else "cpu"

    def _model(self, make: type[ModelT], kind: Kind, name: str) -> ModelT:
        if (kind, name) not in self._models:
            with self._loading:
                if (kind, name) not in self._models:
                    key = self.pull(name, kind).resolve(), self.device
                    network = _networks[key] = _networks.get(key) or Network(*key)
                    if network.manifest.kind != kind:
                        raise ConfigError(f"model {name!r} is of kind {network.manifest.kind}, not {kind}")
                    workers = 1 if network.on_gpu else self.threads
                    self._models[kind, name] = make(network, self._pool, workers)
        model: ModelT = self._models[kind, name]
        return model
