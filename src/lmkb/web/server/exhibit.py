"""A run with all that the server keeps for it."""

from collections import Counter
from pathlib import Path

from lmkb.core.names import storable
from lmkb.sparql.engine import Engine
from lmkb.web.name_index import NameIndex
from lmkb.web.served import ServedRun


class Exhibit:
    def __init__(self, name: str, engine: Engine) -> None:
        self.name = name
        self.engine = engine
        self.run = ServedRun(name, engine.path)
        self.index = NameIndex(engine.path)

    def close(self) -> None:
        self.engine.close()
        self.index.close()


def names_for(paths: list[Path]) -> list[str]:
    """A distinct name for each run: its stem, with its folder or a number if need be."""
    full = [path.absolute() for path in paths]
    stems = Counter(path.stem for path in full)
    names: list[str] = []
    for path in full:
        apart = any(other.stem == path.stem and other.parent != path.parent for other in full)
        plain = path.stem if stems[path.stem] == 1 else path.name
        wanted = storable(f"{path.parent.name}-{path.stem}" if apart else plain).strip(".") or "run"
        name, number = wanted, 1
        while name in names:
            name = f"{wanted}-{(number := number + 1)}"
        names.append(name)
    return names
