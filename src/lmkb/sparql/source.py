"""A run as the N-Triples that Oxigraph loads: the statements of an export, in any order."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from lmkb.core.iterables import batched
from lmkb.core.progress import Advance
from lmkb.core.records import Fact
from lmkb.formats.rdf import Vocabulary, statements
from lmkb.formats.rdf.syntax import as_ntriples
from lmkb.formats.rdf.vocabulary import TYPE
from lmkb.store.ntriples import fact_blocks
from lmkb.store.run import Run

_BLOCK = 10_000


def ntriples_file(run: Run, vocabulary: Vocabulary, advance: Advance) -> io.BufferedReader:
    """A file whose lines are made as it is read. `advance` is told of the facts among them."""
    return io.BufferedReader(_Blocks(_blocks(run, vocabulary, advance)))


def _blocks(run: Run, vocabulary: Vocabulary, advance: Advance) -> Iterator[bytes]:
    facts: Iterable[Fact] = ()
    if run.meta.schema:  # Typed values take Python to read.
        facts = _reported(run.facts(), advance)
    else:
        for block, count in fact_blocks(run, vocabulary.iri, TYPE):
            yield block
            advance(count)
    for lines in batched(as_ntriples(statements(run, vocabulary, facts=facts), vocabulary), _BLOCK):
        yield "".join(lines).encode()


def _reported(facts: Iterable[Fact], advance: Advance) -> Iterator[Fact]:
    for block in batched(facts, _BLOCK):
        yield from block
        advance(len(block))


class _Blocks(io.RawIOBase):
    """Blocks of bytes, read as one file."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._block = blocks, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self._block.readinto(buffer):
            return size
        self._block = io.BytesIO(next(self._blocks, b""))
        return self._block.readinto(buffer)
