"""How often `verify` supports true triples in other spellings, and triples with a swapped object.

The gold file's subjects are split in two. Rules may be changed with the `tuning` half in view,
which `python -m benchmarks.matching` prints the mistakes of. The `test` half is only counted.
"""

import json
import random
import re
import tempfile
import unicodedata
import zlib
from collections import defaultdict
from pathlib import Path

import lmkb
from benchmarks.harness import Result
from tests.support.servers import SHARED
from tests.support.verdicts import csv_of, run_of, verdicts

GOLD = SHARED / "data" / "lm-kbc" / "train.jsonl"
UNITS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
INITIAL = r"\b\w"
WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}

# What programs and people do to a name, by the standard library rather than by lmkb's own tables.
# Some lose letters, as the ASCII codec does with ł, and no rule can undo that.
NAME_CHANGES = [
    str.upper,
    str.lower,
    str.title,
    lambda name: unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode() or name,
    lambda name: unicodedata.normalize("NFD", name),
    lambda name: name.translate(WIDE),
    lambda name: name.replace(" ", "_"),
    lambda name: name.replace(" ", "-"),
    lambda name: name.replace(" ", "\u00a0"),
    lambda name: name.replace("-", " ").replace("'", "’"),
    lambda name: name.replace("-", "–").replace(" and ", " & "),
    lambda name: re.sub(r"[^\w\s]", "", name) or name,
]
ADDITIONS = [
    str,
    lambda name: name[4:] if name.lower().startswith("the ") else f"the {name}",
    lambda name: f"{name[4:]}, The" if name.startswith("The ") else f"{name}.",
    lambda name: f"“{name}”",
    lambda name: f"{name} ({''.join(re.findall(INITIAL, name)).upper()})",
    lambda name: f"{name} [1]",
    lambda name: f"{name} (as of 2023)",
]
NUMBER_CHANGES = [
    lambda number: UNITS[number] if number < len(UNITS) else f"{number:,}",
    lambda number: UNITS[number].title() if number < len(UNITS) else f"{number} (total)",
    lambda number: f"{number:.1f}",
    lambda number: f"{number:02}",
    lambda number: f"{number:+}",
    lambda number: f"{number:.3e}",
    lambda number: f"{number} in total",
    lambda number: str(number).translate(WIDE),
]
STYLES = [
    " ".join,
    "_".join,
    "-".join,
    "".join,
    lambda words: "_".join(words).upper(),
    lambda words: words[0] + "".join(map(str.title, words[1:])),
]
# Other words for each relation, as a model might choose them. They are model-written.
SYNONYMS = {
    "BandHasMember": ["bandMembers", "lineup"],
    "CityLocatedAtRiver": ["river", "locatedOn"],
    "CompanyHasParentOrganisation": ["parentCompany", "ownedBy"],
    "CompoundHasParts": ["composedOf", "elements"],
    "CountryBordersCountry": ["borders", "neighboringCountries"],
    "CountryHasOfficialLanguage": ["officialLanguages", "language"],
    "CountryHasStates": ["states", "administrativeDivisions"],
    "FootballerPlaysPosition": ["position", "playsAs"],
    "PersonCauseOfDeath": ["diedOf", "deathCause"],
    "PersonHasAutobiography": ["memoir", "wrote"],
    "PersonHasEmployer": ["worksFor", "affiliation"],
    "PersonHasNoblePrize": ["nobelPrize", "award"],
    "PersonHasNumberOfChildren": ["childrenCount", "children"],
    "PersonHasPlaceOfDeath": ["deathPlace", "diedIn"],
    "PersonHasProfession": ["occupation", "worksAs"],
    "PersonHasSpouse": ["marriedTo", "partner"],
    "PersonPlaysInstrument": ["instruments", "plays"],
    "PersonSpeaksLanguage": ["languagesSpoken", "fluentIn"],
    "RiverBasinsCountry": ["basinCountries", "flowsThrough"],
    "SeriesHasNumberOfEpisodes": ["episodeCount", "episodes"],
    "StateBordersState": ["borders", "adjacentTo"],
}


def gold_triples():
    rows = map(json.loads, GOLD.read_text("utf-8").splitlines())
    return [
        (row["SubjectEntity"], row["Relation"], value)
        for row in rows
        for value in row["ObjectEntities"]
        if value
    ]


def half(triples, name):
    return [each for each in triples if zlib.crc32(each[0].encode()) % 2 == (name == "test")]


def respelt(triple, chance):
    """Subject, predicate and object all change, and a name may get an addition too."""

    def name(text):
        return chance.choice(ADDITIONS)(chance.choice(NAME_CHANGES)(text))

    subject, relation, value = triple
    words = [word.lower() for word in re.findall("[A-Z][a-z]*", relation)]
    # The relation is whole, or lacks its subject's class, or "has" as well.
    words = words[chance.randrange(3 if words[1] == "has" else 2) :]
    value = chance.choice(NUMBER_CHANGES)(int(value)) if value.isdecimal() else name(value)
    return name(subject), chance.choice(STYLES)(words), value


def swapped(triples, gold, chance):
    """Each triple with the object of another subject of its relation, unless that is true too."""
    true, pool = set(gold), defaultdict(list)
    for _, relation, value in triples:
        pool[relation].append(value)
    return [
        (subject, relation, chance.choice(others))
        for subject, relation, _ in triples
        if (others := [each for each in pool[relation] if (subject, relation, each) not in true])
    ]


def checked(triples, trusted, **settings):
    with tempfile.TemporaryDirectory() as folder:
        run = run_of(triples, Path(folder, "claims.db"))
        lmkb.verify(run, trusted, **settings)
        return verdicts(run)


def claims(part):
    chance, gold = random.Random(0), gold_triples()
    triples = half(gold, part)
    true = [respelt(each, chance) for each in triples]
    false = [respelt(each, chance) for each in swapped(triples, gold, chance)]
    reworded = [(s, chance.choice(SYNONYMS[relation]), o) for s, relation, o in triples]
    return true, false, reworded


def share(found, verdict="supported"):
    count = sum(each[3] == verdict for each in found)
    return count / len(found), f"{count / len(found):.1%} ({count:,} of {len(found):,})"


def run(scratch):
    trusted = csv_of(gold_triples(), scratch / "trusted.csv")
    for part in ("tuning", "test"):
        true, false, reworded = claims(part)
        rate, figure = share(found := checked(true, trusted))
        yield Result(f"{part}: respelt and supported", figure, "at least 95%", rate >= 0.95)
        yield Result(f"{part}: respelt and contradicted", share(found, "contradicted")[1])
        rate, figure = share(checked(false, trusted))
        yield Result(f"{part}: swapped and supported", figure, "at most 2%", rate <= 0.02)
        plain = checked(true, trusted, matching="plain")
        yield Result(f"{part}: respelt and supported, plain matching", share(plain)[1])
        other_words = checked(reworded, trusted)
        yield Result(f"{part}: predicate in other words and supported", share(other_words)[1])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        trusted = csv_of(gold_triples(), Path(scratch, "trusted.csv"))
        true, false, _ = claims("tuning")
        print(*(each for each in checked(true, trusted) if each[3] != "supported"), sep="\n")
        print(*(each for each in checked(false, trusted) if each[3] == "supported"), sep="\n")
