"""A run as a triple store: in memory if it is small, and otherwise built once and kept."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock
from pyoxigraph import RdfFormat, Store

from lmkb.core.errors import unwritable
from lmkb.core.files import cache_folder
from lmkb.core.progress import Advance
from lmkb.core.version import __version__
from lmkb.formats.rdf import Vocabulary
from lmkb.sparql.source import ntriples_file
from lmkb.store.files import read_run, stamp_of

MOST_FACTS_IN_MEMORY = 100_000


@dataclass(frozen=True)
class Dataset:
    """A run file, and how its names become IRIs."""

    path: Path
    vocabulary: Vocabulary
    temporary: bool
    """The run file is a conversion in a folder of its own, which its store may share."""

    def load(self, folder: Path | None, advance: Advance) -> Store:
        """The store in this folder, built if need be. Without a folder it is held in memory."""
        if not folder:
            store = Store()
            with self._ntriples(advance) as file:
                store.load(file, RdfFormat.N_TRIPLES, lenient=True)
            return store
        try:
            with FileLock(f"{folder.parent}.lock"):
                if not folder.exists():
                    self._build(folder, advance)
                return Store.read_only(str(folder))
        except OSError as error:
            raise unwritable(folder, error) from None

    def facts(self) -> int:
        """How many the run has now."""
        with read_run(self.path) as run:
            return run.count("triples")

    def folder(self) -> Path | None:
        """The folder of the store for the run as it is now. A small run needs none."""
        if self.facts() <= MOST_FACTS_IN_MEMORY:
            return None
        stores = self.path.parent if self.temporary else cache_folder("sparql")
        this_run = _digest(self.path.resolve(), self.vocabulary.base)
        return stores / this_run / _digest(stamp_of(self.path), __version__)

    def _build(self, folder: Path, advance: Advance) -> None:
        shutil.rmtree(folder.parent, ignore_errors=True)  # The store of an earlier state.
        (draft := folder.with_name("draft")).mkdir(parents=True)
        store = Store(draft)
        # In one call, since Oxigraph then sorts while it reads, and has few files to merge.
        with self._ntriples(advance) as file:
            store.bulk_load(file, RdfFormat.N_TRIPLES, lenient=True)
        del store  # The only way to close it.
        draft.rename(folder)

    @contextmanager
    def _ntriples(self, advance: Advance) -> Iterator[BinaryIO]:
        with read_run(self.path) as run, run.snapshot():
            yield ntriples_file(run, self.vocabulary, advance)


def _digest(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=10).hexdigest()
