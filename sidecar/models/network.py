"""Runs a prepared model on tokens."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from sidecar.errors import ConfigError
from sidecar.models.prepared import GRAPH, TOKENIZER, Manifest
from sidecar.models.privacy import without_telemetry

Floats = NDArray[np.float32]
Inputs = dict[str, NDArray[np.int64]]

# On a CPU, small batches stay in its caches, and padding costs as much as text.
_CPU_BATCH_TOKENS = 512
_GPU_BATCH_TOKENS = 32_768


class Network:
    """A prepared model, loaded: its tokenizer, and its forward pass in ONNX Runtime or torch."""

    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self.manifest = Manifest.read(folder)
        self.on_gpu = self.manifest.runtime == "torch" and device != "cpu"
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self._forward = _onnx(folder) if self.manifest.runtime == "onnx" else _torch(folder, device)
        except Exception as error:
            raise ConfigError(f"cannot load the model in {folder}: {error}") from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # A literal "[SEP]" in the text under test is text, not a delimiter.
        self._tokenizer.encode_special_tokens = True

    def tokens(self, text: str) -> Encoding:
        text = text.encode(errors="replace").decode()
        text = text.lower() if self.manifest.lowercase else text
        # Unlike `encode`, the batch call releases the GIL.
        return self._tokenizer.encode_batch_fast([text], add_special_tokens=False)[0]

    def room(self, pair: bool) -> int:
        """Tokens of text that fit in one input."""
        return int(self.manifest.max_tokens - self._tokenizer.num_special_tokens_to_add(pair))

    def framed(self, first: Encoding, second: Encoding | None = None) -> Encoding:
        return self._tokenizer.post_process(first, second, self.manifest.special_tokens)

    def run(self, inputs: Sequence[Encoding]) -> tuple[Floats, list[Floats]]:
        """A row for each input, which does not depend on its neighbours; and its token states, if any."""
        order = sorted(range(len(inputs)), key=lambda index: -len(inputs[index]))
        batches = [self._padded(batch) for batch in self._batches([inputs[index] for index in order])]
        rows = np.concatenate([rows for rows, _ in batches])
        states = [item for _, states in batches for item in states]
        places = np.argsort(order)
        return rows[places], [states[place] for place in places]

    def _batches(self, longest_first: list[Encoding]) -> Iterator[list[Encoding]]:
        limit, least = (_GPU_BATCH_TOKENS, 0.0) if self.on_gpu else (_CPU_BATCH_TOKENS, 0.9)
        batch: list[Encoding] = []
        for item in longest_first:
            if batch and ((len(batch) + 1) * len(batch[0]) > limit or len(item) + 2 < least * len(batch[0])):
                yield batch
                batch = []
            batch.append(item)
        yield batch

    def _padded(self, batch: list[Encoding]) -> tuple[Floats, Floats]:
        shape = (len(batch), max(1, len(batch[0])))
        ids = np.full(shape, self.manifest.pad_id, np.int64)
        mask, types = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
        for row, item in enumerate(batch):
            ids[row, : len(item)], types[row, : len(item)] = item.ids, item.type_ids
            mask[row, : len(item)] = 1
        output, *states = self._forward({"input_ids": ids, "attention_mask": mask, "token_type_ids": types})
        if output.ndim == 3:  # The published graph of the default embedder stops before its mean pooling.
            weights = (mask / mask.sum(axis=1, keepdims=True)).astype(np.float32)
            output = (weights[:, None, :] @ output)[:, 0]
        return output, states[0] if states else np.empty((*shape, 0), np.float32)


def parts(tokens: Encoding, size: int, overlap: int = 0) -> list[Encoding]:
    """All of the tokens, in runs of at most `size`. It consumes its argument."""
    if len(tokens) <= size:
        return [tokens]
    tokens.truncate(size, stride=overlap)
    return [tokens, *tokens.overflowing]


def _onnx(folder: Path) -> Callable[[Inputs], list[Floats]]:
    with without_telemetry():
        import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Batches run side by side on the library's threads, which beats splitting one batch among them.
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(str(folder / GRAPH), options, providers=["CPUExecutionProvider"])
    names = [item.name for item in session.get_inputs()]

    def forward(inputs: Inputs) -> Any:
        return session.run(None, {name: inputs[name] for name in names})

    return forward


def _torch(folder: Path, device: str) -> Callable[[Inputs], list[Floats]]:
    with without_telemetry():
        from sidecar.models.loading import saved_forward

    return saved_forward(folder, device)
