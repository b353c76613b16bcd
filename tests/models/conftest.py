from importlib.util import find_spec

import pytest

from sidecar.models.library import Library
from tests.support.needs import need


@pytest.fixture(scope="session")
def embedder():
    return Library().embedder()


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Folders of real architectures with seeded random weights, which export in a moment."""
    need(find_spec("sentence_transformers"), "the `models` extra")
    import torch
    import transformers
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer import modules
    from tokenizers import Tokenizer

    root = tmp_path_factory.mktemp("tiny")
    vocabulary = str(Library().pull("sentence-transformers/all-MiniLM-L6-v2", "embedder") / "tokenizer.json")
    plain = Tokenizer.from_file(vocabulary)
    plain.no_padding()
    plain.no_truncation()
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=plain,
        pad_token="[PAD]",
        model_max_length=160,
        model_input_names=["input_ids", "token_type_ids", "attention_mask"],
    )
    size = {"vocab_size": 30522, "hidden_size": 16, "intermediate_size": 32, "initializer_range": 0.3}
    size |= {"num_hidden_layers": 2, "num_attention_heads": 2}
    relative = {"relative_attention": True, "share_att_key": True, "pos_att_type": ["p2c", "c2p"]}
    relative |= {"position_buckets": 32, "position_biased_input": False, "norm_rel_ebd": "layer_norm"}
    labels = {"id2label": {0: "CONTRADICTION", 1: "neutral", 2: "Entailment"}}
    torch.manual_seed(0)
    for name, model in {
        "encoder": transformers.BertModel(transformers.BertConfig(**size)),
        "deberta": transformers.DebertaV2ForSequenceClassification(
            transformers.DebertaV2Config(**size, **relative, **labels, pooler_hidden_size=16)
        ),
        "one-output": transformers.BertForSequenceClassification(
            transformers.BertConfig(**size, num_labels=1)
        ),
        "unlabelled": transformers.BertForSequenceClassification(
            transformers.BertConfig(**size, num_labels=3)
        ),
    }.items():
        model.save_pretrained(root / name)
        tokenizer.save_pretrained(root / name)
    layers = [modules.Transformer(str(root / "encoder")), modules.Pooling(16, "cls"), modules.Dense(16, 8)]
    for name, model in {
        "dense": SentenceTransformer(modules=layers, prompts={"q": "query: "}, default_prompt_name="q"),
        "static": SentenceTransformer(modules=[modules.StaticEmbedding(plain, embedding_dim=8)]),
    }.items():
        model.save(str(root / name), create_model_card=False)
    return root
