"""A checkpoint of a few kilobytes, with random weights and a token for each byte."""

import json

import numpy as np
from gguf.vocab import bytes_to_unicode
from safetensors.numpy import save_file

WIDTH = 64
LAYER = (
    *(f"self_attn.{name}_proj" for name in "qkvo"),
    *(f"mlp.{name}_proj" for name in ("gate", "up", "down")),
)
NORMS = ("layers.0.input_layernorm", "layers.0.post_attention_layernorm", "norm")


def random_checkpoint(folder, architecture, splitting):
    tokens = [*bytes_to_unicode().values(), "ab"]
    end = len(tokens)
    files = {
        "config.json": {
            "model_type": architecture,
            "vocab_size": end + 1,
            "bos_token_id": end,
            "eos_token_id": end,
            "hidden_size": WIDTH,
            "intermediate_size": WIDTH,
            "num_hidden_layers": 1,
            "num_attention_heads": 1,
            "num_key_value_heads": 1,
            "max_position_embeddings": 4096,
            "rope_theta": 10000.0,
            "rms_norm_eps": 1e-5,
            "attention_multiplier": 0.125,
            "embedding_multiplier": 12.0,
            "residual_multiplier": 0.25,
            "logits_scaling": 8.0,
        },
        "tokenizer.json": {
            "model": {"vocab": {text: n for n, text in enumerate(tokens)}, "merges": [["a", "b"]]},
            "added_tokens": [{"id": end, "content": "<|end|>", "special": True}],
            "pre_tokenizer": {"pretokenizers": [{"type": step} for step in splitting]},
        },
        "tokenizer_config.json": {},
    }
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    (folder / "chat_template.jinja").write_text(
        "{% for m in messages %}{{ m.content }}{% endfor %}"
    )
    shapes = {
        "embed_tokens": (end + 1, WIDTH),
        **{f"layers.0.{name}": (WIDTH, WIDTH) for name in LAYER},
        **dict.fromkeys(NORMS, (WIDTH,)),
    }
    chance = np.random.default_rng(0)
    weights = {f"model.{k}.weight": chance.random(x, np.float32) - 0.5 for k, x in shapes.items()}
    save_file(weights, folder / "model.safetensors")
    return folder
