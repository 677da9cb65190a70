"""From a model's name to its files on this machine."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from lmkb.core.errors import InputError
from lmkb.core.files import read_text

ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_WEIGHTS = ("onnx/model.onnx", "model.onnx", "model.safetensors")
_REQUIRED = ("config.json", "tokenizer.json")
_OPTIONAL = ("modules.json", "sentence_bert_config.json", "1_Pooling/config.json")
_VERSION = 1
"""Raise it when the same files give other vectors, so that cached ones are left behind."""


@dataclass(frozen=True)
class ModelFiles:
    """Where an encoder's files are."""

    folder: Path
    weights: Path

    def settings(self, file: str, default: Any) -> Any:
        """One of its JSON files, which may be absent."""
        path = self.folder / file
        return json.loads(read_text(path)) if path.exists() else default

    def fingerprint(self) -> str:
        """Changes whenever the model's files do."""
        paths = [self.weights, *(self.folder / file for file in _REQUIRED + _OPTIONAL)]
        stamps = [(each.stat().st_size, each.stat().st_mtime_ns) for each in paths if each.exists()]
        identity = f"{_VERSION} {self.folder.resolve()} {stamps}"
        return hashlib.sha256(os.fsencode(identity)).hexdigest()[:16]


def locate(name: str) -> ModelFiles:
    """Find a folder or a hub repository. The hub is asked only about a model that is not here."""
    if os.path.isdir(folder := os.path.expanduser(name)):  # noqa: PTH111, PTH112  (never raise)
        return _complete(Path(folder)) or _refuse(name)
    if not _is_repository(name):
        raise InputError(f"There is no folder or hub repository {name}: check --embedding-model.")
    if "/" not in name:
        name = (
            ENGLISH_MODEL if f"Xenova/{name}" == ENGLISH_MODEL else f"sentence-transformers/{name}"
        )
    return _downloaded(name) or _download(name)


def _is_repository(name: str) -> bool:
    from huggingface_hub.errors import HFValidationError
    from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

    try:
        validate_repo_id(name)
    except HFValidationError:
        return False
    return True


def _complete(folder: Path) -> ModelFiles | None:
    weights = next((folder / file for file in _WEIGHTS if (folder / file).is_file()), None)
    described = all((folder / file).is_file() for file in _REQUIRED)
    return ModelFiles(folder, weights) if weights and described else None


def _downloaded(repository: str) -> ModelFiles | None:
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(repository, "config.json")
    return _complete(Path(config).parent) if isinstance(config, str) else None


def _download(repository: str) -> ModelFiles:
    from lmkb.models import hub

    files = hub.files_of(repository)
    weights = next((file for file in _WEIGHTS if file in files), None)
    if not weights or not set(_REQUIRED) <= set(files):
        _refuse(repository)
    # The weights come last, because their presence says that the download is complete.
    wanted = [*_REQUIRED, *_OPTIONAL, f"{weights}_data", weights]
    paths = [hub.download(repository, file) for file in wanted if file in files]
    return ModelFiles(paths[0].parent, paths[-1])


def _refuse(name: str) -> NoReturn:
    raise InputError(
        f"{name} is not an embedding model that lmkb can run: choose one with "
        f"{', '.join(_REQUIRED)}, and model.onnx or model.safetensors."
    )
