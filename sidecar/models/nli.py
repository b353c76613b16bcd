"""Whether a premise entails a hypothesis, by a cross-encoder."""

from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from typing import NamedTuple

import numpy as np

from sidecar.errors import ConfigError
from sidecar.models.batching import Batcher, Queued
from sidecar.models.network import Floats, Network, parts
from sidecar.models.recent import Recent, digest

Pair = tuple[str, str]
"""A premise and a hypothesis."""

_REMEMBERED_PAIRS = 50_000
_ENTAILS = {"entailment", "entailed", "supported", "supports", "consistent"}
_CONTRADICTS = {"contradiction", "contradicted", "refutes", "refuted"}


class Inference(NamedTuple):
    """Probabilities. A model with no class for contradiction gives 0 for it."""

    entailment: float
    contradiction: float
    probed: float = 0.0


class Probe(NamedTuple):
    """A linear function of a token's state inside one model. `name` tells probes apart in the cache."""

    name: str
    weights: Floats
    bias: float

    def peak(self, states: Floats) -> float:
        return float((states @ self.weights).max()) + self.bias if len(states) else 0.0


_Item = tuple[Pair, Probe | None]


class Nli:
    """A pair past the model's window is read in parts: each part of the hypothesis needs a supporting part."""

    def __init__(self, network: Network, pool: Executor, workers: int) -> None:
        self.name = network.manifest.name
        self.weights = network.manifest.weights
        self._network = network
        labels = [label.lower() for label in network.manifest.labels]
        self._entails = [index for index, label in enumerate(labels) if label in _ENTAILS]
        self._contradicts = [index for index, label in enumerate(labels) if label in _CONTRADICTS]
        if len(labels) > 1 and not self._entails:
            raise ConfigError(
                f"model {self.name!r} has no class named 'entailment' among {labels}; "
                "name its classes under `id2label` in its config.json"
            )
        self._recent: Recent[Inference] = Recent(_REMEMBERED_PAIRS)
        self._batcher = Batcher(self._remembered, pool, workers, 128 if network.on_gpu else 1)

    async def infer(
        self,
        pairs: Sequence[Pair],
        queued: Queued = nullcontext,
        probe: Probe | None = None,
        ahead: bool = False,
    ) -> list[Inference]:
        return await self._batcher([(pair, probe) for pair in pairs], queued, ahead)

    def _remembered(self, items: list[_Item]) -> list[Inference]:
        keys = [digest(*pair, probe.name if probe else "") for pair, probe in items]
        return self._recent.fill(keys, items, self._probed)

    def _probed(self, items: list[_Item]) -> list[Inference]:
        results = self.compute([pair for pair, _ in items])
        return [
            Inference(entailment, contradiction, probe.peak(states) if probe else 0.0)
            for (entailment, contradiction, states), (_, probe) in zip(results, items, strict=True)
        ]

    def compute(self, pairs: list[Pair]) -> list[tuple[float, float, Floats]]:
        """The two probabilities and the states of the hypothesis's tokens, on this thread and uncached."""
        network, room = self._network, self._network.room(pair=True)
        inputs, shapes = [], []
        for premise, hypothesis in pairs:
            claims = parts(network.tokens(hypothesis), room // 2)
            size = room - len(claims[0])
            evidence = parts(network.tokens(network.manifest.prompt + premise), size, overlap=size // 4)
            inputs += [network.framed(part, claim) for claim in claims for part in evidence]
            shapes.append(([len(claim) for claim in claims], len(evidence)))
        logits, states = network.run(inputs)
        scores = self._probabilities(logits)
        results, at = [], 0
        for lengths, width in shapes:
            best, tokens = [], []
            for length in lengths:
                best.append(row := at + int(scores[at : at + width, 0].argmax()))
                text = np.flatnonzero(np.equal(inputs[row].special_tokens_mask, 0))
                tokens.append(states[row][text[len(text) - length :]])
                at += width
            entailment, contradiction = scores[min(best, key=lambda row: scores[row, 0])].tolist()
            results.append((entailment, contradiction, np.concatenate(tokens)))
        return results

    def _probabilities(self, logits: Floats) -> Floats:
        entails = self._entails
        if logits.shape[1] == 1:  # One output is the log-odds of support.
            logits, entails = np.hstack([logits, np.zeros_like(logits)]), [0]
        shares = np.exp(logits - logits.max(axis=1, keepdims=True))
        shares /= shares.sum(axis=1, keepdims=True)
        return np.stack([shares[:, entails].sum(axis=1), shares[:, self._contradicts].sum(axis=1)], axis=1)
