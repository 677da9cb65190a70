"""Lookups: the few shapes of query among which a small model can be trusted to choose.

One goes from a name along a predicate, or along two, or back to the subjects that have the name
as a value, or to those that have two such values. For a question of yes or no, it goes from one
name to another. Each is made from facts, and so finds some.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, combinations, permutations, product

from lmkb.answering.cues import Cues
from lmkb.answering.mentions import Mention, Question
from lmkb.answering.spelling import Spelling
from lmkb.core.records import Fact
from lmkb.store.run import Run
from lmkb.text import predicate_key, without_brackets, words

_MENTIONS = 4
_FACTS_READ = 2000
_NEIGHBOURS = 50
# What a lookup's rank gains or loses, beside the fit of its predicates, which is from 0 to 1.
_PROPER_NAME, _SECOND_NAME, _BACKWARDS, _SECOND_STEP, _QUESTIONS_OWN = 1, 0.75, -0.1, -0.5, 0.25
_WHOLE_OBJECT = 0.2

Group = list[Fact]
"""The facts on one side of a name whose predicates are wordings of one relation."""


@dataclass(frozen=True)
class Lookup:
    """The patterns of a query, and one of its answers."""

    rank: float
    mentions: list[Mention]
    patterns: list[str]
    example: str
    example_facts: list[Fact]
    has_namesakes: bool = False
    """Its subjects may be different things, so each answer must say which it is about."""

    def sparql(self, *, counting: bool) -> str:
        """The query for all values of ?answer, or for their number."""
        subject = "?subject " if self.has_namesakes else ""
        value = "(COUNT(DISTINCT ?answer) AS ?count)" if counting else "?answer"
        lines = [f"SELECT DISTINCT {subject}{value} WHERE {{"]
        lines += (*(f"  {pattern}" for pattern in self.patterns), "}")
        if subject:
            lines.append(f"{'GROUP BY ?subject ' if counting else ''}ORDER BY ?subject")
        return "\n".join(lines)


class LookupFinder:
    """Finds the lookups in a run that may answer one question."""

    def __init__(
        self, run: Run, spelling: Spelling, question: Question, relations: Iterable[list[str]]
    ) -> None:
        """`relations` are other words for what the question asks."""
        self._run, self._spelling, self._question = run, spelling, question
        self._relations = list(relations)

    def around(self, mentions: list[Mention]) -> list[Lookup]:
        """Those that begin at these names, likeliest first."""
        mentions = mentions[:_MENTIONS]
        incoming = [self._groups("object", mention.names) for mention in mentions]
        found: list[Lookup] = []
        for mention, groups in zip(mentions, incoming, strict=True):
            cues = _QuestionCues(self._question, [mention], self._relations)
            if self._question.words[0] != "whose":
                found += self._forwards(mention, cues)
            fitting = (group for group in groups if cues.fit(group))
            found += (self._backwards([mention], [group], cues) for group in fitting)
        for (first, ours), (second, theirs) in combinations(
            zip(mentions, incoming, strict=True), 2
        ):
            if _are_apart(first, second):
                cues = _QuestionCues(self._question, [first, second], self._relations)
                meeting = (pair for pair in product(ours, theirs) if _common_subjects(pair))
                found += (self._backwards([first, second], list(pair), cues) for pair in meeting)
        return sorted(found, key=lambda lookup: -lookup.rank)

    def between(self, mentions: list[Mention]) -> list[Lookup]:
        """Those of one fact, which has one name as its subject and another in its object."""
        found = []
        for first, second in permutations(mentions[:_MENTIONS], 2):
            if not _are_apart(first, second):
                continue
            cues = _QuestionCues(self._question, [first, second], self._relations)
            names, wanted = set(second.names), set(words(second.text))
            for fact in chain.from_iterable(self._groups("subject", first.names)):
                own = set(words(fact.object))
                if fact.object in names or wanted <= own:
                    rank = cues.fit([fact]) + len(wanted & own) / len(wanted | own) * _WHOLE_OBJECT
                    subject = self._spelling.of("entity", fact.subject)
                    pattern = f"{subject} {self._path([fact])} {self._spelling.of_object(fact)} ."
                    found.append(Lookup(rank, [first, second], [pattern], fact.object, [fact]))
        return sorted(found, key=lambda lookup: -lookup.rank)

    def _forwards(self, mention: Mention, cues: "_QuestionCues") -> Iterator[Lookup]:
        for group in filter(cues.fit, self._groups("subject", mention.names)):
            names = {fact.subject for fact in group}
            namesakes = len(names) > 1 and any(without_brackets(name) != name for name in names)
            spelt = (self._spelling.of("entity", fact.subject) for fact in group)
            subject, values = _one_of("?subject", spelt)
            start, rank = f"{subject} {self._path(group)}", _rank_of(mention) + cues.fit(group)
            patterns = [*values, f"{start} ?answer ."]
            used = cues.own.used_by(group[0].predicate)
            if used.isdisjoint(cues.repeated):
                yield Lookup(rank, [mention], patterns, group[0].object, group[:1], namesakes)
            if not used:
                continue
            used -= cues.repeated
            between = {fact.object: fact for fact in group[:_NEIGHBOURS] if fact.is_entity}
            for further in self._groups("subject", between):
                last = further[0]
                if cues.own.used_by(last.predicate) - used or cues.implies(further, besides=group):
                    patterns = [
                        *values,
                        f"{start} ?between .",
                        f"?between {self._path(further)} ?answer .",
                    ]
                    both = rank + cues.fit(further) + _SECOND_STEP
                    facts = [between[last.subject], last]
                    yield Lookup(both, [mention], patterns, last.object, facts, namesakes)

    def _backwards(
        self, mentions: list[Mention], groups: list[Group], cues: "_QuestionCues"
    ) -> Lookup:
        patterns: list[str] = []
        for number, group in enumerate(groups, 1):
            value, values = _one_of(f"?value{number}", map(self._spelling.of_object, group))
            patterns += [*values, f"?answer {self._path(group)} {value} ."]
        common = _common_subjects(groups)
        example = next(fact.subject for fact in groups[0] if fact.subject in common)
        facts = [next(fact for fact in group if fact.subject == example) for group in groups]
        rank = max(map(_rank_of, mentions)) + max(map(cues.fit, groups)) + _BACKWARDS
        return Lookup(rank + _SECOND_NAME * (len(groups) - 1), mentions, patterns, example, facts)

    def _groups(self, end: str, names: Iterable[str]) -> list[Group]:
        """The fullest first. A year and a place stay apart, though "founded" may give either."""
        groups: defaultdict[object, Group] = defaultdict(list)
        keys: dict[str, object] = {}
        for name in names:
            for fact in self._run.facts(None, limit=_FACTS_READ, best_first=True, **{end: name}):
                if fact.predicate not in keys:
                    keys[fact.predicate] = predicate_key(fact.predicate), has_figure(fact.object)
                groups[keys[fact.predicate]].append(fact)
        return sorted(groups.values(), key=len, reverse=True)

    def _path(self, group: Group) -> str:
        return "|".join(dict.fromkeys(self._spelling.of("predicate", f.predicate) for f in group))


class _QuestionCues:
    """What a question says beside some names in it, and the same with the model's words added."""

    def __init__(self, question: Question, mentions: list[Mention], more: list[list[str]]) -> None:
        named = {at for mention in mentions for at in range(*mention.span)}
        rest = [word for at, word in enumerate(question.words) if at not in named]
        self.own, self._all = Cues([rest]), Cues([rest, *more])
        self.repeated = {word for word in rest if rest.count(word) > 1}
        """Each takes two steps, as "father" does in "the father of Nabu's father"."""

    def fit(self, group: Group) -> float:
        """How well its best wording fits. The question's own words count for a little more."""
        wordings = {fact.predicate for fact in group}
        return max(self._all.fit(each) + _QUESTIONS_OWN * self.own.fit(each) for each in wordings)

    def implies(self, group: Group, *, besides: Group) -> bool:
        """Whether the model's words name this relation as well as the other."""
        ours, theirs = (self._all.used_by(each[0].predicate) for each in (group, besides))
        return self._all.fit(group[0].predicate) == 1 and ours.isdisjoint(theirs)


def has_figure(value: str) -> bool:
    """Whether a value holds a digit."""
    return any(map(str.isdigit, value))


def _rank_of(mention: Mention) -> float:
    return 0 if mention.text.islower() and not mention.is_entity else _PROPER_NAME


def _are_apart(first: Mention, second: Mention) -> bool:
    return set(range(*first.span)).isdisjoint(range(*second.span))


def _common_subjects(groups: Iterable[Group]) -> set[str]:
    return set.intersection(*({fact.subject for fact in group} for group in groups))


def _one_of(variable: str, terms: Iterable[str]) -> tuple[str, list[str]]:
    """What a pattern writes for any of these terms, and the VALUES that it then needs."""
    first, *others = dict.fromkeys(terms)
    if not others:
        return first, []
    return variable, [f"VALUES {variable} {{ {' '.join([first, *others])} }}"]
