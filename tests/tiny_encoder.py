"""Writes a BERT of two small layers. Its weights are random, so it only tells words apart."""

import json
import string

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

WIDTH = 32
LETTERS = string.ascii_lowercase + string.digits + "ąćęłńóśźż"


def write_encoder(folder, seed=0):
    folder.mkdir()
    pairs = [a + b for a in LETTERS for b in LETTERS]
    pieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *(sign + each for sign in ("", "##") for each in (*LETTERS, *pairs)),
    ]
    tokenizer = Tokenizer(models.WordPiece({piece: at for at, piece in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(strip_accents=False)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "tokenizer_config.json").write_text('{"strip_accents": false}')
    config = {
        "model_type": "bert",
        "hidden_act": "gelu",
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "layer_norm_eps": 1e-12,
        "vocab_size": len(pieces),
        "max_position_embeddings": 512,
    }
    (folder / "config.json").write_text(json.dumps(config))

    draw = np.random.default_rng(seed).standard_normal
    rows = {"word": (len(pieces), 1), "position": (512, 0.05), "token_type": (2, 0.05)}
    weights = {
        f"embeddings.{name}_embeddings.weight": draw((size, WIDTH)) * scale
        for name, (size, scale) in rows.items()
    }
    layers = [f"encoder.layer.{number}" for number in range(2)]
    dense = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]
    for name in (
        f"{layer}.{part}" for layer in layers for part in (*dense, "intermediate.dense", "output.dense")
    ):
        weights |= {f"{name}.weight": draw((WIDTH, WIDTH)) * 0.15, f"{name}.bias": draw(WIDTH) * 0.1}
    for name in ("embeddings", *(f"{layer}.{part}output" for layer in layers for part in ("attention.", ""))):
        weights |= {
            f"{name}.LayerNorm.weight": 1 + draw(WIDTH) * 0.1,
            f"{name}.LayerNorm.bias": draw(WIDTH) * 0.1,
        }
    save_file(
        {name: own.astype(np.float32) for name, own in weights.items()},
        folder / "model.safetensors",
        {"format": "pt"},
    )
    return folder
