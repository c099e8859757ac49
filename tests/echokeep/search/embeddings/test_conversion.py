import json
import math
import shutil

import numpy as np
import pytest
from safetensors.numpy import save_file

from echokeep.search.embeddings.conversion import converted
from echokeep.search.embeddings.cross_encoder import CrossEncoder
from tests.support.sandbox import echoes, entry, write

WIDTH = 8
CONFIG = {
    "architectures": ["BertForSequenceClassification"],
    "hidden_act": "gelu",
    "id2label": {"0": "score"},
    "layer_norm_eps": 1e-12,
    "num_attention_heads": 2,
    "num_hidden_layers": 1,
}


def write_tiny_model(folder, tokenizer):
    layer = "bert.encoder.layer.0"
    dense = [f"{layer}.attention.self.{name}" for name in ("query", "key", "value")]
    dense += [f"{name}.dense" for name in (f"{layer}.attention.output", f"{layer}.intermediate", f"{layer}.output")]
    norms = [f"{name}.LayerNorm" for name in ("bert.embeddings", f"{layer}.attention.output", f"{layer}.output")]
    tables = {"word": 30522, "position": 512, "token_type": 2}
    shapes = dict.fromkeys([*dense, "bert.pooler.dense"], (WIDTH, WIDTH)) | dict.fromkeys(norms, (WIDTH,))
    shapes |= {f"bert.embeddings.{name}_embeddings": (rows, WIDTH) for name, rows in tables.items()}
    random, weights = np.random.default_rng(1), {}
    for name, shape in (shapes | {"classifier": (1, WIDTH)}).items():
        weights[f"{name}.weight"] = random.normal(size=shape).astype(np.float16)
        weights[f"{name}.bias"] = np.zeros(shape[0], np.float16)
    write(folder / "config.json", json.dumps(CONFIG))
    save_file(weights, folder / "model.safetensors")
    shutil.copy(tokenizer, folder)


def test_the_converted_model_scores_as_the_original_does(reranker_folder):
    passages = [
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
        "Berlin is well known for its museums.",
    ]
    model = CrossEncoder(reranker_folder)
    logits, _ = model.logits("How many people live in Berlin?", passages, tokens=1000, deadline=math.inf)
    # PyTorch's logits for the same pairs, at full precision.
    assert logits == pytest.approx([8.607, -4.320], abs=0.4)


def test_the_first_search_after_run_once_is_reranked(reranker, reranker_folder, sandbox, project, tmp_path):
    write_tiny_model(tmp_path / "mine", reranker_folder / "tokenizer.json")
    before = sorted((tmp_path / "mine").iterdir())
    sandbox.configure(rerank={"model": str(tmp_path / "mine")})
    write(echoes(project), entry("Pool", "The database refuses clients."))
    sandbox.run("run", "--once", project)
    assert json.loads(sandbox.run("search", "database", "--json").stdout)["reranked"]
    assert sorted((tmp_path / "mine").iterdir()) == before


def test_another_kind_of_model_is_refused(tmp_path):
    write(tmp_path / "config.json", json.dumps(CONFIG | {"architectures": ["BertModel"]}))
    with pytest.raises(ValueError, match="not a BERT cross-encoder"):
        converted(tmp_path)
