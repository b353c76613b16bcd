"""The same arithmetic as DeBERTa's attention, arranged to export to a much faster graph.

The stock layer projects all 512 relative positions on every call, scores each token against all of them,
and then gathers. Here the projections are constants, and only the distances in the input are scored.
"""

import math
from typing import Any

import torch
from transformers.models.deberta_v2.modeling_deberta_v2 import (
    DebertaV2Encoder,
    DebertaV2ForSequenceClassification,
    make_log_bucket_position,
)


def streamline(model: Any, max_tokens: int) -> "Encoder | None":
    """Replaces the encoder of a DeBERTa-v3 classifier inside `model`, if it has one."""
    for module in list(model.modules()):
        if isinstance(module, DebertaV2ForSequenceClassification):
            encoder = module.deberta.encoder
            attention = encoder.layer[0].attention.self
            usual = attention.relative_attention and attention.share_att_key and encoder.conv is None
            if usual and attention.position_buckets > 0 and set(attention.pos_att_type) == {"c2p", "p2c"}:
                module.deberta.encoder = lean = Encoder(encoder, max_tokens)
                return lean
    return None


class Encoder(torch.nn.Module):  # type: ignore[misc]
    """After a call, `states` holds each token's state in the last two layers that compute every token."""

    def __init__(self, stock: DebertaV2Encoder, max_tokens: int) -> None:
        super().__init__()
        first = stock.layer[0].attention.self
        span = first.pos_ebd_size
        distances = torch.arange(-max_tokens, max_tokens + 1)
        buckets = make_log_bucket_position(distances, first.position_buckets, first.max_relative_positions)
        self.register_buffer("buckets", (buckets.long() + span).clamp(0, 2 * span - 1))
        self.zero = max_tokens
        positions = stock.get_rel_embedding()[None, : 2 * span]
        self.layers = torch.nn.ModuleList(_Layer(layer, positions) for layer in stock.layer)

    def forward(self, states: Any, mask: Any, **_: Any) -> Any:
        length = states.shape[1]
        offsets = torch.arange(2 * length, device=states.device) - (length - 1)
        ahead, behind = self.buckets[self.zero + offsets], self.buckets[self.zero - offsets]
        padding = (1.0 - mask[:, None, None, :].float()) * -1e30
        earlier = states
        for layer in self.layers[:-1]:
            earlier, states = states, layer(states, padding, ahead, behind)
        self.states = torch.cat([earlier, states], dim=-1)
        # The classifier reads only the first token, so the last layer computes no other.
        states = self.layers[-1](states, padding, ahead, behind, first_only=True)
        return _Output(states)


class _Output(tuple[Any, ...]):
    """What DebertaV2Model expects of its encoder."""

    attentions = hidden_states = None

    def __new__(cls, states: Any) -> "_Output":
        return super().__new__(cls, (states, (states,)))


class _Layer(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, stock: Any, positions: Any) -> None:
        super().__init__()
        self.stock = stock
        attention = stock.attention.self
        self.heads, self.width = attention.num_attention_heads, attention.attention_head_size
        scale = 1 / math.sqrt(3 * self.width)
        keys, queries = attention.key_proj(positions), attention.query_proj(positions) * scale
        self.register_buffer("position_keys", self._by_head(keys)[0].detach().contiguous())
        self.register_buffer("position_queries", self._by_head(queries)[0].detach().contiguous())
        attention.query_proj.weight.data *= scale
        attention.query_proj.bias.data *= scale

    def forward(self, states: Any, padding: Any, ahead: Any, behind: Any, first_only: bool = False) -> Any:
        attention, length = self.stock.attention.self, states.shape[1]
        key, value = self._by_head(attention.key_proj(states)), self._by_head(attention.value_proj(states))
        if first_only:
            states = states[:, :1]
        query = self._by_head(attention.query_proj(states))
        if first_only:
            to_position = query @ _rows(self.position_keys, behind[length - 1 : -1]).transpose(1, 2)
            from_position = (key * _rows(self.position_queries, behind[length - 1 : -1])).sum(-1).unsqueeze(2)
        else:
            to_position = _skewed(query @ _rows(self.position_keys, behind).transpose(1, 2))
            from_position = _skewed(key @ _rows(self.position_queries, ahead).transpose(1, 2)).transpose(2, 3)
        weights = (query @ key.transpose(2, 3) + to_position + from_position + padding).softmax(-1)
        mixed = (weights @ value).transpose(1, 2).reshape(states.shape[0], -1, self.heads * self.width)
        states = self.stock.attention.output(mixed, states)
        return self.stock.output(self.stock.intermediate(states), states)

    def _by_head(self, states: Any) -> Any:
        return states.reshape(states.shape[0], -1, self.heads, self.width).transpose(1, 2)


def _rows(table: Any, buckets: Any) -> Any:
    return table.index_select(1, buckets)


def _skewed(scores: Any) -> Any:
    """From a column for each distance to a column for each token: [i, j] is scores[i, j - i + n - 1]."""
    batch, heads, n, _ = scores.shape
    flat = scores.reshape(batch, heads, -1)[:, :, n - 1 : -1]
    return flat.reshape(batch, heads, n, -1)[:, :, :, :n]
