"""What a run's own graph says about an entity, from index lookups."""

import json
from collections.abc import Iterator, Sequence

from lmkb.core.records import Entity
from lmkb.store.run import NAME_ID, Run
from lmkb.store.sql import read_number

_NEIGHBOURS = 100
_LAST_CHARACTER = "\U0010ffff"

# The facts in one subject's reply, under whatever subject the model stated them.
_SPEAKER = f"""entity speaker CROSS JOIN fact f
    ON speaker.id = {NAME_ID} AND (f.subject = speaker.id OR f.asked = speaker.id)"""
_CHILD = "SELECT 1 FROM entity WHERE id = f.object AND parent = speaker.id"
# Deeper subjects do not count, so that the answer stays the same as the crawl goes on.
_NEW_OBJECTS = f"""
    SELECT (SELECT text FROM name WHERE id = f.object), EXISTS ({_CHILD}) FROM {_SPEAKER}
    WHERE f.predicate IS NOT {NAME_ID} AND NOT EXISTS (
        SELECT 1 FROM fact same
        CROSS JOIN entity other ON other.id = coalesce(same.asked, same.subject)
        WHERE same.predicate = f.predicate AND same.object = f.object
          AND same.id != f.id AND other.depth <= speaker.depth)
"""
_ASKED_NEIGHBOURS = f"""
    SELECT text FROM (
        SELECT * FROM (SELECT id, text FROM name WHERE text >= :first AND text < :name
                       ORDER BY text DESC LIMIT {_NEIGHBOURS})
        UNION ALL
        SELECT * FROM (SELECT id, text FROM name WHERE text > :name AND text < :last
                       ORDER BY text LIMIT {_NEIGHBOURS}))
    CROSS JOIN entity USING (id)
    WHERE state IN ('answered', 'empty')
"""


class GraphQueries:
    """The questions that guards ask about a run's graph."""

    def __init__(self, run: Run) -> None:
        self._db = run.db
        self._class_predicate = run.class_predicate

    def ancestors(self, entity: Entity) -> Iterator[Entity]:
        """Its parent, that one's parent and so on, up to a seed or an entity that was released."""
        query = f"""SELECT depth, (SELECT text FROM name WHERE id = parent AND NOT released)
                    FROM entity WHERE id = {NAME_ID}"""
        for _ in range(entity.depth or 0):  # bounded, in case a file's parents form a ring
            if entity.parent is None:
                return
            if not (row := self._db.execute(query, (entity.parent,)).fetchone()):
                return
            entity = Entity(entity.parent, *row)
            yield entity

    def new_objects(self, subject: str) -> Iterator[tuple[str, bool]]:
        """The objects of what only this subject says, its classes aside, each with whether it
        is an entity that the subject brought into the run."""
        return self._db.execute(_NEW_OBJECTS, (subject, self._class_predicate))

    def children(self, subject: str) -> int:
        """The number of entities that a subject brought into the run."""
        query = f"SELECT count(DISTINCT f.object) FROM {_SPEAKER} WHERE EXISTS ({_CHILD})"
        return read_number(self._db, query, subject)

    def mentions_entity_within(self, subject: str, depth: int) -> bool:
        """Whether a subject's facts name an entity at this depth or less."""
        query = f"""SELECT 1 FROM {_SPEAKER} CROSS JOIN entity named ON named.id = f.object
                    WHERE named.depth <= ?"""
        return bool(self._db.execute(query, (subject, depth)).fetchone())

    def listed_with(self, subject: str, thing: str) -> list[str]:
        """All that a subject gives under the predicates that it gives this object under."""
        query = f"""SELECT text FROM fact f CROSS JOIN fact other USING (subject, predicate)
                    CROSS JOIN name ON name.id = other.object
                    WHERE f.subject = {NAME_ID} AND f.object = {NAME_ID}"""
        return [text for (text,) in self._db.execute(query, (subject, thing))]

    def count_entities(self, names: Sequence[str]) -> int:
        """How many of these names are entities."""
        query = """SELECT count(*) FROM json_each(?) CROSS JOIN name ON text = value
                   CROSS JOIN entity ON entity.id = name.id"""
        return read_number(self._db, query, json.dumps(names))

    def asked_neighbours(self, name: str, prefix: str) -> list[str]:
        """Asked subjects that begin with the prefix and sort next to the name."""
        bounds = {"first": prefix, "last": prefix + _LAST_CHARACTER, "name": name}
        return [text for (text,) in self._db.execute(_ASKED_NEIGHBOURS, bounds)]

    def waiting(self) -> int:
        """The number of entities that wait to be asked."""
        return read_number(self._db, "SELECT count(*) FROM entity WHERE state = 'waiting'")

    def layers_asked(self) -> int:
        """The number of layers down to the deepest answered subject."""
        query = "SELECT coalesce(max(depth) + 1, 0) FROM entity WHERE state = 'answered'"
        return read_number(self._db, query)
