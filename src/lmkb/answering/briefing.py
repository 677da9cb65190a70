"""What a model must be told of a run before it can write SPARQL for it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from lmkb.answering.cues import Cues
from lmkb.answering.mentions import Mention, Question
from lmkb.answering.patterns import read_query
from lmkb.answering.tracing import Tracer
from lmkb.core.records import Fact
from lmkb.core.wording import listed
from lmkb.store import browse
from lmkb.store.browse import NameCount
from lmkb.store.finding import nearest

_FACTS_READ = 2000
_LONGEST_TERM = 120
_EXAMPLES = 3
_PREDICATES, _CLASSES, _NAMES, _LINES_OF_A_NAME = 100, 40, 12, 40
_BRIEFER = 5


class Briefing:
    """Describes the part of a run that bears on one question, in the spelling of SPARQL."""

    def __init__(self, tracer: Tracer, question: Question, *, is_brief: bool) -> None:
        self._tracer, self._question, self._cues = tracer, question, Cues([question.words])
        self._run, self._spelling = tracer.run, tracer.spelling
        self._divisor = _BRIEFER if is_brief else 1

    def opening(self, mentions: list[Mention]) -> str:
        """The vocabulary, what is known of the names in the question, and the question."""
        run = self._run
        predicates = self._chosen(browse.predicate_sizes(run), _PREDICATES)
        classes = self._chosen(browse.class_sizes(run), _CLASSES)
        lines = [
            f"Predicates ({len(predicates)} of {run.count('predicates')}), each with its number "
            "of facts and an example:",
            *map(self._predicate, predicates),
            "\nClasses, each with its number of members:",
            ", ".join(f"{self._spelling.of('class', name)} {size}" for name, size in classes),
        ]
        if browse.has_taxonomy(run):
            lines.append("Classes have subclasses: write ?x a/rdfs:subClassOf* c:Name.")
        if run.meta.language not in (None, "en"):
            lines.append(f"The language of the names is {run.meta.language!r}.")
        # Each mention's best spelling comes before any second one.
        ranked = sorted(
            (at, order) for order, m in enumerate(mentions) for at in range(len(m.names))
        )
        names = dict.fromkeys(mentions[order].names[at] for at, order in ranked)
        lines.append("\nFacts around the names that the question may mean:")
        lines += self._profiles(names) or ["(No name in the question is known.)"]
        return "\n".join([*lines, f"\nQuestion: {self._question.text}"])

    def names_in(self, sparql: str) -> str:
        """For a query that found nothing: the names that the run lacks, and facts of the rest."""
        query, vocabulary = read_query(sparql), self._tracer.engine.vocabulary
        meanings = self._tracer.meanings(query)
        terms = [
            term for p in query.patterns for term in (p.subject, p.object, p.steps[0].predicate)
        ]
        lines: list[str] = []
        known: dict[str, None] = {}
        for spelt in list(dict.fromkeys(each for each in terms if meanings.get(each)))[:_NAMES]:
            term = meanings[spelt]
            assert term
            kind, name = vocabulary.name_of(term.value) or ("literal", term.value)
            if term.type == "uri" and kind == "literal":
                continue
            kinds = browse.kinds_of(self._run, name)
            if kind not in kinds and not term.datatype:
                lines.append(f"There is no {kind} {spelt}.")
            if kind in ("entity", "literal"):
                known |= dict.fromkeys([name] if kinds else self._nearest(kind, name))
            elif kind not in kinds and (near := self._nearest(kind, name)):
                lines.append(f"Similar: {', '.join(self._spelling.of(kind, x) for x in near)}")
        return "\n".join([*lines, *self._profiles(known)])

    def _nearest(self, kind: str, name: str) -> list[str]:
        run = self._run
        match kind:
            case "predicate":
                return nearest(run.names("predicates"), name)
            case "class":
                return nearest(run.names("classes"), name)
        return nearest(run.names("entities" if kind == "entity" else "literals"), name)

    def _chosen(self, sizes: list[NameCount], most: int) -> list[NameCount]:
        """Up to half for their likeness to the question, and the commonest for the rest."""
        most //= self._divisor
        worth = {each: self._cues.fit(each.name) * math.log1p(each.facts) for each in sizes}
        alike = sorted(sizes, key=worth.__getitem__, reverse=True)[: most // 2]
        return list(dict.fromkeys([*alike, *sizes]))[:most]

    def _predicate(self, counted: NameCount) -> str:
        line = f"{self._spelling.of('predicate', counted.name)} {counted.facts}"
        for fact in browse.facts_with(self._run, counted.name, 1, 0):
            value = self._spelling.of_object(fact)
            line += f": {_cut(self._subject(fact))} -> {_cut(value)}"
            if value.endswith(("xsd:integer", "xsd:decimal")) and f'"{fact.object}"' not in value:
                line += f" for {_cut(fact.object)!r}"  # Only its words tell the unit.
        return line

    def _profiles(self, names: Iterable[str]) -> list[str]:
        chosen = list(names)[: _NAMES // self._divisor]
        return [line for name in chosen for line in self._profile(name)]

    def _profile(self, name: str) -> Iterator[str]:
        most = _LINES_OF_A_NAME // self._divisor
        for predicate, facts in self._grouped(
            self._run.facts(subject=name, limit=_FACTS_READ), most
        ):
            values = _some(map(self._spelling.of_object, facts))
            yield f"{self._subject(facts[0])} {predicate} {values}"
        pointing = self._run.facts(object=name, limit=_FACTS_READ)
        for predicate, facts in self._grouped(pointing, most // 3):
            subjects = _some(map(self._subject, facts))
            yield f"{subjects} {predicate} {self._spelling.of_object(facts[0])}"

    def _grouped(self, facts: Iterable[Fact], most: int) -> list[tuple[str, list[Fact]]]:
        """Facts by predicate: first those worded like the question, and then the fullest."""
        groups: defaultdict[str, list[Fact]] = defaultdict(list)
        for fact in facts:
            groups[fact.predicate].append(fact)
        order = sorted(groups, key=lambda name: (-self._cues.fit(name), -len(groups[name]), name))
        return [(self._spelling.of("predicate", name), groups[name]) for name in order[:most]]

    def _subject(self, fact: Fact) -> str:
        return self._spelling.of("entity", fact.subject)


def _some(terms: Iterable[str]) -> str:
    return listed([*map(_cut, terms)], _EXAMPLES)


def _cut(term: str) -> str:
    return term if len(term) <= _LONGEST_TERM else f"{term[:_LONGEST_TERM]}…"
