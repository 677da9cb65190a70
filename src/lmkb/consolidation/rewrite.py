"""Writing a run again under the canonical names, with the way back to its own."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from lmkb.consolidation.graph import Cluster, Graph
from lmkb.consolidation.ledger import kept_apart, merges_into
from lmkb.consolidation.pool import stated_aliases
from lmkb.core import progress
from lmkb.core.records import Claim, Entity, Fact, Triple, Verdict
from lmkb.core.states import BEST_KNOWN_FIRST
from lmkb.store import evidence, merges, notes
from lmkb.store.evidence import subjects_of
from lmkb.store.files import build_run
from lmkb.store.journal import Journal
from lmkb.store.metadata import Metadata
from lmkb.store.notes import Origin
from lmkb.store.run import Run
from lmkb.store.writer import Writer


def rewrite(
    source: Run, target: Path, graph: Graph, parents: Mapping[str, str], *, force: bool
) -> int:
    """Return the number of triples that remain."""
    with build_run(target, _meta(source, graph), force=force) as run:
        copy = _Copy(source, run, graph)
        copy.facts()
        copy.names()
        copy.notes()
        run.commit()
        copy.decisions()
        copy.hierarchy(parents)
        return run.count("triples")


def _meta(source: Run, graph: Graph) -> Metadata:
    return Metadata(
        topic=source.meta.topic,
        language=source.meta.language,
        settings=source.meta.settings,
        detail=source.meta.detail,
        kind="consolidation",
        consolidated=True,
        sources=[str(source.path), *source.meta.sources],
        ending="interrupted" if source.ending == "running" else source.ending,
        class_predicate=graph.predicates.canonical(source.class_predicate),
    )


class _Copy:
    def __init__(self, source: Run, target: Run, graph: Graph) -> None:
        self.source = source
        self.target = target
        self.graph = graph
        self.writer = Writer(target)
        self.thing = graph.things.canonical
        self.predicate = graph.predicates.canonical
        journal = Journal(target)
        self.reply = cache(lambda old: None if old is None else journal.copy(source, old))
        self.is_derived = bool(source.meta.sources)

    def renamed(self, triple: Triple) -> Triple:
        """A fact that links two names of one thing keeps its object: X, also known as, Y."""
        subject, value = self.thing(triple.subject), self.thing(triple.object)
        return Triple(
            subject, self.predicate(triple.predicate), triple.object if value == subject else value
        )

    def facts(self) -> None:
        names_of = defaultdict(list)
        for subject in subjects_of(self.source):
            names_of[self.thing(subject)].append(subject)
        total = self.source.count("triples")
        with progress.step(f"Writing {self.target.path.name}", total, "triples") as advance:
            for names in names_of.values():
                merged = defaultdict(list)
                for name in names:
                    for fact in self.source.facts(subject=name):
                        merged[self.renamed(fact.triple)].append(fact)
                for triple, facts in merged.items():
                    self._fact(triple, facts)
                advance(sum(map(len, merged.values())))

    def _fact(self, triple: Triple, facts: Sequence[Fact]) -> None:
        """Support is the greatest, not the sum: the same samples may have given each wording."""
        verdict = _verdict(facts)
        chief = min(facts, key=lambda fact: (fact.verdict != verdict, fact.triple != triple))
        claim = Claim(
            *triple,
            stated_subject=chief.stated_subject,
            reply=self.reply(chief.reply),
            support=max((x.support for x in facts if x.support is not None), default=None),
            confidence=max((x.confidence for x in facts if x.confidence is not None), default=None),
        )
        new = self.writer.add_fact(claim, asked=self.thing(chief.asked_subject), verdict=verdict)
        if triple.object != self.thing(triple.object):
            self.writer.add_literal(triple.object)
        for fact in facts:
            self.writer.add_origin(new, Origin(0, fact.triple, self.reply(fact.reply)))
            for older in notes.origins_of(self.source, fact.id) if self.is_derived else ():
                origin = Origin(older.source + 1, older.triple, self.reply(older.reply))
                self.writer.add_origin(new, origin)
            if fact.verdict and fact.verdict == verdict:
                evidence.copy_evidence(self.source, fact.id, self.target, new, self.reply)

    def names(self) -> None:
        merged = defaultdict(list)
        for entity in self.source.entities():
            merged[self.thing(entity.name)].append(entity)
        for name, entities in merged.items():
            self.writer.add_entity(self._entity(name, entities))
        for name in self.source.names("literals"):
            self.writer.add_literal(self.thing(name))
        for name in self.source.names("predicates"):
            self.writer.add_predicate(self.predicate(name))
        if seeds := self.source.meta.seeds:
            self.writer.trace_depths(dict.fromkeys(map(self.thing, seeds)))

    def _entity(self, name: str, entities: Sequence[Entity]) -> Entity:
        best = min(entities, key=lambda each: BEST_KNOWN_FIRST.index(each.state))
        first = min(entities, key=lambda each: (each.depth is None, each.depth))
        parent = first.parent and self.thing(first.parent)
        parent = None if parent == name else parent
        return Entity(name, first.depth, parent, best.state, best.reason, self.reply(best.reply))

    def notes(self) -> None:
        """A rejection or an abstention lapses where another wording gave the fact."""
        for name, alias in stated_aliases(self.source):
            if alias != self.thing(name):
                self.writer.add_alias(self.thing(name), alias)
        for name, item in notes.all_links(self.source):
            self.writer.add_link(self.thing(name), item)
        for old_subject, old_predicate in notes.all_abstentions(self.source):
            subject, predicate = self.thing(old_subject), self.predicate(old_predicate)
            if not self.target.count_facts(subject=subject, predicate=predicate):
                self.writer.add_abstention(subject, predicate)
        for subject, old in notes.all_rejected(self.source):
            claim = Claim(
                subject,
                old.predicate,
                old.object,
                None,
                None,
                old.reply,
                old.support,
                old.confidence,
            )
            reason = old.reason
            names = self.renamed(claim.triple)._asdict()
            if not self.target.count_facts(**names):
                self.writer.add_rejected(
                    replace(claim, reply=self.reply(claim.reply), **names), reason
                )

    def decisions(self) -> None:
        """Every name of a cluster that this run has a part in becomes an alias."""
        made = [
            merge
            for space in self.graph.spaces
            for cluster in space.clusters()
            if cluster.joins and self._holds(cluster)
            for merge in merges_into(space, cluster)
        ]
        for merge in made:
            self.writer.add_alias(merge.canonical, merge.name)
        merges.record_decisions(self.target, made, kept_apart(self.graph))

    def _holds(self, cluster: Cluster) -> bool:
        return merges.has_name(self.target, cluster.name, as_predicate=cluster.is_predicate)

    def hierarchy(self, parents: Mapping[str, str]) -> None:
        """A class whose parent this run lacks goes under the nearest ancestor that it has."""
        classes = set(self.target.names("classes"))
        classes.update(self.thing(x) for pair in notes.all_subclasses(self.source) for x in pair)
        for name in sorted(classes):
            parent = parents.get(name)
            while parent is not None and parent not in classes:
                parent = parents.get(parent)
            if parent is not None:
                self.writer.add_subclass(name, parent)


def _verdict(facts: Sequence[Fact]) -> Verdict | None:
    """Wordings of one fact that were both supported and contradicted leave it unknown."""
    given = {fact.verdict for fact in facts if fact.verdict}
    if len(decided := given - {"unknown"}) == 1:
        return decided.pop()
    return "unknown" if given else None
