"""A run as a triple store: in memory if it is small, and otherwise built once and kept."""

import hashlib
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from pyoxigraph import RdfFormat, Store

from lmkb.core.errors import unwritable
from lmkb.core.files import cache_folder
from lmkb.core.iterables import batched
from lmkb.core.version import __version__
from lmkb.formats.rdf import Vocabulary, ntriples
from lmkb.store.files import read_run, stamp_of

MOST_FACTS_IN_MEMORY = 100_000
_LINES_AT_ONCE = 250_000


@dataclass(frozen=True)
class Dataset:
    """A run file, and how its names become IRIs."""

    path: Path
    vocabulary: Vocabulary
    temporary: bool
    """The run file is a conversion in a folder of its own, which its store may share."""

    def load(self, folder: Path | None) -> Store:
        """The store in this folder, built if need be. Without a folder it is held in memory."""
        if not folder:
            store = Store()
            for chunk in self._chunks():
                store.load(chunk, RdfFormat.N_TRIPLES, lenient=True)
            return store
        try:
            with FileLock(f"{folder.parent}.lock"):
                if not folder.exists():
                    self._build(folder)
                return Store.read_only(str(folder))
        except OSError as error:
            raise unwritable(folder, error) from None

    def folder(self) -> Path | None:
        """The folder of the store for the run as it is now. A small run needs none."""
        with read_run(self.path) as run:
            if run.count("triples") <= MOST_FACTS_IN_MEMORY:
                return None
        stores = self.path.parent if self.temporary else cache_folder("sparql")
        this_run = _digest(self.path.resolve(), self.vocabulary.base)
        return stores / this_run / _digest(stamp_of(self.path), __version__)

    def _build(self, folder: Path) -> None:
        shutil.rmtree(folder.parent, ignore_errors=True)  # The store of an earlier state.
        (draft := folder.with_name("draft")).mkdir(parents=True)
        store = Store(draft)
        for chunk in self._chunks():
            store.bulk_load(chunk, RdfFormat.N_TRIPLES, lenient=True)
        store.optimize()
        del store  # The only way to close it.
        draft.rename(folder)

    def _chunks(self) -> Iterator[bytes]:
        with read_run(self.path) as run:
            for lines in batched(ntriples(run, self.vocabulary), _LINES_AT_ONCE):
                yield "".join(lines).encode()


def _digest(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=10).hexdigest()
