"""Reading text as people save it, and writing outputs whole or not at all."""

import logging
import os
import shutil
import sys
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lmkb.core.drafts import draft_for
from lmkb.core.encodings import encoding_of, guess_note
from lmkb.core.errors import InputError, unwritable
from lmkb.core.lock import logs_of, refuse_if_being_written

log = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]
MAX_TEXT_BYTES = 256 * 2**20


def paths_of(given: PathLike | Iterable[PathLike]) -> list[Path]:
    """One path or several, as a list."""
    several = [given] if isinstance(given, str | os.PathLike) else given
    return [Path(each).expanduser() for each in several]


def cache_folder(name: str) -> Path:
    """A folder for what can be made again: converted models, vectors, fetched pages."""
    if not (root := os.environ.get("LMKB_CACHE")):
        home = {"darwin": "~/Library/Caches", "win32": "~/AppData/Local"}.get(sys.platform)
        root = f"{os.environ.get('XDG_CACHE_HOME') or home or '~/.cache'}/lmkb"
    folder = Path(root).expanduser() / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make the cache {folder} ({error.strerror}): set LMKB_CACHE to another folder."
        ) from None
    return folder


def read_text(path: PathLike) -> str:
    """A whole text file, in whatever encoding it was saved, with plain newlines."""
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
        if len(data) > MAX_TEXT_BYTES:
            raise InputError(f"{path} is over {MAX_TEXT_BYTES >> 20} MB: give a smaller file.")
        text = data.decode(encoding := encoding_of(data))
        if note := guess_note(str(path), encoding, text):
            log.warning("%s.", note)
    except OSError as error:
        raise InputError(f"Cannot read {path} ({error.strerror}): check the path.") from None
    except UnicodeDecodeError:
        text = "\x00"
    if "\x00" in text:
        raise InputError(f"{path} is not text in a known encoding: save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: PathLike) -> dict[str, Any]:
    """The contents of a TOML file."""
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML ({error}): correct that line.") from None


def check_output(
    path: PathLike, *, force: bool, sources: Iterable[PathLike] = (), locked: bool = False
) -> Path:
    """Refuse an output that cannot or must not be written, before any work is done."""
    target = Path(path).expanduser()
    try:
        if not target.parent.is_dir():
            raise InputError(f"There is no folder {target.parent}: make it, or write elsewhere.")
        if not locked:
            refuse_if_being_written(target)
        if target.exists():
            for source in (Path(each).expanduser().resolve() for each in sources):
                if source.exists() and (
                    target.samefile(source) or target.resolve() in source.parents
                ):
                    raise InputError(f"Writing {target} would replace an input: write elsewhere.")
            if not force:
                raise InputError(f"{target} exists: write elsewhere, or replace it with --force.")
    except OSError as error:
        raise unwritable(target, error) from None
    return target


@contextmanager
def whole_file(target: Path, *, locked: bool = False) -> Iterator[Path]:
    """Yield a draft's path beside the target, and move it into place if all goes well.

    It replaces no run that is being written, unless the caller has `locked` that run itself.
    """
    check_replaceable(target)
    real = target.resolve()
    try:
        with draft_for(real) as draft:
            draft.touch(exist_ok=False)
            yield draft
            if not locked:
                refuse_if_being_written(target)
            if real.exists():
                shutil.copymode(real, draft)
            # The log of a killed crawl would otherwise be played into a new database.
            for log in logs_of(real):
                log.unlink()
            draft.replace(real)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise unwritable(target, error) from None


def check_replaceable(target: Path) -> None:
    """Refuse a folder, a pipe or a device as the place for a file."""
    if target.exists() and not target.is_file():
        raise InputError(f"{target} is not a plain file: give a file name to write to.")
