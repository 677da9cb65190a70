"""Opening, making and closing run files."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from lmkb.core.errors import InputError, Paused
from lmkb.core.files import PathLike, check_output, whole_file
from lmkb.core.version import __version__
from lmkb.store import schema
from lmkb.store.lock import sole_writer
from lmkb.store.metadata import Metadata
from lmkb.store.run import Run

_CACHE_KIB = 48_000
# A log of 130 MB. A page that changes often is copied to the file once for each filling of it.
_CHECKPOINT_PAGES = 32_000
_FROZEN = "mode=ro&immutable=1"  # Without the mode, SQLite would make a missing file.
_DISK_ERRORS = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


def is_run_file(path: PathLike) -> bool:
    """Whether lmkb wrote this file, in any format."""
    try:
        with closing(_connect(Path(path).expanduser(), _FROZEN)) as db:
            return _is_ours(db)
    except sqlite3.Error:
        return False


def stamp_of(path: Path) -> tuple[int, ...]:
    """A value that changes whenever the run does."""
    stamp: list[int] = []
    for file in (path, Path(f"{path.resolve()}-wal")):
        try:
            status = file.stat()
        except OSError:
            continue
        if status.st_size:
            stamp += (status.st_ino, status.st_size, status.st_mtime_ns)
    return tuple(stamp)


@contextmanager
def read_run(path: PathLike) -> Iterator[Run]:
    """Open a run file without changing it, even while a crawl writes it."""
    file = _existing_run(path)
    # A file on read-only media can be read only with the promise that nobody changes it.
    frozen = not os.access(file.parent, os.W_OK) and not Path(f"{file}-wal").exists()
    with explained(file), closing(_connect(file, _FROZEN if frozen else "mode=ro")) as db:
        _check_version(db, file)
        schema.emulate_migrations(db)
        yield Run(file, db)


@contextmanager
def write_run(path: PathLike) -> Iterator[Run]:
    """Open a run file as its one writer. Work is kept from each `commit`, and at a clean exit."""
    file = _existing_run(path)
    with sole_writer(file), _writing(file) as run:
        yield run


@contextmanager
def create_run(target: Path, meta: Metadata, *, force: bool) -> Iterator[Run]:
    """Make a run file that grows in place, as a crawl's does."""
    with sole_writer(target):
        with _new_run(target, meta, force=force):
            pass
        with _writing(target) as run:
            yield run


@contextmanager
def build_run(target: Path, meta: Metadata, *, force: bool) -> Iterator[Run]:
    """Make a run file that appears only once it is complete, as a derived run does."""
    with sole_writer(target), _new_run(target, meta, force=force) as run:
        yield run


@contextmanager
def copy_run(source: Run, target: Path, *, force: bool) -> Iterator[Run]:
    """Copy a run, and open the copy for writing."""
    with sole_writer(target):
        with _replacing(target, force=force) as db:
            source.db.backup(db)
        with _writing(target) as run:
            yield run


@contextmanager
def _new_run(target: Path, meta: Metadata, *, force: bool) -> Iterator[Run]:
    with _replacing(target, force=force) as db:
        schema.migrate(db)
        run = Run(target, db)
        now = datetime.now(UTC).isoformat(timespec="seconds")
        run.meta = replace(meta, version=__version__, created=now)
        yield run
        run.commit()


@contextmanager
def _replacing(target: Path, *, force: bool) -> Iterator[sqlite3.Connection]:
    check_output(target, force=force)
    with whole_file(target) as draft, explained(target):
        with closing(_connect(draft, "mode=rw")) as db:
            db.execute("PRAGMA journal_mode = MEMORY")
            yield db
        # The log of a killed crawl would otherwise be played into the new file.
        for suffix in ("-wal", "-shm", "-journal"):
            Path(f"{target.resolve()}{suffix}").unlink(missing_ok=True)


@contextmanager
def _writing(file: Path) -> Iterator[Run]:
    with explained(file), closing(_connect(file, "mode=rw")) as db:
        _check_version(db, file)
        schema.migrate(db)
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute(f"PRAGMA wal_autocheckpoint = {_CHECKPOINT_PAGES}")
        run = Run(file, db)
        try:
            yield run
            run.commit()
        finally:
            # At rest a run is one file. A reader that has it open prevents that, harmlessly.
            with suppress(sqlite3.Error):
                db.rollback()
                db.execute("PRAGMA busy_timeout = 0")
                db.execute("PRAGMA wal_checkpoint")
                db.execute("PRAGMA journal_mode = DELETE")


def _connect(file: Path, access: str) -> sqlite3.Connection:
    uri = f"{file.resolve().as_uri()}?{access}"
    db = sqlite3.connect(uri, uri=True, check_same_thread=False)
    try:
        db.execute("PRAGMA trusted_schema = OFF")  # The file may come from a stranger.
        db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
    except sqlite3.Error:
        db.close()
        raise
    return db


def _is_ours(db: sqlite3.Connection) -> bool:
    return bool(db.execute("PRAGMA application_id").fetchone()[0] == schema.APPLICATION_ID)


def _existing_run(path: PathLike) -> Path:
    file = Path(path).expanduser()
    if not file.exists():
        raise InputError(f"There is no file {file}: check the path.")
    if not is_run_file(file):
        raise InputError(f"{file} is not a run file: give one that lmkb crawl or import wrote.")
    return file


def _check_version(db: sqlite3.Connection, file: Path) -> None:
    if (version := schema.version_of(db)) > len(schema.MIGRATIONS):
        raise InputError(
            f"{file} has format {version}, and lmkb {__version__} reads up to format "
            f"{len(schema.MIGRATIONS)}: upgrade lmkb."
        )


def pause_for(error: BaseException, file: Path) -> Paused | None:
    """The pause that an error calls for, if it is the disk's fault."""
    if _code(error) in _DISK_ERRORS:
        return Paused(f"The disk is full or failing under {file}: make room.")
    return None


def _code(error: BaseException) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


@contextmanager
def explained(file: Path) -> Iterator[None]:
    """Turn the errors of SQLite that a user can mend into sentences."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if pause := pause_for(error, file):
            raise pause from None
        code = _code(error)
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise InputError(f"{file} is damaged ({error}): restore it from a copy.") from None
        if code == sqlite3.SQLITE_BUSY:
            raise InputError(f"Another program has locked {file}: close it first.") from None
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            raise InputError(f"Cannot write {file} ({error}): work on a copy.") from None
        raise
