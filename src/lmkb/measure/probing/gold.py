"""Gold files, seeded samples of them, and made-up subjects."""

import hashlib
import logging
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, cycle, islice, zip_longest

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike
from lmkb.core.iterables import grouped
from lmkb.core.names import folded
from lmkb.core.wording import counted
from lmkb.formats.importing.rows import TRIPLE_COLUMNS
from lmkb.formats.tables import Column, Row, read_table
from lmkb.formats.tables.columns import key_of
from lmkb.formats.tables.lists import names_in
from lmkb.methods.lmcrawl.questions import in_words
from lmkb.text import predicate_words

log = logging.getLogger(__name__)

MOST_GOLD_ROWS = 5_000_000
_ALIASES = Column(
    "object aliases",
    "obj aliases",
    "o aliases",
    "possible answers",
    required=False,
    positional=False,
)
_ONSETS = ("b", "br", "d", "dr", "f", "g", "gr", "h", "k", "l", "m", "n", "p", "r", "s", "t", "v")
_ENDINGS = ("ck", "ld", "lt", "n", "nd", "r", "rn", "sk", "th", "x")


@dataclass(frozen=True, slots=True)
class Pair:
    """A subject and a relation, with every true object. There may be none."""

    subject: str
    relation: str
    wording: str
    """The relation as the model is asked it."""
    objects: tuple[tuple[str, ...], ...] = ()
    """The names of each object, any of which is right."""


def read_gold(path: PathLike) -> list[Pair]:
    """Relations that differ only in style are asked alike, so they pool their objects."""
    objects: defaultdict[tuple[str, str], dict[str, list[str]]] = defaultdict(dict)
    spellings: defaultdict[str, set[str]] = defaultdict(set)
    as_words, incomplete, is_lm_kbc = cache(predicate_words), [], False
    for count, row in enumerate(read_table(path, (*TRIPLE_COLUMNS, _ALIASES))):
        if count == MOST_GOLD_ROWS:
            raise InputError(f"{path} has over {MOST_GOLD_ROWS:,} facts: give a part of it.")
        if row["subject"] and row["predicate"]:
            spellings[relation := as_words(row["predicate"])].add(row["predicate"])
            is_lm_kbc = is_lm_kbc or _is_lm_kbc(row.headings.get("subject", ""))
            known = objects[row["subject"], relation]
            for name, *aliases in _objects_in(row):
                known.setdefault(name, []).extend(aliases)
        elif row["subject"] or row["predicate"] or row["object"]:
            incomplete.append(row.line)
    if not objects:
        raise InputError(f"{path} has no row with a subject and a relation: check the file.")
    if incomplete:
        log.warning(
            f"Left out {counted(len(incomplete), 'row')} of {path} for lack of a subject or a "
            f"relation, from line {incomplete[0]} on."
        )
    word = _without_domain if is_lm_kbc else in_words
    relations = {key: (min(each), word(min(each))) for key, each in spellings.items()}
    return [
        Pair(subject, *relations[relation], tuple((name, *known[name]) for name in known))
        for (subject, relation), known in objects.items()
    ]


def _objects_in(row: Row) -> list[list[str]]:
    """The names of each object in a row. Aliases beside a list of objects are nobody's."""
    objects = names_in(row["object"])
    if len(objects) == 1:
        objects[0] += row.aliases.get("object", [])
        objects[0] += chain.from_iterable(names_in(row.get(_ALIASES.name, "")))
        objects[0] += row.aliases.get(_ALIASES.name, [])
    return [list(filter(None, names)) for names in objects if any(names)]


@cache
def _is_lm_kbc(subject_heading: str) -> bool:
    return key_of(subject_heading) == "subjectentity"


def _without_domain(relation: str) -> str:
    """LM-KBC's relations begin with the subject's class: `BandHasMember` asks for "member"."""
    _, _, rest = predicate_words(relation).partition(" ")
    return rest.removeprefix("has ") if rest and " " not in relation else in_words(relation)


def shuffled(pairs: Iterable[Pair], random_seed: int) -> list[Pair]:
    """A relation at a time in turn, so that any first part is a sample across relations.

    The order of the file has no say, and a longer sample begins with the shorter one.
    """

    def rank(*names: str) -> bytes:
        return hashlib.blake2b(repr((random_seed, names)).encode(), digest_size=8).digest()

    ranked = sorted(pairs, key=lambda pair: rank(pair.subject, pair.relation))
    by_relation = grouped(ranked, lambda pair: pair.relation)
    turns = zip_longest(*(by_relation[each] for each in sorted(by_relation, key=rank)))
    return [pair for pair in chain.from_iterable(turns) if pair]


def not_shown(pairs: Iterable[Pair], examples: Iterable[tuple[str, str]]) -> list[Pair]:
    """The pairs that no example gives away."""
    shown = {(folded(subject), folded(relation)) for subject, relation in examples}
    return [pair for pair in pairs if (folded(pair.subject), folded(pair.wording)) not in shown]


def decoys_for(pairs: Sequence[Pair], count: int, random_seed: int) -> list[Pair]:
    """Pronounceable names of nothing, each with one of the pairs' relations in turn."""
    chance = random.Random(random_seed)

    def word() -> str:
        syllables = (chance.choice(_ONSETS) + chance.choice("aeiou") for _ in range(3))
        return ("".join(syllables) + chance.choice(_ENDINGS)).capitalize()

    relations = {pair.relation: pair.wording for pair in pairs}
    return [Pair(f"{word()} {word()}", *each) for each in islice(cycle(relations.items()), count)]
