"""Vectors for strings, each computed once and then kept in the user's cache folder."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from lmkb.core import progress
from lmkb.core.files import cache_folder
from lmkb.core.iterables import batched
from lmkb.models.embeddings.encoder import Vectors, encode
from lmkb.models.embeddings.files import ENGLISH_MODEL, MULTILINGUAL_MODEL, locate
from lmkb.store.vectors import VectorCache

Embed = Callable[[Sequence[str]], Vectors]
MapBlocks = Callable[[Callable[[list[str]], Vectors], list[list[str]]], Iterable[Vectors]]
"""Like `map`: it applies a function to each block, here or on a cluster, and keeps the order."""

_BLOCK = 1024


def default_model(languages: Iterable[str | None]) -> str:
    """The English model, unless some run is known to be in another language."""
    english = all(code[:2].lower() == "en" for code in languages if code)
    return ENGLISH_MODEL if english else MULTILINGUAL_MODEL


class Embedder:
    """Embeds texts with the model `name`, which is a hub repository or a folder."""

    def __init__(self, name: str, map_blocks: MapBlocks | None = None) -> None:
        self.name = name
        self._map_blocks: MapBlocks = map_blocks or map

    def __call__(self, texts: Sequence[str]) -> Vectors:
        """One unit vector for each text, as the rows of an array."""
        rows = {text: row for row, text in enumerate(texts)}
        vectors = np.empty((0, 0), np.float32)
        for block, found in self._vectors(list(rows)):
            if not vectors.size:
                vectors = np.empty((len(texts), found.shape[1]), np.float32)
            vectors[[rows[text] for text in block]] = found
        return vectors if len(rows) == len(texts) else vectors[[rows[text] for text in texts]]

    def _vectors(self, texts: list[str]) -> Iterator[tuple[list[str], Vectors]]:
        missing = []
        for block in batched(texts, _BLOCK):
            if known := self._cache.find(block):
                numbers = np.frombuffer(b"".join(known.values()), "<f4")
                yield list(known), numbers.reshape(len(known), -1)
            missing += [text for text in block if text not in known]
        if not missing:
            return
        blocks = list(batched(sorted(missing, key=len), _BLOCK))
        with progress.step("Embedding names", len(missing), "names") as advance:
            computed = self._map_blocks(partial(encode, self.name), blocks)
            for block, vectors in zip(blocks, computed, strict=True):
                self._cache.keep(zip(block, map(bytes, vectors.astype("<f4")), strict=True))
                advance(len(block))
                yield block, vectors

    @cached_property
    def _cache(self) -> VectorCache:
        return VectorCache(cache_folder("vectors") / f"{locate(self.name).fingerprint()}.db")
