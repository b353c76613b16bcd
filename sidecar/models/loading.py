"""Loads a model with sentence-transformers. It imports torch, so import it late."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from sentence_transformers import CrossEncoder, SentenceTransformer

from sidecar.errors import ConfigError
from sidecar.models.deberta import streamline
from sidecar.models.prepared import WEIGHTS, Kind, Manifest

INPUTS = ("input_ids", "attention_mask", "token_type_ids")


def load(name: str, kind: Kind) -> Any:
    """In float32, whatever the checkpoint holds. Code that comes with a model is never run."""
    revision, local = None, Path(name).is_dir()
    if not local and "@" in name:
        name, revision = name.split("@", 1)
    return (SentenceTransformer if kind == "embedder" else CrossEncoder)(
        name,
        revision=revision,
        device="cpu",
        local_files_only=local,
        trust_remote_code=False,
        model_kwargs={"dtype": torch.float32},
    ).eval()


def is_static(model: Any) -> bool:
    """A table of token vectors, with no transformer."""
    return isinstance(getattr(model[0], "embedding", None), torch.nn.EmbeddingBag)


class Forward(torch.nn.Module):  # type: ignore[misc]
    """Padded tokens to embeddings or logits and, for DeBERTa, token states. It takes the model over."""

    def __init__(self, model: Any, manifest: Manifest) -> None:
        super().__init__()
        self.model = model
        self.output = "sentence_embedding" if manifest.kind == "embedder" else "scores"
        with torch.no_grad():
            self.lean = streamline(model, manifest.max_tokens)
        self.eval()

    def forward(self, *tensors: Any) -> Any:
        features = dict(zip(INPUTS, tensors, strict=True))
        first, *rest = self.model
        if is_static(self.model):
            mask = features["attention_mask"].unsqueeze(-1)
            total = (torch.nn.functional.embedding(features["input_ids"], first.embedding.weight) * mask).sum(
                1
            )
            features = {self.output: total / mask.sum(1).clamp(min=1)}
        else:
            if "token_type_ids" not in self.model.tokenizer.model_input_names:
                del features["token_type_ids"]
            features = first(features)
        for module in rest:
            features = module(features)
        rows = features[self.output].reshape(tensors[0].shape[0], -1)
        return (rows, self.lean.states) if self.lean else (rows,)


def saved_forward(folder: Path, device: str) -> Callable[[dict[str, Any]], Any]:
    if device.startswith("cuda") and not torch.cuda.is_available():
        raise ConfigError(f"`models.device` is {device!r}, but torch finds no CUDA GPU")
    manifest = Manifest.read(folder)
    module = Forward(load(str(folder / WEIGHTS), manifest.kind), manifest).to(device)

    turn = threading.Lock()

    def forward(inputs: dict[str, Any]) -> Any:
        with turn, torch.inference_mode():
            outputs = module(*(torch.from_numpy(inputs[name]).to(device) for name in INPUTS))
            return [output.cpu().numpy() for output in outputs]

    return forward
