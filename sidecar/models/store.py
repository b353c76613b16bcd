"""Finds a prepared model, or prepares it once."""

import json
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import xxhash
from filelock import FileLock

from sidecar import installing
from sidecar.errors import ConfigError
from sidecar.models.prepared import GRAPH, MANIFEST, TOKENIZER, Kind, Manifest, Runtime
from sidecar.models.privacy import NO_TELEMETRY, without_telemetry
from sidecar.models.settings import DEFAULT_EMBEDDER, DEFAULT_NLI, ModelSettings

# The default embedder's weights, already published as ONNX, so that it needs no torch.
_PUBLISHED = "Xenova/all-MiniLM-L6-v2"
_PUBLISHED_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_NLI_REVISION = "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
# The hash that `export` finds for that revision's parameters.
_NLI_WEIGHTS = "41d3af6bb239eda6"
_HUB_NAME = re.compile(r"\w[\w.-]*(/[\w.-]+)?(@[\w./-]+)?")


def prepare(name: str, kind: Kind, runtime: Runtime, settings: ModelSettings, upgrade: bool = False) -> Path:
    """The model's prepared folder. One that is already there is only read, so the cache may be read-only.

    A full-precision export of the default NLI model serves until `upgrade` has put the 8-bit form beside it.
    """
    source = Path(name).expanduser()
    if (source / MANIFEST).is_file():
        return source
    local = source.is_dir()
    if not local and not _HUB_NAME.fullmatch(name):
        raise ConfigError(f"model {name!r} is neither a folder nor a hub name")
    key = f"{source.resolve().name}-{_content_hash(source)}" if local else re.sub("[/@]", "--", name)
    folder = settings.folder / f"{key}.{kind}.{runtime}"
    if (name, kind, runtime) == (DEFAULT_NLI, "cross-encoder", "onnx"):
        quantised = settings.folder / f"{key}.{kind}.int8"
        if upgrade or (quantised / MANIFEST).is_file() or not (folder / MANIFEST).is_file():
            folder = quantised
    if (folder / MANIFEST).is_file():
        return folder
    if settings.offline and not local:
        raise ConfigError(
            f"model {name!r} is not in {settings.folder} and `models.offline` is set; "
            "run `sidecar models pull` where the hub can be reached, and copy that folder here"
        )
    try:
        settings.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not (folder / MANIFEST).is_file():
                _build(str(source) if local else name, kind, runtime, folder)
    except OSError as error:
        raise ConfigError(f"cannot keep model {name!r} in {settings.folder}: {error}") from error
    return folder


def _content_hash(folder: Path) -> str:
    """Content, not times or the path: those change when a folder is copied into an image."""
    state = xxhash.xxh3_64()
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not any(part.startswith(".") for part in path.relative_to(folder).parts):
            with path.open("rb") as file:
                while block := file.read(1 << 20):
                    state.update(block)
    return state.hexdigest()


def _build(name: str, kind: Kind, runtime: Runtime, folder: Path) -> None:
    """The folder appears whole or not at all."""
    partial = Path(f"{folder}.partial")
    for leftover in (partial, folder):
        shutil.rmtree(leftover, ignore_errors=True)
    partial.mkdir()
    try:
        if (name, kind, runtime) == (DEFAULT_EMBEDDER, "embedder", "onnx"):
            _default_embedder(partial)
        elif (name, kind, runtime) == (DEFAULT_NLI, "cross-encoder", "onnx"):
            _default_nli(partial)
        elif name == DEFAULT_NLI:
            _export(f"{name}@{_NLI_REVISION}", kind, runtime, partial)
        else:
            _export(name, kind, runtime, partial)
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _download(repository: str, revision: str, file: str) -> Path:
    with without_telemetry():
        from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(repository, file, revision=revision))
    except Exception as error:
        raise ConfigError(f"cannot download model {repository!r}: {error}") from error


def _default_embedder(folder: Path) -> None:
    for theirs, ours in (("onnx/model.onnx", GRAPH), (TOKENIZER, TOKENIZER)):
        shutil.copyfile(_download(_PUBLISHED, _PUBLISHED_REVISION, theirs), folder / ours)
    Manifest(name=DEFAULT_EMBEDDER, kind="embedder", max_tokens=256).write(folder)


def _default_nli(folder: Path) -> None:
    from safetensors.numpy import load_file

    from sidecar.models.quantised import build

    settings, tokenizer, checkpoint = (
        _download(DEFAULT_NLI, _NLI_REVISION, file)
        for file in ("config.json", TOKENIZER, "model.safetensors")
    )
    config = json.loads(settings.read_bytes())
    labels = [label for _, label in sorted(config["id2label"].items())]
    manifest = Manifest(
        name=DEFAULT_NLI, kind="cross-encoder", max_tokens=512, labels=labels, weights=_NLI_WEIGHTS
    )
    (folder / GRAPH).write_bytes(build(load_file(checkpoint), config, manifest.max_tokens))
    shutil.copyfile(tokenizer, folder / TOKENIZER)
    manifest.write(folder)


def _export(name: str, kind: Kind, runtime: Runtime, folder: Path) -> None:
    if not find_spec("sentence_transformers"):
        raise ConfigError(
            f"model {name!r} is not prepared yet, which needs the `models` extra: {installing.command('models')}; "
            f"or run `sidecar models pull` elsewhere and copy its folder to {folder.parent}"
        )
    # In a process of its own, so that torch's memory is not kept for the life of the service.
    done = subprocess.run(
        [sys.executable, "-P", "-m", "sidecar.models.export", name, kind, runtime, str(folder)],
        env=os.environ | NO_TELEMETRY,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        said = done.stderr.strip().rpartition("\n")[2]
        cause = said if done.returncode > 0 else "the export was killed, probably for lack of memory"
        raise ConfigError(f"cannot prepare model {name!r}: {cause}")
