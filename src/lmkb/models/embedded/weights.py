"""From what follows `local/` to a GGUF file on this machine."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from filelock import FileLock

from lmkb.core.errors import InputError, unwritable
from lmkb.core.files import cache_folder

_CONVERSION = 1
"""Raise it when `convert` writes something else, so that cached files are made again."""
_PREFERRED = ("q4_k_m", "q4_0", "q4", "q5", "q8_0")


def gguf_file(name: str) -> Path:
    """The model's GGUF file, fetched and converted if this is its first use."""
    path = Path(name).expanduser()
    if path.is_dir():
        stamps = sorted((f.name, f.stat().st_mtime_ns) for f in path.iterdir() if f.is_file())
        return _cached(path.resolve().name, f"{path.resolve()}{stamps}", _from_folder, path)
    if path.exists():
        return _checked(path)
    return _checked(_cached(path.name, name, _from_hub, path))


def _checked(path: Path) -> Path:
    try:
        with path.open("rb") as file:
            if file.read(4) == b"GGUF":
                return path
    except OSError as error:
        raise InputError(f"Cannot read {path} ({error.strerror}): check the path.") from None
    raise InputError(f"{path} is not a GGUF file: give one, a model's folder or a hub repository.")


def _cached(title: str, identity: str, make: Callable[[Path, Path], None], source: Path) -> Path:
    digest = hashlib.sha256(os.fsencode(f"{_CONVERSION} {identity}")).hexdigest()[:12]
    target = cache_folder("models") / f"{re.sub(r'[^A-Za-z0-9.-]', '_', title):.80}-{digest}.gguf"
    if target.exists():
        return target
    # The draft's name is fixed, so that what a killed conversion leaves is written over.
    draft = target.with_suffix(".draft")
    try:
        with FileLock(target.with_suffix(".lock")):
            try:
                if not target.exists():
                    draft.unlink(missing_ok=True)
                    make(source, draft)
                    draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(target, error) from None
    return target


def _from_folder(folder: Path, draft: Path) -> None:
    from lmkb.models.embedded.convert import Checkpoint, convert

    convert(Checkpoint.read(folder, str(folder)), draft)


def _from_hub(name: Path, draft: Path) -> None:
    from lmkb.models import hub
    from lmkb.models.embedded.convert import DESCRIPTION_FILES, TEMPLATE_FILE, Checkpoint, convert

    is_file = name.suffix == ".gguf"
    if name.is_absolute() or ".." in name.parts or (is_file and len(name.parts) < 3):
        raise InputError(f"There is no file or folder {name}: check the path after local/.")
    repository = "/".join(name.parts[:2] if is_file else name.parts)
    files = hub.files_of(repository)
    if ready_made := "/".join(name.parts[2:]) if is_file else _best_gguf(files):
        if ready_made not in files:
            raise InputError(f"{repository} has no file {ready_made}: check the name.")
        (file,) = hub.download_all(repository, {ready_made: files[ready_made]})
        draft.symlink_to(file)
        return
    if "config.json" not in files:
        raise InputError(f"{repository} holds no language model: check the name.")
    small_files = [each for each in (*DESCRIPTION_FILES, TEMPLATE_FILE) if each in files]
    description = [hub.download(repository, each) for each in small_files]
    checkpoint = Checkpoint.read(description[0].parent, repository)
    weights = [each for each in files if each.endswith(".safetensors") and "/" not in each]
    hub.download_all(repository, {each: files[each] for each in weights})
    convert(checkpoint, draft)


def _best_gguf(files: Iterable[str]) -> str | None:
    """The whole model at 4 bits if it is on offer, or else the first one."""
    whole = sorted(f for f in files if f.endswith(".gguf") and not re.search(r"mmproj|-of-\d", f))
    preferred = [file for kind in _PREFERRED for file in whole if kind in file.lower()]
    return next(iter(preferred or whole), None)
