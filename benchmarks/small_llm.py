"""A real LLM with no key: SmolLM2-360M-Instruct under llama.cpp from conda-forge, set up in .tools/.

Run as a program, it sets up the smaller model that the tests use.
"""

import json
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from benchmarks.harness import TOOLS

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"
CONTEXT = 8192
HOME = TOOLS / "real-judge"


def _program() -> Path:
    program = HOME / "llama" / "bin" / "llama-server"
    if not program.exists():
        if found := shutil.which("llama-server"):
            return Path(found)
        installer = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
        if installer is None:
            raise SystemExit("This needs llama-server on the PATH, or micromamba or conda to install it.")
        create = [installer, "create", "-q", "-y", "-p", HOME / "llama", "-c", "conda-forge"]
        subprocess.run([*create, "llama.cpp=*=cpu*"], check=True)
    return program


def weights_file(model: str) -> Path:
    return HOME / f"{model.partition('/')[2].removesuffix('-Instruct').lower()}-q8.gguf"


def _weights(model: str) -> Path:
    """The publisher's safetensors as an 8-bit GGUF file. conda-forge's llama.cpp comes with no converter."""
    path = weights_file(model)
    if path.exists():
        return path
    import gguf
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    for name in ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"):
        folder = Path(hf_hub_download(model, name)).parent
    config = json.loads((folder / "config.json").read_text())
    HOME.mkdir(parents=True, exist_ok=True)
    writer = gguf.GGUFWriter(unfinished := path.with_suffix(".part"), "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, tensor in load_file(folder / "model.safetensors").items():
        values, kind = tensor.float().numpy(), None
        if count := heads.get(name.split(".")[-2]):
            # Transformers keeps the two halves of each rotary pair apart, and llama.cpp side by side.
            values = values.reshape(count, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
        if values.ndim == 2:
            kind = gguf.GGMLQuantizationType.Q8_0
            values = gguf.quantize(values, kind)
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), values, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return unfinished.rename(path)


@contextmanager
def serving(threads: int = 1, model: str = MODEL) -> Iterator[str]:
    """Gives the URL of an OpenAI-compatible server on loopback, which has /metrics beside its /v1."""
    command = [
        _program(),
        "--model",
        _weights(model),
        "--ctx-size",
        CONTEXT,
        "--threads",
        threads,
        "--parallel",
        1,
    ]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command += [
        "--host",
        "127.0.0.1",
        "--port",
        port,
        "--offline",
        "--no-ui",
        "--metrics",
        "--cache-ram",
        256,
    ]
    with (
        (HOME / "server.log").open("w") as log,
        subprocess.Popen(map(str, command), stdout=log, stderr=log) as server,
    ):
        try:
            while not _is_up(f"http://127.0.0.1:{port}/health"):
                if server.poll() is not None:
                    raise SystemExit(f"llama-server stopped; see {log.name}")
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _is_up(url: str) -> bool:
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False


if __name__ == "__main__":
    print(_program(), _weights(SMALLEST), sep="\n")
