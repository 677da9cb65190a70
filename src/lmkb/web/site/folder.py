"""Writing a folder whole or not at all, without ever losing a file that is not ours."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lmkb.core.drafts import draft_for
from lmkb.core.errors import InputError, unwritable
from lmkb.core.lock import LOCK, refuse_if_being_written

MANIFEST = ".lmkb-site"
"""Lists the files that were written, so that a later export can tell them from the user's."""


@contextmanager
def whole_folder(target: Path) -> Iterator[Path]:
    """Yield a draft's path, and put it in the place of an earlier site if all goes well.

    What the user added to that site, such as `.git` or `CNAME`, moves into the new one.
    """
    target = target.resolve()
    try:
        _check_replaceable(target)
        with draft_for(target) as draft:
            draft.mkdir()
            yield draft
            written = sorted(path.relative_to(draft).as_posix() for path in draft.rglob("*"))
            (draft / MANIFEST).write_text("\n".join([MANIFEST, *written]) + "\n", "utf-8")
            if target.exists():
                _replace(target, draft)
            else:
                draft.rename(target)
    except OSError as error:
        raise unwritable(target, error) from None


def _check_replaceable(target: Path) -> None:
    for lock in target.rglob(f"*{LOCK}"):
        refuse_if_being_written(lock)  # A crawl cannot follow its files to another folder.
    if not target.exists() or (target / MANIFEST).is_file():
        return
    if not target.is_dir() or any(target.iterdir()):
        raise InputError(f"{target} is not a site that lmkb wrote: write to a new or empty folder.")


def _replace(target: Path, draft: Path) -> None:
    _check_replaceable(target)
    theirs = [path.relative_to(target) for path in _additions(target, target, _listed(target))]
    if clash := next((path for path in theirs if (draft / path).exists()), None):
        raise InputError(f"The site needs {target / clash}, which lmkb did not write: move it.")
    shutil.copymode(target, draft)
    # While it holds the user's files, it has a name that is never cleared away as a draft's.
    earlier = target.rename(draft.with_name(f".earlier{draft.name}"))
    try:
        draft.rename(target)
    except OSError:
        earlier.rename(target)
        raise
    for path in theirs:
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        (earlier / path).rename(target / path)
    earlier.rename(draft)


def _listed(site: Path) -> set[str]:
    manifest = site / MANIFEST
    return set(manifest.read_text("utf-8", "replace").splitlines()) if manifest.exists() else set()


def _additions(site: Path, folder: Path, ours: set[str]) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.is_symlink() or path.relative_to(site).as_posix() not in ours:
            yield path
        elif path.is_dir():
            yield from _additions(site, path, ours)
