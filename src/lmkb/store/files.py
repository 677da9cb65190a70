"""Opening, making and closing run files."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from lmkb.core.drafts import clear_drafts
from lmkb.core.errors import InputError, Paused
from lmkb.core.files import PathLike, check_output, whole_file
from lmkb.core.lock import beside, in_use, is_being_written, sole_writer
from lmkb.core.version import __version__
from lmkb.store import schema
from lmkb.store.metadata import Metadata
from lmkb.store.run import Run
from lmkb.store.sql import close_cursors, connect, error_code, was_interrupted

log = logging.getLogger(__name__)

_CACHE_KIB = 48_000
# A log of 130 MB. A page that changes often is copied to the file once for each filling of it.
_CHECKPOINT_PAGES = 32_000
_PAGES_COPIED_AT_ONCE = 4000
_FROZEN = "mode=ro&immutable=1"  # Without the mode, SQLite would make a missing file.
# Without locks and shared memory, SQLite keeps its index of the log in this process.
_UNLOCKED = f"mode=ro&vfs={'win32' if os.name == 'nt' else 'unix'}-none"
_READERS_PATIENCE_MS = 2000
_NO_ACCESS = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)
_DISK_ERRORS = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


def is_run_file(path: PathLike) -> bool:
    """Whether lmkb wrote this file, in any format."""
    try:
        # Only the header is read, since a kill may have left the rest half written.
        with closing(connect(_uri(Path(path).expanduser(), _FROZEN))) as db:
            return _is_ours(db)
    except sqlite3.Error:
        return False


def stamp_of(path: Path) -> tuple[int, ...]:
    """A value that changes whenever the run does."""
    stamp: list[int] = []
    for file in (path, beside(path, "-wal")):
        try:
            status = file.stat()
        except OSError:
            continue
        if status.st_size:
            stamp += (status.st_ino, status.st_size, status.st_mtime_ns)
    return tuple(stamp)


@contextmanager
def read_run(path: PathLike) -> Iterator[Run]:
    """Open a run file without changing what it holds, even while a crawl writes it."""
    file = _existing_run(path)
    try:
        with explained(file), closing(_connect_to_read(file)) as db:
            _check_version(db, file)
            schema.emulate_migrations(db)
            yield Run(file, db)
    finally:
        _take_in_abandoned_log(file)


@contextmanager
def write_run(path: PathLike) -> Iterator[Run]:
    """Open a run file as its one writer. Work is kept from each `commit`, and at a clean exit."""
    file = _existing_run(path)
    with locked(file):
        _refuse_if_open_under_another_name(file)
        clear_drafts(file.resolve().parent)
        with writing(file) as run:
            yield run


@contextmanager
def create_run(target: Path, meta: Metadata, *, force: bool) -> Iterator[Run]:
    """Make a run file that grows in place, as a crawl's does."""
    with locked(target):
        with replacing(target, force=force) as db:
            begin_run(Run(target, db), meta)
        with writing(target) as run:
            yield run


@contextmanager
def build_run(target: Path, meta: Metadata, *, force: bool) -> Iterator[Run]:
    """Make a run file that appears only once it is complete, as a derived run does."""
    with locked(target), replacing(target, force=force) as db:
        begin_run(run := Run(target, db), meta)
        yield run
        run.commit()


@contextmanager
def copy_run(source: Run, target: Path, *, force: bool) -> Iterator[Run]:
    """Copy a run, and open the copy for writing."""
    with locked(target):
        with replacing(target, force=force) as db:
            copy_into(db, source)
        with writing(target) as run:
            yield run


def copy_into(db: sqlite3.Connection, source: Run) -> None:
    """Fill an empty database with a run, in parts between which Ctrl-C can stop it."""
    with source.snapshot():
        schema.version_of(source.db)  # A read fixes the state, or each commit would restart this.
        source.db.backup(db, pages=_PAGES_COPIED_AT_ONCE, progress=lambda *_: None)


def begin_run(run: Run, meta: Metadata) -> None:
    """Give an empty database its tables and its metadata."""
    schema.migrate(run.db)
    now = datetime.now(UTC).isoformat(timespec="seconds")
    run.meta = replace(meta, version=__version__, created=now)
    run.commit()


@contextmanager
def locked(file: Path) -> Iterator[None]:
    """Be a run's one writer."""
    try:
        with sole_writer(file):
            yield
    finally:
        _take_in_abandoned_log(file)  # A reader that left just now has left that to us.


@contextmanager
def replacing(target: Path, *, force: bool) -> Iterator[sqlite3.Connection]:
    """An empty database that takes the place of a `locked` file if all goes well."""
    check_output(target, force=force, locked=True)
    with (
        whole_file(target, locked=True) as draft,
        explained(target),
        closing(_connect(draft, "mode=rw")) as db,
    ):
        db.execute("PRAGMA journal_mode = MEMORY")
        yield db


@contextmanager
def writing(file: Path) -> Iterator[Run]:
    """Open a `locked` run file for writing."""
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
        except BaseException:
            close_cursors(db)
            raise
        finally:
            if not _take_in_log(db, _READERS_PATIENCE_MS):
                log.warning(
                    f"The latest work is still in {file}-wal, since a program is reading the run "
                    f"or the disk is full: mend that, and run lmkb info {file} before you copy it."
                )


def _take_in_log(db: sqlite3.Connection, patience_ms: int) -> bool:
    """Make the run one file again, and say whether the file holds all the work.

    A reader that is idle keeps an empty log alive. One in mid-query may keep work in it.
    """
    is_whole = False
    with suppress(sqlite3.Error):
        db.rollback()
        db.execute(f"PRAGMA busy_timeout = {patience_ms}")
        _, logged, copied = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        is_whole = logged == copied
        db.execute("PRAGMA busy_timeout = 0")
        db.execute("PRAGMA journal_mode = DELETE")
    return is_whole


def _take_in_abandoned_log(file: Path) -> None:
    """The last to close a run removes the log that a reader kept alive, or that a kill left."""
    if os.path.lexists(beside(file, "-wal")) and not is_being_written(file) and is_run_file(file):
        with suppress(sqlite3.Error), closing(_connect(file, "mode=rw")) as db:
            _take_in_log(db, 0)


def _refuse_if_open_under_another_name(file: Path) -> None:
    """Hard links share neither our lock nor the log, so two writers would ruin the file."""
    if file.stat().st_nlink > 1:
        with explained(file):
            try:
                with closing(_connect(file, "mode=rw", alone=True)) as db:
                    db.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error_code(error) == sqlite3.SQLITE_BUSY:
                    raise in_use(file) from None
                raise


def _connect_to_read(file: Path) -> sqlite3.Connection:
    if beside(file, "-journal").exists():
        # An upgrade was killed. SQLite undoes it, but only through a connection that may write.
        _connect(file, "mode=rw").close()
    try:
        return _connect(file, "mode=ro")
    except sqlite3.OperationalError as error:
        if error_code(error) not in _NO_ACCESS:
            raise
    # In a read-only folder SQLite cannot make its own files. As they are missing, nobody writes.
    if beside(file, "-wal").exists():
        return _connect(file, _UNLOCKED, alone=True)
    return _connect(file, _FROZEN)


def _uri(file: Path, access: str) -> str:
    return f"{file.resolve().as_uri()}?{access}"


def _connect(file: Path, access: str, *, alone: bool = False) -> sqlite3.Connection:
    db = connect(_uri(file, access))
    try:
        if alone:
            db.execute("PRAGMA busy_timeout = 300")
            db.execute("PRAGMA locking_mode = EXCLUSIVE")
        db.execute("PRAGMA trusted_schema = OFF")  # The file may come from a stranger.
        db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")  # The first to read the file.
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
    if error_code(error) in _DISK_ERRORS:
        return Paused(f"The disk is full or failing under {file}: make room.")
    return None


@contextmanager
def explained(file: Path) -> Iterator[None]:
    """Turn the errors of SQLite that a user can mend into sentences, and Ctrl-C into itself."""
    try:
        yield
    except Exception as error:
        if was_interrupted(error):
            raise KeyboardInterrupt from None
        if pause := pause_for(error, file):
            raise pause from None
        code = error_code(error)
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise InputError(f"{file} is damaged ({error}): restore it from a copy.") from None
        if code == sqlite3.SQLITE_BUSY:
            raise InputError(f"Another program has locked {file}: close it first.") from None
        if code in _NO_ACCESS:
            raise InputError(f"Cannot write {file} ({error}): work on a copy.") from None
        raise
