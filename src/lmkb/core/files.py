"""Reading text as people save it, and writing outputs whole or not at all."""

import os
import secrets
import shutil
import sys
import tempfile
import tomllib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from lmkb.core.encodings import encoding_of
from lmkb.core.errors import InputError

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
        text = data.decode(encoding_of(data))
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


def check_output(path: PathLike, *, force: bool, sources: Iterable[PathLike] = ()) -> Path:
    """Refuse an output that cannot or must not be written, before any work is done."""
    target = Path(path).expanduser()
    try:
        if not target.parent.is_dir():
            raise InputError(f"There is no folder {target.parent}: make it, or write elsewhere.")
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


def unwritable(path: Path, error: OSError) -> InputError:
    """The error to raise for a path that could not be written."""
    return InputError(f"Cannot write {path} ({error.strerror}): choose another place.")


@contextmanager
def whole_file(target: Path) -> Iterator[Path]:
    """Yield a draft's path beside the target, and move it into place if all goes well."""
    if target.exists() and not target.is_file():
        raise InputError(f"{target} is not a plain file: give a file name to write to.")
    target = target.resolve()
    draft = target.with_name(f".lmkb-{secrets.token_hex(6)}{target.suffix}")
    try:
        draft.touch(exist_ok=False)
        try:
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise unwritable(target, error) from None


@contextmanager
def restorable(*paths: Path) -> Iterator[Callable[[], None]]:
    """Yield a function that puts these files back as they were, after they have been replaced."""
    with ExitStack() as stack:
        earlier = {path: stack.enter_context(_kept_open(path)) for path in paths if path.is_file()}

        def restore() -> None:
            for path in paths:
                if path not in earlier:
                    path.unlink(missing_ok=True)
                    continue
                with whole_file(path) as draft, draft.open("wb") as file:
                    shutil.copyfileobj(earlier[path], file)

        yield restore


def _kept_open(path: Path) -> IO[bytes]:
    """An open file outlives its name, so holding it is free. Windows cannot replace such a file."""
    if os.name != "nt":
        return path.open("rb")
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    with path.open("rb") as file:
        shutil.copyfileobj(file, copy)
    copy.seek(0)
    return copy
