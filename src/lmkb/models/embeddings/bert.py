"""BERT's forward pass in NumPy, for encoders that come as safetensors only."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

Floats = NDArray[np.float32]

_SUPPORTED = {"model_type": "bert", "hidden_act": "gelu", "position_embedding_type": "absolute"}
# Abramowitz and Stegun 7.1.26, which gives erf to within 1.5e-7.
_ERF_SCALE = 0.3275911
_ERF_TERMS = (1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592)


def is_bert(config: Mapping[str, Any]) -> bool:
    """Whether a configuration is of the plain BERT that is implemented here."""
    return all(config.get(key, value) == value for key, value in _SUPPORTED.items())


class Bert:
    """The network, with its weights."""

    def __init__(self, weights: Path, config: Mapping[str, Any]) -> None:
        self._layers = int(config["num_hidden_layers"])
        self._heads = int(config["num_attention_heads"])
        self._epsilon = float(config.get("layer_norm_eps", 1e-12))
        self._tensors: dict[str, Floats] = {
            _usual_name(name): tensor.astype(np.float32, copy=False)
            for name, tensor in load_file(weights).items()
        }

    def __call__(self, ids: NDArray[np.int64]) -> Floats:
        """A vector for each token of some texts that are equally long, and so need no mask."""
        texts, length = ids.shape
        state = self._tensors["embeddings.word_embeddings.weight"][ids]
        state += self._tensors["embeddings.position_embeddings.weight"][:length]
        state += self._tensors["embeddings.token_type_embeddings.weight"][0]
        state = self._normalise(state.reshape(texts * length, -1), "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(self._layers)):
            attended = self._attend(state, texts, f"{layer}.attention.self")
            state = self._add(state, attended, f"{layer}.attention.output")
            widened = _gelu(self._linear(state, f"{layer}.intermediate.dense"))
            state = self._add(state, widened, f"{layer}.output")
        return state.reshape(texts, length, -1)

    def _attend(self, state: Floats, texts: int, name: str) -> Floats:
        shape = (texts, len(state) // texts, self._heads, -1)
        query, key, value = (
            self._linear(state, f"{name}.{part}").reshape(shape).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) * query.shape[-1] ** -0.5
        weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
        weights /= weights.sum(axis=-1, keepdims=True)
        mixed: Floats = weights @ value
        return mixed.swapaxes(1, 2).reshape(state.shape)

    def _add(self, state: Floats, update: Floats, name: str) -> Floats:
        return self._normalise(state + self._linear(update, f"{name}.dense"), name)

    def _linear(self, state: Floats, name: str) -> Floats:
        return state @ self._tensors[f"{name}.weight"].T + self._tensors[f"{name}.bias"]

    def _normalise(self, state: Floats, name: str) -> Floats:
        state -= state.mean(axis=1, keepdims=True)
        state /= np.sqrt(np.square(state).mean(axis=1, keepdims=True) + self._epsilon)
        state *= self._tensors[f"{name}.LayerNorm.weight"]
        return state + self._tensors[f"{name}.LayerNorm.bias"]


def _usual_name(name: str) -> str:
    return name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")


def _gelu(x: Floats) -> Floats:
    """x·Φ(x), written as max(x, 0) less |x| times the normal distribution's tail."""
    size = np.abs(x)
    t = 1 / (1 + _ERF_SCALE * 0.5**0.5 * size)
    tail = np.zeros_like(x)
    for term in _ERF_TERMS:
        tail += term / 2
        tail *= t
    tail *= np.exp(-0.5 * x * x)
    return np.maximum(x, 0) - size * tail
