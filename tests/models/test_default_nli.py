"""The default NLI model, which is built in 8 bits with no torch."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from sidecar.models.library import Library
from sidecar.models.prepared import Manifest
from sidecar.models.settings import DEFAULT_NLI, ModelSettings
from tests.support.needs import need

PAIRS = [
    ("The mill grinds rye on Mondays.", "Rye is ground at the mill."),
    ("The mill grinds rye on Mondays.", "The mill is shut on Mondays."),
    ("The mill grinds rye on Mondays.", "The miller keeps two goats."),
    # Tokens more than 128 apart share their position weights.
    ("The miller is Ines. " + "Bees swarm in the old orchard. " * 22, "Ines runs the mill."),
]
EXPORTED = "MoritzLaurer--DeBERTa-v3-base-mnli-fever-anli.cross-encoder.onnx"


@pytest.fixture(scope="module")
def nli():
    return Library(ModelSettings(threads=1, device="cpu")).nli()


def test_the_rag_assistant_starts_from_an_empty_cache_with_no_torch(tmp_path):
    script = f"""
import sys
import sidecar.models.store
sidecar.models.store.find_spec = lambda _: None
from sidecar import Verifier
from sidecar.config import load
from sidecar.testing import ScriptedJudge
config = load("streams/rag-assistant.yaml", {{"models": {{"cache_dir": {str(tmp_path)!r}}}}})
verifier = Verifier(config=config, judges={{"fast": ScriptedJudge("", price={{"input": 1, "output": 1}})}})
print([round(result[0]) for result in verifier.resources.models.nli().compute({PAIRS[:3]!r})])
assert not {{"torch", "transformers"}} & set(sys.modules)
"""
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=root)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [1, 0, 0]


def test_it_agrees_with_the_checkpoint_in_full_precision(nli):
    need(find_spec("sentence_transformers"), "the `models` extra")
    import torch

    from sidecar.models.export import _weights_hash
    from sidecar.models.loading import load
    from sidecar.models.store import _NLI_REVISION

    stock = load(f"{DEFAULT_NLI}@{_NLI_REVISION}", "cross-encoder")
    assert nli.weights == _weights_hash(stock)
    for pair, (entailment, contradiction, states) in zip(PAIRS, nli.compute(PAIRS), strict=True):
        with torch.no_grad():
            exact = stock.model(**stock.tokenizer(*pair, return_tensors="pt"), output_hidden_states=True)
        assert [entailment, contradiction] == pytest.approx(
            exact.logits.softmax(1)[0, [0, 2]].tolist(), abs=0.1
        )
        theirs = torch.cat(exact.hidden_states[-3:-1], 2)[0, -1 - len(states) : -1].numpy()
        assert np.linalg.norm(states - theirs) < 0.2 * np.linalg.norm(theirs)


def test_a_result_does_not_depend_on_its_batch(nli):
    together = [result[:2] for result in nli.compute(PAIRS[:3])]
    alone = [nli.compute([pair])[0][:2] for pair in PAIRS[:3]]
    assert np.array(together) == pytest.approx(np.array(alone), abs=0.01)


def test_an_export_in_the_cache_serves_until_it_is_pulled_again(tmp_path, monkeypatch):
    manifest = Manifest(name=DEFAULT_NLI, kind="cross-encoder", max_tokens=512)
    (exported := tmp_path / EXPORTED).mkdir()
    manifest.write(exported)
    monkeypatch.setattr("sidecar.models.store._default_nli", manifest.write)
    library = Library(ModelSettings(cache_dir=tmp_path, device="cpu"))
    assert library.pull(DEFAULT_NLI, "cross-encoder") == exported
    upgraded = library.pull(DEFAULT_NLI, "cross-encoder", upgrade=True)
    assert library.pull(DEFAULT_NLI, "cross-encoder") == upgraded != exported
    assert Manifest.read(exported) == manifest
