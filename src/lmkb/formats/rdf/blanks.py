"""Names for blank nodes that follow from the graph, and not from the order of its file.

RDF's own canonical form does this too, but takes factorial time on some small graphs.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from hashlib import blake2b

_MOST_ROUNDS = 10

Edges = dict[str, list[tuple[str, str]]]
"""For each blank node, the text of each statement on it, and any blank node at the other end."""


def numbered(statements: Iterable[tuple[str, str, str, str | None]]) -> dict[str, str]:
    """`_:b1`, `_:b2`, … for each blank node. A statement ends with its language if it has text."""
    edges: Edges = defaultdict(list)
    for subject, predicate, value, language in statements:
        start = subject if subject.startswith("_:") else ""
        end = value if language is None and value.startswith("_:") else ""
        if start:
            edges[start].append((repr(("to", predicate, None if end else (value, language))), end))
        if end:
            edges[end].append((repr(("from", predicate, None if start else subject)), start))
    digests = _digests(edges)
    sizes = Counter(digests.values())
    names: dict[str, str] = {}
    # Nodes with equal digests are told apart by the node from which they are reached.
    stack = sorted(edges, key=lambda node: (sizes[digests[node]], digests[node]), reverse=True)
    while stack:
        if (node := stack.pop()) not in names:
            names[node] = f"_:b{len(names) + 1}"
            ends = sorted((text, digests[end], end) for text, end in edges[node] if end)
            stack.extend(end for _, _, end in ends)
    return names


def _digests(edges: Edges) -> dict[str, bytes]:
    """A digest of each node's surroundings, which reach one step further in each round."""
    digests = dict.fromkeys(edges, b"")
    for _ in range(_MOST_ROUNDS):
        kinds = len(set(digests.values()))
        views = (sorted((text, digests.get(end, b"")) for text, end in x) for x in edges.values())
        fresh = [blake2b(repr(view).encode(), digest_size=16).digest() for view in views]
        digests = dict(zip(edges, fresh, strict=True))
        if len(set(fresh)) == kinds:
            break
    return digests
