"""A large synthetic run, made quickly: python -m tests.support.large PATH [TRIPLES]."""

import sys
from pathlib import Path

from lmkb.store.files import build_run
from lmkb.store.metadata import Metadata

FACTS_PER_ENTITY = 10
_PREDICATES, _CLASSES, _CHILDREN = 200, 300, 3
_SYLLABLES = "ba shu mar du nab ur ish tar en lil ki sin ha mu ra bi zer ak kad el".split()  # noqa: SIM905


def entity_name(number: int) -> str:
    """Distinct for each number. Entity 0 is the seed."""
    digits, word = number, ""
    for _ in range(3):
        digits, last = divmod(digits, len(_SYLLABLES))
        word += _SYLLABLES[last]
    return f"{word.title()} {number}"


def large_run(path: Path, triples=1_000_000) -> Path:
    """Each entity has a class, three links that make a tree, one to the seed, and five literals."""
    count = triples // FACTS_PER_ENTITY
    predicates, classes = count, count + _PREDICATES
    literals = classes + _CLASSES

    def names():
        yield from ((entity_name(n), 1) for n in range(count))
        yield from ((f"property{n}" if n else "instanceOf", None) for n in range(_PREDICATES))
        yield from ((f"kind {n}", 0) for n in range(_CLASSES))
        yield from ((f"a remark on {entity_name(n).lower()}", 0) for n in range(count * 2))

    def entities():
        depths = [0]
        yield 0, 0, None
        for n in range(1, count):
            depths.append(depths[parent := (n - 1) // _CHILDREN] + 1)
            yield n, depths[n], parent

    def facts():
        for n in range(count):
            objects = [classes + n % _CLASSES, 0]
            objects += [(n * _CHILDREN + k + 1) % count for k in range(_CHILDREN)]
            objects += [literals + (n * 5 + k) % (count * 2) for k in range(5)]
            for k, value in enumerate(objects):
                predicate = k if k < 2 else 2 + (n * 7 + k) % (_PREDICATES - 2)
                yield n, predicates + predicate, value

    meta = Metadata(language="en", seeds=[entity_name(0)])
    with build_run(path, meta, force=False) as run:
        insert = run.db.executemany
        rows = ((n, *row) for n, row in enumerate(names()))
        insert("INSERT INTO name (id, text, is_entity) VALUES (?, ?, ?)", rows)
        insert(
            "INSERT INTO entity (id, depth, parent, state) VALUES (?, ?, ?, 'answered')", entities()
        )
        insert("INSERT INTO fact (subject, predicate, object) VALUES (?, ?, ?)", facts())
        run.db.execute(
            "INSERT INTO predicate (id, facts) SELECT predicate, count(*) FROM fact GROUP BY 1"
        )
    return path


if __name__ == "__main__":
    large_run(Path(sys.argv[1]), *map(int, sys.argv[2:]))
