"""Prepares one model in a folder: `python -m sidecar.models.export NAME KIND RUNTIME FOLDER`.

The last line on standard error says what went wrong.
"""

import sys
from pathlib import Path
from typing import Any, cast

import numpy as np
import torch
import xxhash

from sidecar.errors import ConfigError
from sidecar.models.cpus import cpu_limit
from sidecar.models.loading import INPUTS, Forward, is_static, load
from sidecar.models.network import Network
from sidecar.models.prepared import GRAPH, TOKENIZER, WEIGHTS, Kind, Manifest, Runtime

# Attention is quadratic, so models with a longer window are given their text in parts of this size.
_MAX_TOKENS = 512
_TOLERANCE = 0.005
_PROBES = [
    ("The ferry to Ærø leaves at 9:15, and costs €12.", "A boat leaves in the morning."),
    ("The ferry to Ærø leaves at 9:15, and costs €12 a head.", "A boat leaves in the morning."),
    ("Rain.", "It is dry."),
    (
        "The council met on Tuesday and put off its vote on the new library until May. " * 9,
        "No vote was held.",
    ),
]


def export(name: str, kind: Kind, runtime: Runtime, folder: Path) -> None:
    model = load(name, kind)
    manifest = _manifest(model, name, kind, runtime)
    expected = _expected(model, manifest)
    tokenizer = model.tokenizer if is_static(model) else model.tokenizer.backend_tokenizer
    tokenizer.save(str(folder / TOKENIZER))
    if runtime == "torch":
        model.save(str(folder / WEIGHTS), create_model_card=False)
    else:
        _write_graph(model, manifest, folder / GRAPH)
    manifest.write(folder)
    error = np.abs(_actual(Network(folder)) - expected).max()
    if not error <= _TOLERANCE:
        raise ConfigError(f"its prepared form differs from sentence-transformers' results by {error:.3g}")


def _manifest(model: Any, name: str, kind: Kind, runtime: Runtime) -> Manifest:
    static = is_static(model)
    labels: list[str] = []
    if kind == "cross-encoder":
        # sentence-transformers would give any other model a classifier with random weights.
        architectures = model.config.architectures or ["unknown"]
        if not architectures[0].endswith("ForSequenceClassification"):
            raise ConfigError(f"it is a {architectures[0]}, not a cross-encoder with a classifier")
        labels = [model.config.id2label[index] for index in range(model.num_labels)]
    return Manifest(
        name=name,
        kind=kind,
        runtime=runtime,
        max_tokens=int(min(model.max_seq_length or _MAX_TOKENS, _MAX_TOKENS)),
        pad_id=0 if static else model.tokenizer.pad_token_id or 0,
        special_tokens=not static,
        lowercase=bool(getattr(model[0], "do_lower_case", False)),
        prompt=model.prompts.get(model.default_prompt_name) or "",
        labels=labels,
        weights=_weights_hash(model),
    )


def _weights_hash(model: Any) -> str:
    state = xxhash.xxh3_64()
    for parameter in model.parameters():
        state.update(parameter.detach().contiguous().numpy())
    return state.hexdigest()


def _write_graph(model: Any, manifest: Manifest, path: Path) -> None:
    ids, mask = torch.ones(2, 9, dtype=torch.long), torch.ones(2, 9, dtype=torch.long)
    mask[1, 6:] = 0  # Traced without padding, a model may drop its mask.
    module = Forward(model, manifest)
    outputs = {"output": {0: "batch"}} | ({"states": {0: "batch", 1: "tokens"}} if module.lean else {})
    with torch.no_grad():
        torch.onnx.export(
            module,
            (ids, mask, torch.zeros_like(ids)),
            str(path),
            input_names=list(INPUTS),
            output_names=list(outputs),
            dynamic_axes=outputs | {name: {0: "batch", 1: "tokens"} for name in INPUTS},
            opset_version=17,
            dynamo=False,
        )


def _expected(model: Any, manifest: Manifest) -> Any:
    if manifest.kind == "embedder":
        return model.encode([text for text, _ in _PROBES], normalize_embeddings=True)
    return model.predict(_PROBES, activation_fn=torch.nn.Identity()).reshape(len(_PROBES), -1)


def _actual(network: Network) -> Any:
    pair = network.manifest.kind == "cross-encoder"
    inputs = []
    for first, second in _PROBES:
        tokens, other = network.tokens(network.manifest.prompt + first), network.tokens(second)
        tokens.truncate(network.room(pair) - pair * len(other))
        inputs.append(network.framed(tokens, other if pair else None))
    rows, _ = network.run(inputs)
    return rows if pair else rows / np.linalg.norm(rows, axis=1, keepdims=True)


if __name__ == "__main__":
    torch.set_num_threads(cpu_limit())
    try:
        export(sys.argv[1], cast(Kind, sys.argv[2]), cast(Runtime, sys.argv[3]), Path(sys.argv[4]))
    except Exception as failure:
        sys.exit(" ".join(str(failure).split())[:600] or type(failure).__name__)
