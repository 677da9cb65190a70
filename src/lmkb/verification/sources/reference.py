"""A file of trusted triples."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from lmkb.alignment.runs import align
from lmkb.core.errors import InputError
from lmkb.core.iterables import batched
from lmkb.core.tasks import heed_ctrl_c
from lmkb.formats.open import open_run
from lmkb.store.descriptions import are_namesakes, description_of
from lmkb.store.evidence import subjects_of
from lmkb.store.lookups import Index
from lmkb.store.notes import aliases_of, all_aliases
from lmkb.store.run import Run
from lmkb.text import name_key, read_name, same_predicate
from lmkb.text.descriptions import is_telling
from lmkb.text.searchable import filing_keys, finding_keys
from lmkb.verification.namesakes import Fit, choose, why_none_fits, with_description
from lmkb.verification.source import Finding, OnFinding, Subject
from lmkb.verification.stated import Stated, Statement
from lmkb.verification.statements import StatementMatcher

_CONTAINING = ("country", "state", "region", "province", "located in", "part of", "capital of")
_MOST_HOPS = 3
_REMEMBERED = 10_000
_REMEMBERED_SUBJECTS = 20
_FACTS_AT_ONCE = 100


class FileSource:
    """Checks facts against a file of trusted triples."""

    def __init__(self, run: Run, matcher: StatementMatcher) -> None:
        self.name = run.path.resolve().name
        self.method = {"version": _version(run.path)}
        self._run, self._matcher = run, matcher
        predicates = list(run.names("predicates"))
        self._naming = [each for each in predicates if same_predicate(each, "alias")]
        self._containing = {
            each for each in predicates if any(same_predicate(each, one) for one in _CONTAINING)
        }
        self._names = lru_cache(_REMEMBERED)(self._look_up_names)
        self._within = lru_cache(_REMEMBERED)(self._look_up_places)
        self._around = lru_cache(_REMEMBERED)(self._look_up_around)
        # A hub is a candidate for each name that adds to its own.
        self._stated = lru_cache(_REMEMBERED_SUBJECTS)(self._look_up_statements)
        self._index = Index(self._keys())

    def close(self) -> None:
        """Remove the scratch index of names."""
        self._index.close()

    async def check(self, subjects: Sequence[Subject], report: OnFinding) -> None:
        for subject in subjects:
            candidates = self._candidates(subject)
            chosen = self._choose(subject, candidates)
            stated = self._stated(*chosen or ())
            title = self._run.names_in_file.get(chosen[0], chosen[0]) if chosen else ""
            nothing = Finding("unknown", why_none_fits(candidates, "subject"))
            for some in batched(subject.unchecked, _FACTS_AT_ONCE):
                for each in some:
                    found = self._matcher.check(each, title, stated) if chosen else nothing
                    report(each.fact, found)
                await heed_ctrl_c()

    def _keys(self) -> Iterator[tuple[str, str]]:
        run, language = self._run, self._matcher.language
        for subject in subjects_of(run):
            yield from ((key, subject) for key in filing_keys(read_name(subject, language)))
        naming = (run.facts(predicate=each) for each in self._naming)
        stated = ((fact.subject, fact.object) for facts in naming for fact in facts)
        for pairs in (all_aliases(run), stated):
            for subject, alias in pairs:
                yield from ((key, subject) for key in filing_keys(read_name(alias, language)))

    def _candidates(self, subject: Subject) -> list[list[str]]:
        """The things that the subject may be, each with all its spellings in the file."""
        language = self._matcher.language
        for name in (subject.name, *subject.aliases):
            ours = read_name(name, language)
            things: dict[str, list[str]] = {}
            for found in self._index.find(finding_keys(ours)):
                names = (read_name(each, language) for each in self._names(found))
                if any(ours.against(each) == "same" for each in names):
                    things.setdefault(name_key(found, language), []).append(found)
            if things:
                return list(things.values())
        return []

    def _choose(self, subject: Subject, candidates: list[list[str]]) -> list[str] | None:
        language = self._matcher.language
        for spellings in candidates:
            # The very name is proof enough: a model may be wrong in all that it says.
            if read_name(spellings[0], language).whole & read_name(subject.name, language).whole:
                if not subject.has_namesakes or is_telling(subject.name):
                    return spellings
                candidates = [spellings]  # It must bear out something.
                break
        return choose(candidates, (self._fit(subject, each) for each in candidates))

    def _fit(self, subject: Subject, spellings: list[str]) -> Fit:
        fit = self._matcher.fit(subject.known, stated := self._stated(*spellings))
        if not subject.description:
            return fit
        about = f"{spellings[0]} {description_of(self._run, spellings[0]) or ''}"
        return with_description(fit, subject, about, stated.first_values())

    def _look_up_statements(self, *spellings: str) -> Stated:
        statements = [
            Statement(
                self._names(fact.predicate), self._names(fact.object), self._within(fact.object)
            )
            for spelling in spellings
            for fact in self._run.facts(subject=spelling)
            if fact.object.strip()
        ]
        return Stated(statements, self._matcher.language)

    def _look_up_names(self, name: str) -> list[str]:
        stated = (self._run.facts(subject=name, predicate=each) for each in self._naming)
        return [name, *aliases_of(self._run, name), *(f.object for each in stated for f in each)]

    def _look_up_places(self, name: str) -> list[str]:
        found, layer = set(), {name}
        for _ in range(_MOST_HOPS if self._containing else 0):
            layer = set().union(*map(self._around, layer))
            found |= layer
        return [alias for place in found for alias in self._names(place)]

    def _look_up_around(self, name: str) -> set[str]:
        facts = self._run.facts(subject=name)
        return {fact.object for fact in facts if fact.predicate in self._containing}


@contextmanager
def open_reference(
    path: Path, matcher: StatementMatcher, checked: Run | None
) -> Iterator[FileSource]:
    """Open a file of trusted triples as a source, with the titles of the `checked` run."""
    with open_run(path) as run:
        if not run.count("triples"):
            raise InputError(f"{path} has no triples to check against: give a file that has some.")
        if checked:
            align([run], fixed=checked)
            matcher = replace(matcher, are_namesakes=partial(_are_two_entities, checked, run))
        with closing(FileSource(run, matcher)) as reference:
            yield reference


def _are_two_entities(checked: Run, reference: Run, claim: str, value: str) -> bool:
    """A value that is a mere literal in the reference may mean any bearer of its name."""
    return are_namesakes(claim, value, [checked, reference]) and bool(reference.entity(value))


def _version(path: Path) -> list[tuple[int, int]]:
    """Changes when the file does, or a file in the folder."""
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return [(each.st_size, each.st_mtime_ns) for each in map(Path.stat, files)]
