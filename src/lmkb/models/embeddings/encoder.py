"""Running a sentence encoder: tokens, the network, pooling."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lmkb.core.errors import InputError, LmkbError, needs_extra
from lmkb.core.iterables import batched, grouped
from lmkb.core.threads import model_threads
from lmkb.models.embeddings.files import ModelFiles, locate

Vectors = NDArray[np.float32]
Network = Callable[[NDArray[np.int64]], Vectors]

_BATCH_TOKENS = 1024
_MAX_TOKENS = 256
_MAX_CHARACTERS = 10_000
_KNOWN_MODULES = ("Transformer", "Pooling", "Normalize")


def encode(name: str, texts: Sequence[str]) -> Vectors:
    """Unit vectors for some texts, with no cache. It can be sent to a cluster's workers."""
    return _loaded(name)(texts)


@lru_cache(maxsize=2)
def _loaded(name: str) -> "_Encoder":
    files = locate(name)
    try:
        encoder = _Encoder(files)
        encoder(["A trial, so that a model that does not fit fails here."])
    except LmkbError:
        raise
    except Exception as error:  # The runtimes' errors share no narrower base.
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"Cannot run the embedding model {name} ({cause:.160}): choose another, "
            f"or replace its files in {files.folder}."
        ) from None
    return encoder


class _Encoder:
    """A loaded tokeniser and network."""

    def __init__(self, files: ModelFiles) -> None:
        with needs_extra("embeddings", "Comparing names by meaning"):
            from tokenizers import Tokenizer, Truncation

            self._first_token_only = _pools_by_first_token(files)
            self._network = _network(files)
        tokenizer = Tokenizer.from_file(files.folder / "tokenizer.json")
        limit = files.settings("sentence_bert_config.json", {}).get("max_seq_length")
        tokenizer.truncation = Truncation(limit or _MAX_TOKENS)
        tokenizer.padding = None
        self._tokenizer = tokenizer.compile()

    def __call__(self, texts: Sequence[str]) -> Vectors:
        trimmed = [text.strip()[:_MAX_CHARACTERS] for text in texts]
        ids = [encoding.ids for encoding in self._tokenizer.encode_batch(trimmed)]
        # Only texts of one length share a batch: no time goes into padding, nor does it leak.
        by_length = grouped(range(len(ids)), lambda position: len(ids[position]))
        order, pooled = [], []
        for length, positions in by_length.items():
            for batch in batched(positions, max(_BATCH_TOKENS // length, 1)):
                states = self._network(np.array([ids[each] for each in batch], np.int64))
                pooled.append(states[:, 0] if self._first_token_only else states.mean(axis=1))
                order += batch
        vectors: Vectors = np.concatenate(pooled, dtype=np.float32)[np.argsort(order)]
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
        return vectors


def _pools_by_first_token(files: ModelFiles) -> bool:
    for module in files.settings("modules.json", []):
        if not module["type"].endswith(_KNOWN_MODULES):
            raise ValueError(f"it has a module {module['type']}")
    pooling = files.settings("1_Pooling/config.json", {})
    modes = {key for key, used in pooling.items() if key.startswith("pooling_mode_") and used}
    mode = pooling.get("pooling_mode") or " ".join(sorted(modes)) or "mean"
    if mode not in ("mean", "pooling_mode_mean_tokens", "cls", "pooling_mode_cls_token"):
        raise ValueError(f"it pools by {mode}")
    return "cls" in mode


def _network(files: ModelFiles) -> Network:
    if files.weights.suffix == ".onnx":
        return _onnx(files.weights)
    from lmkb.models.embeddings.bert import Bert, is_bert

    if not is_bert(config := files.settings("config.json", {})):
        raise ValueError("it has no ONNX file, and is not a plain BERT")
    return Bert(files.weights, config)


def _onnx(weights: Path) -> Network:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = model_threads()
    options.log_severity_level = 4
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
    wanted = [each.name for each in session.get_inputs()]
    states = session.get_outputs()[0].name

    def run(ids: NDArray[np.int64]) -> Vectors:
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        return np.asarray(session.run([states], {name: known[name] for name in wanted})[0])

    return run
