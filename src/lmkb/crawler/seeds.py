"""The seeds of a crawl, from a user's arguments and file."""

import os
from collections.abc import Iterable

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike
from lmkb.core.names import canonical
from lmkb.formats.seeds import read_seeds

MAX_SEED_CHARACTERS = 1000
_FILE_ENDINGS = (".db", ".txt", ".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".toml")


def gather_seeds(seeds: str | Iterable[str], file: PathLike | None) -> list[str]:
    """The seeds that are named or in the file, each once and in its canonical spelling."""
    named = [seeds] if isinstance(seeds, str) or not isinstance(seeds, Iterable) else list(seeds)
    for seed in named:
        if not isinstance(seed, str):
            raise InputError(
                f"A seed is a name, not {seed!r:.80}: give text, or () and a seeds_file."
            )
        # As in `lmkb resume *.db`. A seed is paid for, and can never be taken out of a run.
        # Path.is_file would raise for a name that is too long for a file.
        if seed.lower().endswith(_FILE_ENDINGS) and os.path.isfile(seed):  # noqa: PTH113
            raise InputError(
                f"{seed} is a file, where a seed was expected: name one run only, and give a "
                "file of seeds as --seeds-file."
            )
    given = [*named, *(read_seeds(file) if file else ())]
    for seed in given:
        if not canonical(seed):
            raise InputError('A seed is empty: give the name of an entity, such as "Marie Curie".')
        if len(seed) > MAX_SEED_CHARACTERS:
            raise InputError(f"A seed is over {MAX_SEED_CHARACTERS:,} characters: give a name.")
    return list(dict.fromkeys(map(canonical, given)))
