"""Names whose embeddings are close."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lmkb.core.errors import needs_extra
from lmkb.models.embeddings.embedder import Embed
from lmkb.models.embeddings.encoder import Vectors

_NEIGHBOURS = 16
_EXACT_UP_TO = 4_000
_LINKS = 16
_BREADTH = 32


def close_pairs(texts: Sequence[str], embed: Embed, least: float) -> list[tuple[int, int]]:
    """Pairs of positions with at least this cosine, closest first.

    Equal texts in equal order give an equal answer.
    """
    if len(texts) < 2:
        return []
    with needs_extra("embeddings", "Consolidating without --lexical"):
        import faiss
    vectors = embed(texts)
    cosines, found = _search(faiss, vectors)
    rows, columns = np.nonzero((found >= 0) & (cosines >= least))
    others = found[rows, columns]
    low, high = np.minimum(rows, others), np.maximum(rows, others)
    order = np.lexsort((high, low, -cosines[rows, columns].round(3)))
    pairs = zip(low[order].tolist(), high[order].tolist(), strict=True)
    return [(first, second) for first, second in dict.fromkeys(pairs) if first != second]


def _search(faiss: Any, vectors: Vectors) -> Any:
    if len(vectors) <= _EXACT_UP_TO:
        index = faiss.IndexFlatIP(vectors.shape[1])
    else:
        index = faiss.IndexHNSWFlat(vectors.shape[1], _LINKS, faiss.METRIC_INNER_PRODUCT)
        index.hnsw.efConstruction = index.hnsw.efSearch = _BREADTH
    threads = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1)  # With more, the index's shape would depend on their timing.
    try:
        index.add(vectors)
        return index.search(vectors, _NEIGHBOURS + 1)
    finally:
        faiss.omp_set_num_threads(threads)
