"""Exported models give what sentence-transformers gives. The GPU's torch path is run here on the CPU."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from sidecar.errors import ConfigError
from sidecar.models.embedder import Embedder
from sidecar.models.library import Library
from sidecar.models.network import Network
from sidecar.models.nli import Nli
from sidecar.models.settings import DEFAULT_EMBEDDER, ModelSettings

TEXTS = [
    "Snow.",
    "The mill grinds rye on Mondays.",
    "The mill grinds oats on most days.",
    "Bees swarm. " * 30,
]
PAIRS = [(text, other) for text in TEXTS for other in TEXTS[:2]]


def exported(source, kind, folder, runtime="onnx"):
    from sidecar.models.export import export

    export(str(source), kind, runtime, folder)
    return (Embedder if kind == "embedder" else Nli)(Network(folder), ThreadPoolExecutor(1), 1)


def reference(source, kind):
    from sidecar.models.loading import load

    return load(str(source), kind)


@pytest.mark.parametrize(
    ("name", "runtime"), [("encoder", "onnx"), ("dense", "onnx"), ("static", "onnx"), ("dense", "torch")]
)
def test_embeddings_match(tiny, tmp_path, name, runtime):
    expected = reference(tiny / name, "embedder").encode(TEXTS, normalize_embeddings=True)
    assert exported(tiny / name, "embedder", tmp_path, runtime).embed_now(TEXTS) == pytest.approx(
        expected, abs=1e-4
    )


def test_the_default_embedder_matches_the_model_that_it_is_named_for(tiny, embedder):
    texts = [*TEXTS, "Bees swarm. " * 60]
    assert embedder.embed_now(texts) == pytest.approx(
        reference(DEFAULT_EMBEDDER, "embedder").encode(texts), abs=1e-4
    )


@pytest.mark.parametrize("runtime", ["onnx", "torch"])
def test_inferences_match_in_the_models_own_label_order(tiny, tmp_path, runtime):
    expected = reference(tiny / "deberta", "cross-encoder").predict(PAIRS, apply_softmax=True)
    results = exported(tiny / "deberta", "cross-encoder", tmp_path, runtime).compute(PAIRS)
    assert np.array([result[:2] for result in results]) == pytest.approx(expected[:, [2, 0]], abs=1e-4)


def test_space_around_a_text_reaches_the_tokenizer(embedder, monkeypatch):
    """Byte-level tokenizers, such as RoBERTa's, make a token of it."""
    tokenizer = Tokenizer(models.BPE({"a": 0, "Ġ": 1}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    monkeypatch.setattr(embedder._network, "_tokenizer", tokenizer)
    assert embedder._network.tokens("a ").ids == [0, 1]


def test_one_output_is_support_and_a_long_pair_is_read_to_its_end(tiny, tmp_path):
    model = exported(tiny / "one-output", "cross-encoder", tmp_path)
    expected = reference(tiny / "one-output", "cross-encoder").predict(PAIRS)
    assert [result[0] for result in model.compute(PAIRS)] == pytest.approx(expected, abs=1e-4)
    seen, run = [], model._network.run
    model._network.run = lambda inputs: seen.extend(inputs) or run(inputs)
    model.compute([("snow " * 900 + "rye", "bees " * 200 + "oats")])
    rye, oats = model._network.tokens("rye oats").ids[:2]
    assert max(map(len, seen)) <= 160
    assert any(rye in item.ids and oats in item.ids for item in seen)


def test_a_model_without_an_entailment_class_is_refused(tiny, tmp_path):
    with pytest.raises(ConfigError, match="no class named 'entailment'"):
        exported(tiny / "unlabelled", "cross-encoder", tmp_path)


def test_a_model_without_a_classifier_is_refused_and_leaves_nothing(tiny, tmp_path):
    with pytest.raises(ConfigError, match=r"cannot prepare model .* not a cross-encoder"):
        Library(ModelSettings(cache_dir=tmp_path)).nli(str(tiny / "encoder"))
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


def test_a_folder_is_exported_once_and_again_when_it_changes(tiny, tmp_path, monkeypatch):
    source, settings = (
        shutil.copytree(tiny / "static", tmp_path / "mine"),
        ModelSettings(cache_dir=tmp_path / "cache"),
    )
    first = Library(settings).embedder(str(source)).embed_now(TEXTS)
    monkeypatch.setattr("sidecar.models.store.find_spec", lambda _: None)
    assert Library(settings).embedder(str(source)).embed_now(TEXTS) == pytest.approx(first)
    (source / "modules.json").write_text("[]")
    with pytest.raises(ConfigError, match="not prepared yet"):
        Library(settings).embedder(str(source))


def test_a_gpu_that_is_not_there_is_an_error(tiny, tmp_path, monkeypatch):
    exported(tiny / "dense", "embedder", tmp_path, "torch")
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    with pytest.raises(ConfigError, match="finds no CUDA GPU"):
        Library(ModelSettings(device="cuda")).embedder(str(tmp_path))
