"""Converting a SmolLM or Granite checkpoint from safetensors to a quantised GGUF file."""

import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
import numpy as np
from gguf import GGMLQuantizationType as Precision
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from lmkb.core import progress
from lmkb.core.errors import InputError

DESCRIPTION_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")
TEMPLATE_FILE = "chat_template.jinja"
"""Where a newer model keeps its chat template."""
# Below this many weights, 4 bits ruin a model and save little.
_FOUR_BITS_FROM = 10**9
_BLOCK = 32
_ROWS_AT_ONCE = 64  # few enough to stay in the processor's cache
_REMEDY = "give a GGUF file of the model instead"


@dataclass(frozen=True)
class Family:
    """What sets apart the models of one architecture, all of which are shaped like Llama."""

    architecture: gguf.MODEL_ARCH
    pre_tokenizer: str
    """llama.cpp's name for how text is split before merging."""
    splitting: tuple[str, ...]
    """The steps of that splitting in `tokenizer.json`."""
    scales: Mapping[str, str] = field(default_factory=dict)
    """GGUF keys, by the keys of `config.json` that hold their values."""


_FAMILIES = {
    "llama": Family(gguf.MODEL_ARCH.LLAMA, "smollm", ("Digits", "ByteLevel")),
    "smollm3": Family(gguf.MODEL_ARCH.SMOLLM3, "smaug-bpe", ("Split", "ByteLevel")),
    "granite": Family(
        gguf.MODEL_ARCH.GRANITE,
        "refact",
        ("ByteLevel",),
        scales={
            "attention_multiplier": gguf.Keys.Attention.SCALE,
            "embedding_multiplier": gguf.Keys.LLM.EMBEDDING_SCALE,
            "residual_multiplier": gguf.Keys.LLM.RESIDUAL_SCALE,
            "logits_scaling": gguf.Keys.LLM.LOGIT_SCALE,
        },
    ),
}


@dataclass(frozen=True)
class Checkpoint:
    """A model's description, which tells whether it can be converted before its weights come."""

    folder: Path
    name: str
    family: Family
    config: dict[str, Any]
    tokenizer: dict[str, Any]
    tokenizer_config: dict[str, Any]

    @classmethod
    def read(cls, folder: Path, name: str) -> "Checkpoint":
        """Read a description, and refuse a model that cannot be converted."""
        config = _read_json(folder / "config.json", name)
        architecture = str(config.get("model_type"))
        if not (family := _FAMILIES.get(architecture)):
            raise InputError(
                f"{name} has the architecture {architecture}, which lmkb cannot convert: {_REMEDY}."
            )
        tokenizer = _read_json(folder / "tokenizer.json", name)
        tokenizer_config = _read_json(folder / "tokenizer_config.json", name)
        splitter = tokenizer.get("pre_tokenizer") or {}
        steps = tuple(step.get("type") for step in splitter.get("pretokenizers", [splitter]))
        if config.get("rope_scaling") or steps != family.splitting:
            raise InputError(
                f"{name} is not of the SmolLM family or Granite 3, which lmkb converts: {_REMEDY}."
            )
        return cls(folder, name, family, config, tokenizer, tokenizer_config)


def convert(checkpoint: Checkpoint, target: Path) -> None:
    """Write the checkpoint's weights to a GGUF file."""
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[checkpoint.family.architecture])
    try:
        _describe_network(writer, checkpoint)
        _describe_tokenizer(writer, checkpoint)
        for name, weights, precision in _tensors(checkpoint):
            writer.add_tensor(name, weights, raw_dtype=precision)
    except (KeyError, ValueError, SafetensorError) as error:
        raise InputError(
            f"{checkpoint.name} is damaged or incomplete ({error}): fetch it again, or {_REMEDY}."
        ) from None
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _read_json(path: Path, name: str) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        raise InputError(f"{name} has no readable {path.name}: {_REMEDY}.") from None


def _describe_network(writer: gguf.GGUFWriter, checkpoint: Checkpoint) -> None:
    config = checkpoint.config
    writer.add_name(checkpoint.name)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base((config.get("rope_parameters") or config)["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    for setting, key in checkpoint.family.scales.items():
        writer.add_float32(key.format(arch=writer.arch), config[setting])


def _describe_tokenizer(writer: gguf.GGUFWriter, checkpoint: Checkpoint) -> None:
    model, added = checkpoint.tokenizer["model"], checkpoint.tokenizer["added_tokens"]
    texts = {number: text for text, number in model["vocab"].items()}
    texts |= {token["id"]: token["content"] for token in added}
    types = {
        token["id"]: gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        for token in added
    }
    numbers = range(checkpoint.config["vocab_size"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(checkpoint.family.pre_tokenizer)
    writer.add_token_list([texts.get(number, f"[PAD{number}]") for number in numbers])
    writer.add_token_types([types.get(number, gguf.TokenType.NORMAL) for number in numbers])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in model["merges"]])
    writer.add_bos_token_id(checkpoint.config["bos_token_id"])
    writer.add_eos_token_id(checkpoint.config["eos_token_id"])
    writer.add_add_bos_token(False)
    if (file := checkpoint.folder / TEMPLATE_FILE).exists():
        writer.add_chat_template(file.read_text(encoding="utf-8"))
    elif template := checkpoint.tokenizer_config.get("chat_template"):
        writer.add_chat_template(template)


def _tensors(checkpoint: Checkpoint) -> Iterator[tuple[str, NDArray[Any], Precision]]:
    config = checkpoint.config
    names = gguf.get_tensor_name_map(checkpoint.family.architecture, config["num_hidden_layers"])
    heads = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    files: list[Any] = [
        safe_open(path, framework="numpy")
        for path in sorted(checkpoint.folder.glob("*.safetensors"))
    ]
    stored = [(file, key) for file in files for key in file.keys()]  # noqa: SIM118
    if not stored:
        raise ValueError("it has no safetensors file")
    size = sum(math.prod(file.get_slice(key).get_shape()) for file, key in stored)
    with progress.step(f"Converting {checkpoint.name}", len(stored), "tensors") as advance:
        for file, key in stored:
            if name := names.get_name(key, try_suffixes=(".weight", ".bias")):
                weights, role = file.get_tensor(key), name.split(".")[-2]
                if role in heads:
                    weights = _interleave_halves(weights, heads[role])
                precision = _precision(weights, in_block=name.startswith("blk."), model_size=size)
                yield name, _quantise(weights, precision), precision
            advance(1)


def _interleave_halves(weights: NDArray[Any], heads: int) -> NDArray[Any]:
    """llama.cpp rotates neighbouring dimensions of a head; Transformers pairs its two halves."""
    rows, *rest = weights.shape
    return weights.reshape(heads, 2, rows // heads // 2, *rest).swapaxes(1, 2).reshape(rows, *rest)


def _precision(weights: NDArray[Any], *, in_block: bool, model_size: int) -> Precision:
    if weights.ndim == 1 or weights.shape[-1] % _BLOCK:
        return Precision.F32
    return Precision.Q4_0 if in_block and model_size >= _FOUR_BITS_FROM else Precision.Q8_0


def _quantise(weights: NDArray[Any], precision: Precision) -> NDArray[Any]:
    if precision == Precision.F32:
        return weights.astype(np.float32)
    parts = np.split(weights, range(_ROWS_AT_ONCE, len(weights), _ROWS_AT_ONCE))
    return np.concatenate([gguf.quantize(part.astype(np.float32), precision) for part in parts])
