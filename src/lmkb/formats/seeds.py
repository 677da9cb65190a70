"""A file of seeds: a plain list, or a table with a column of names."""

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike
from lmkb.formats.tables import Column, read_table

_SEED = Column("seed", "seeds", "name", "names", "entity", "entities", "subject", "subjects")


def read_seeds(path: PathLike) -> list[str]:
    """The names in a file of seeds, in its order."""
    if not (seeds := [row["seed"] for row in read_table(path, [_SEED]) if row["seed"]]):
        raise InputError(f"{path} holds no seed: write one name to a line.")
    return seeds
