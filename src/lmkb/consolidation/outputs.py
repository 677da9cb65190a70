"""The files that a consolidation writes."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from lmkb.core.errors import InputError, unwritable
from lmkb.core.files import PathLike, check_output


@dataclass(frozen=True)
class Outputs:
    """The paths of the new runs, the list of merges and the list of doubts."""

    runs: list[Path]
    merges: Path
    doubtful: Path | None

    @classmethod
    def checked(
        cls,
        inputs: Sequence[Path],
        output: PathLike,
        doubtful: PathLike | None,
        *,
        force: bool,
        also_read: PathLike | None,
    ) -> Self:
        """Refuse before any work is done, and leave nothing behind."""
        if not inputs:
            raise InputError("There is nothing to consolidate: give at least one run.")
        folder = Path(output).expanduser()
        sources = [*inputs, *([also_read] if also_read else [])]
        if not check_output(folder, force=True).is_dir() and folder.exists():
            raise InputError(f"{folder} is a file: give a folder to write the runs into.")
        runs, merges = [folder / name for name in _file_names(inputs)], folder / "merges.csv"
        extra = None if doubtful is None else Path(doubtful).expanduser()
        if extra and extra.resolve() in {path.resolve() for path in (*runs, merges, folder)}:
            raise InputError(f"{extra} is another output already: give --doubtful its own file.")
        for target in (*runs, merges, *([extra] if extra else [])):
            if folder.exists() or target.parent.resolve() != folder.resolve():
                check_output(target, force=force, sources=sources)
        return cls(runs, merges, extra)

    def make_folder(self) -> None:
        """Make the folder that holds them."""
        try:
            self.merges.parent.mkdir(exist_ok=True)
        except OSError as error:
            raise unwritable(self.merges.parent, error) from None


def _file_names(inputs: Sequence[Path]) -> list[str]:
    """Each input's stem, with as much more of its path as tells it from the others.

    Letter case tells nothing apart, since on many disks it does not.
    """
    # Not resolved, since a link is known by its own name.
    paths = [Path(os.path.normpath(path.absolute())) for path in inputs]
    stems = [path.name if path.is_dir() else path.stem for path in paths]
    twins = Counter((path.parent, stem.casefold()) for path, stem in zip(paths, stems, strict=True))
    parts = [
        [*path.parts[1:-1], path.name if twins[path.parent, stem.casefold()] > 1 else stem]
        for path, stem in zip(paths, stems, strict=True)
    ]
    lengths = [1] * len(paths)
    while True:
        names = ["-".join(each[-length:]) for each, length in zip(parts, lengths, strict=True)]
        counts = Counter(name.casefold() for name in names)
        clashing = [place for place, name in enumerate(names) if counts[name.casefold()] > 1]
        if not clashing:
            return [f"{name}.db" for name in names]
        if all(lengths[place] >= len(parts[place]) for place in clashing):
            raise InputError(
                f"{inputs[clashing[0]]} would have the same output as another input: "
                "give each run once, or rename it."
            )
        for place in clashing:
            lengths[place] += 1
