"""Builds an 8-bit ONNX graph of a DeBERTa-v3 classifier from its checkpoint, with no torch.

It is the arithmetic of `deberta.py`, with the dense layers in integers. Stock quantisation gives a whole batch
one scale, which the few huge activations of this model ruin. Here each token has its own scale, so a result
also does not depend on its batch.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

_FUSED = "com.microsoft"
# Seven bits: x86 CPUs without VNNI add products two at a time in 16 bits, which eight would overflow.
_WEIGHT_STEPS = 63
# The least value of GELU, whose outputs therefore need few steps below zero.
_GELU_FLOOR, _GELU_ZERO = 0.17, 16
# The inputs of a layer's last product whose weights are the largest stay in floating point.
_UNROUNDED = 32


class _Graph:
    """Nodes in order. An input is the name of an earlier output, or a constant."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def __call__(self, operator: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        output = output or f"{operator}{len(self.nodes)}"
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: Any) -> str:
        array, name = np.asarray(value), f"constant{len(self.constants)}"
        self.constants.append(
            numpy_helper.from_array(array.astype(np.float32) if array.dtype == float else array, name)
        )
        return name

    def slice(self, value: str, axis: int, start: Any, end: Any) -> str:
        return self("Slice", value, start, end, [axis])


def build(checkpoint: Mapping[str, Any], config: Mapping[str, Any], max_tokens: int) -> bytes:
    """The serialised graph. Its outputs are the logits, and the token states that `deberta.Encoder` keeps."""
    graph = _Classifier(checkpoint, config, max_tokens).graph
    tokens = ["batch", "tokens"]
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, tokens) for name in _INPUTS]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in ("output", "states")]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "deberta", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


_INPUTS = ("input_ids", "attention_mask")


class _Classifier:
    """Between layers, states have one row for each token of the batch."""

    def __init__(self, checkpoint: Mapping[str, Any], config: Mapping[str, Any], max_tokens: int) -> None:
        self.graph = add = _Graph()
        self._checkpoint = checkpoint
        self._size, self._heads = config["hidden_size"], config["num_attention_heads"]
        self._epsilon = config["layer_norm_eps"]
        ids, mask = _INPUTS
        self._batch, self._length = add("Shape", ids, end=1), add("Shape", ids, start=1)
        self._last = add("Sub", self._length, [1])
        self._padding = add("Unsqueeze", add("Where", add("Equal", mask, 0), -1e30, 0.0), [1, 2])

        positions = self._weight("deberta.encoder.rel_embeddings.weight")
        positions = (positions - positions.mean(1, keepdims=True)) / np.sqrt(
            positions.var(1, keepdims=True) + self._epsilon
        )
        gain, shift = self._pair("deberta.encoder.LayerNorm")
        self._positions = positions * gain + shift
        buckets = _buckets(max_tokens, config["position_buckets"], config["max_position_embeddings"])
        reach = add("Sub", [max_tokens], self._last), add("Add", [max_tokens + 1], self._length)
        self._ahead, self._behind = (add.slice(table, 0, *reach) for table in (buckets, buckets[::-1]))

        # The table is half of the model, and stays at the precision that it was saved in.
        table = checkpoint["deberta.embeddings.word_embeddings.weight"]
        words = add("Cast", add("Gather", table, add("Reshape", ids, [-1])), to=TensorProto.FLOAT)
        norm = self._pair("deberta.embeddings.LayerNorm")
        layers = [add("LayerNormalization", words, *norm, epsilon=self._epsilon)]
        *earlier, last = (f"deberta.encoder.layer.{at}" for at in range(config["num_hidden_layers"]))
        for name in earlier:
            layers.append(self._layer(name, layers[-1]))
        add("Reshape", add("Concat", *layers[-2:], axis=1), self._shape(-1, 2 * self._size), output="states")
        first = self._layer(last, layers[-1], first_only=True)
        pooled = add("Gelu", add("Gemm", first, *self._pair("pooler.dense"), transB=1), domain=_FUSED)
        add("Gemm", pooled, *self._pair("classifier"), transB=1, output="output")

    def _layer(self, name: str, states: str, first_only: bool = False) -> str:
        add = self.graph
        mixed = self._attention(f"{name}.attention.self", states, first_only)
        if first_only:  # The classifier reads only the first token, so the last layer computes no other.
            states = add("Gather", add("Reshape", states, self._shape(-1, self._size)), 0, axis=1)
        weight, bias = self._pair(f"{name}.attention.output.dense")
        bias = bias + weight @ self._weight(f"{name}.attention.self.value_proj.bias")
        total = add("Add", add("Add", self._dense(self._bytes(mixed), weight), bias), states)
        # This norm's gain makes a few columns huge, so it goes into the next weights, past the rounding.
        gain, shift = self._pair(f"{name}.attention.output.LayerNorm")
        plain = add("LayerNormalization", total, np.ones_like(gain), epsilon=self._epsilon)
        weight, bias = self._pair(f"{name}.intermediate.dense")
        wide = self._dense(self._bytes(plain), weight * gain)
        wide = add("BiasGelu", wide, bias + weight @ shift, domain=_FUSED)

        weight, bias = self._pair(f"{name}.output.dense")
        huge = np.argsort((np.abs(weight) / weight.std(axis=1, keepdims=True)).max(axis=0))[-_UNROUNDED:]
        exact = add("Gemm", add("Gather", wide, huge, axis=1), weight[:, huge], bias + shift, transB=1)
        weight[:, huge] = 0
        total = add(
            "Sum", self._dense(self._bytes(wide, after_gelu=True), weight), exact, add("Mul", plain, gain)
        )
        return add(
            "LayerNormalization", total, *self._pair(f"{name}.output.LayerNorm"), epsilon=self._epsilon
        )

    def _attention(self, name: str, states: str, first_only: bool) -> str:
        add, width = self.graph, self._size // self._heads
        scale = np.float32(1 / math.sqrt(3 * width))
        query_weight, query_bias = (part * scale for part in self._pair(f"{name}.query_proj"))
        key_weight, key_bias = self._pair(f"{name}.key_proj")
        source, by_head = self._bytes(states), self._shape(-1, self._heads, width)

        def of_tokens(weight: Any, bias: Any = None) -> str:
            rows = self._dense(source, weight)
            rows = rows if bias is None else add("Add", rows, bias)
            return add("Transpose", add("Reshape", rows, by_head), perm=[0, 2, 1, 3])

        def of_distances(weight: Any, bias: Any, buckets: str) -> str:
            table = (self._positions @ weight.T + bias).reshape(-1, self._heads, width).transpose(1, 0, 2)
            return add("Gather", table, buckets, axis=1)

        def scores(left: str, right: str) -> str:
            return add("FusedMatMul", left, right, transB=1, domain=_FUSED)

        query, key = of_tokens(query_weight, query_bias), of_tokens(key_weight, key_bias)
        to_position = self._skewed(scores(query, of_distances(key_weight, key_bias, self._behind)))
        from_position = self._skewed(scores(key, of_distances(query_weight, query_bias, self._ahead)))
        total = add("Add", scores(query, key), to_position)
        total = add("Add", total, add("Transpose", from_position, perm=[0, 1, 3, 2]))
        if first_only:
            total = add.slice(total, 2, [0], [1])
        shares = add("Softmax", add("Add", total, self._padding))
        # The shares sum to one, so the caller adds the values' bias after mixing.
        mixed = add("MatMul", shares, of_tokens(self._weight(f"{name}.value_proj.weight")))
        return add("Reshape", add("Transpose", mixed, perm=[0, 2, 1, 3]), [-1, self._size])

    def _skewed(self, scores: str) -> str:
        """From a column for each distance to a column for each token: [i, j] is scores[i, j - i + n - 1]."""
        add = self.graph
        flat = add.slice(add("Reshape", scores, [0, 0, -1]), 2, self._last, [-1])
        rows = add("Reshape", flat, add("Concat", [0, 0], self._length, [-1], axis=0))
        return add.slice(rows, 3, [0], self._length)

    def _bytes(self, rows: str, after_gelu: bool = False) -> tuple[str, str, int]:
        """The rows as bytes, the size of one step in each row, and the byte that stands for zero."""
        add = self.graph
        if after_gelu:
            zero, least = _GELU_ZERO, _GELU_FLOOR / _GELU_ZERO
        else:
            zero, least = 128, 1e-12
        peak = add("ReduceMax", rows if after_gelu else add("Abs", rows), axes=[1])
        step = add("Max", add("Div", peak, 255.0 - zero), least)
        steps = add("Reshape", step, [-1])
        zeros = add("Expand", np.uint8(zero), add("Shape", steps))
        return add("QuantizeLinear", rows, steps, zeros, axis=0), step, zero

    def _dense(self, source: tuple[str, str, int], weight: Any) -> str:
        rows, step, zero = source
        steps = np.maximum(np.abs(weight).max(axis=1), 1e-12) / _WEIGHT_STEPS
        whole = np.rint(weight.T / steps).astype(np.int8)
        product = self.graph("MatMulIntegerToFloat", rows, whole, 1.0, steps, np.uint8(zero), domain=_FUSED)
        return self.graph("Mul", product, step)

    def _shape(self, *after_batch: int) -> str:
        return self.graph("Concat", self._batch, after_batch, axis=0)

    def _pair(self, name: str) -> tuple[Any, Any]:
        return self._weight(f"{name}.weight"), self._weight(f"{name}.bias")

    def _weight(self, name: str) -> Any:
        return self._checkpoint[name].astype(np.float32)


def _buckets(max_tokens: int, span: int, farthest: int) -> Any:
    """The row of the position table for each distance, from -max_tokens up. Far distances share rows."""
    distances, near = np.arange(-max_tokens, max_tokens + 1), span // 2
    far = np.log(np.maximum(np.abs(distances), near) / near) / math.log((farthest - 1) / near)
    shared = (np.ceil(far * (near - 1)) + near) * np.sign(distances)
    buckets = np.where(np.abs(distances) <= near, distances, shared).astype(np.int64)
    return np.clip(buckets + span, 0, 2 * span - 1)
