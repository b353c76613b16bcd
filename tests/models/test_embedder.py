import asyncio
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from sidecar.errors import ConfigError
from sidecar.models.library import Library
from sidecar.models.prepared import MANIFEST, Manifest
from sidecar.models.settings import DEFAULT_EMBEDDER, ModelSettings

SAMPLE = Path(__file__).parent.parent / "fixtures" / "formats" / "v1" / "prepared-model"


async def test_near_meanings_get_near_unit_vectors(embedder):
    cat, kitten, tax = rows = await embedder.embed(["A cat sleeps.", "A kitten naps.", "Tax is due in May."])
    assert rows.dtype == np.float32
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1, abs=1e-5)
    assert cat @ kitten > 0.5 > cat @ tax
    assert (await embedder.embed([])).shape == (0, 384)


async def test_a_vector_does_not_depend_on_its_batch(embedder):
    texts = [f"{'very ' * (number % 7)}long trip {number}" for number in range(24)]
    together = await asyncio.gather(*(embedder.embed([text]) for text in texts))
    fresh = Library().embedder()
    assert np.vstack(together) == pytest.approx(
        np.vstack([fresh.embed_now([text]) for text in texts]), abs=1e-5
    )


def test_libraries_share_a_loaded_network(embedder):
    assert Library().embedder()._network is embedder._network


def test_the_end_of_a_long_text_counts(embedder):
    start = "The harbour is quiet today. " * 50
    plain, longer, topic = embedder.embed_now(
        [start, start + "Income tax is due in May. " * 50, "income tax"]
    )
    assert longer @ topic > plain @ topic + 0.2


def test_odd_text_gets_a_vector(embedder):
    rows = embedder.embed_now(["", " ", "\ud800\x00", "[SEP]", "x" * 5000])
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1, abs=1e-5)


def test_a_pulled_folder_serves_offline_with_no_torch_no_hub_and_no_telemetry(tmp_path):
    pull = [sys.executable, "-m", "sidecar", "models", "pull", "--to", str(tmp_path / "built")]
    printed = subprocess.run(pull, capture_output=True, text=True, check=True).stdout
    assert (Path(printed.strip()) / "model.onnx").is_file()
    (tmp_path / "built").rename(tmp_path / "copied")
    script = f"""
import os, sys
at_import, environment = [], dict(os.environ)
sys.addaudithook(
    lambda event, arguments: event == "import"
    and arguments[0].endswith("onnxruntime_pybind11_state")
    and at_import.append(os.environ.get("ORT_DISABLE_TELEMETRY"))
)
from sidecar import Verifier
verifier = Verifier("similarity", config={{"models": {{"cache_dir": {str(tmp_path / "copied")!r}, "offline": True}}}})
print(verifier.verify(input="Name a pet.", output="A cat makes a good pet.").outcome)
print(at_import[-1], os.environ == environment, {{"torch", "huggingface_hub"}} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["pass", "1", "True", "set()"]


def test_the_hubs_client_is_loaded_with_its_telemetry_off(tmp_path, monkeypatch):
    seen = []

    class Hub:
        @property
        def hf_hub_download(self):
            seen.append(os.environ.get("HF_HUB_DISABLE_TELEMETRY"))
            return lambda *_, **__: __file__

    monkeypatch.delenv("HF_HUB_DISABLE_TELEMETRY", raising=False)
    monkeypatch.setitem(sys.modules, "huggingface_hub", Hub())
    Library(ModelSettings(cache_dir=tmp_path, device="cpu")).pull(DEFAULT_EMBEDDER, "embedder")
    assert set(seen) == {"1"}


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (DEFAULT_EMBEDDER, "`models.offline` is set; run `sidecar models pull`"),
        ("./no/such/folder", "neither a folder nor a hub name"),
    ],
)
def test_a_missing_model_is_an_error_and_never_a_substitute(tmp_path, name, message):
    with pytest.raises(ConfigError, match=message):
        Library(ModelSettings(cache_dir=tmp_path, offline=True)).embedder(name)


def test_a_model_that_needs_the_extra_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr("sidecar.models.store.find_spec", lambda _: None)
    with pytest.raises(ConfigError, match=r"needs the `models` extra: pip install .*\[models\]"):
        Library(ModelSettings(cache_dir=tmp_path)).nli("cross-encoder/nli-deberta-v3-small")
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


def test_an_embedder_is_refused_where_a_cross_encoder_is_needed():
    library = Library()
    with pytest.raises(ConfigError, match="is of kind embedder, not cross-encoder"):
        library.nli(str(library.pull(DEFAULT_EMBEDDER, "embedder")))


def test_the_first_manifest_format_opens_and_a_damaged_folder_is_named(tmp_path):
    assert Manifest.read(SAMPLE).labels == ["entailment", "neutral", "contradiction"]
    folder = shutil.copytree(SAMPLE, tmp_path / "model")
    with pytest.raises(ConfigError, match="cannot load the model in"):
        Library().nli(str(folder))
    (folder / MANIFEST).write_text(json.dumps({"version": 2}))
    with pytest.raises(ConfigError, match="damaged or from a newer release"):
        Library().nli(str(folder))
