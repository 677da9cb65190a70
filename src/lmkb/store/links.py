"""Which predicates lead to a name, for a crawl that follows only some of them."""

import json
from collections.abc import Sequence

from lmkb.store.run import NAME_ID, Run


def is_object_of(run: Run, name: str, predicates: Sequence[str]) -> bool:
    """Whether a fact with one of these predicates has this object."""
    query = f"""SELECT 1 FROM json_each(?) wanted CROSS JOIN name p ON p.text = wanted.value
                CROSS JOIN fact f ON f.object = {NAME_ID} AND f.predicate = p.id LIMIT 1"""
    return run.db.execute(query, (json.dumps(predicates), name)).fetchone() is not None


def forget_literal(run: Run, name: str) -> None:
    """Take the label off a literal, so that it can be classified."""
    run.db.execute("UPDATE name SET is_entity = NULL WHERE text = ? AND is_entity = 0", (name,))
