"""Reading runs into one graph."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby
from operator import attrgetter

from lmkb.consolidation.cluster import Cluster, Edge
from lmkb.consolidation.graph import Graph, Rank
from lmkb.consolidation.language import language_of
from lmkb.core import progress
from lmkb.core.records import Fact
from lmkb.store import descriptions, merges, notes
from lmkb.store.run import Run


def pool(runs: Sequence[Run]) -> Graph:
    """The graph of all the runs, with their earlier merges made."""
    graph, list_numbers = Graph(), count()
    readers = [_Reader(graph, run, list_numbers) for run in runs]
    with progress.step("Reading", sum(run.count("triples") for run in runs), "triples") as advance:
        for reader in readers:
            for _, facts in groupby(reader.run.facts(), attrgetter("subject")):
                advance(reader.add_facts(facts))
            reader.add_notes()
    with progress.step("Indexing"):
        graph.index()
    for predicate in graph.classifiers():
        graph.mark_classes(predicate)
    for merge in sorted({merge for reader in readers for merge in reader.merges}):
        space = graph.space(of_predicates=merge.kind == "predicate")
        space.earlier[merge.name] = merge
        space.prefer(merge.canonical, Rank.EARLIER)
        for pair in space.pair(merge.name, merge.canonical):
            graph.merge(*pair, merge.reason)
    return graph


def pool_facts(run: Run, facts: Iterable[Fact]) -> Graph:
    """The graph of some of a run's facts alone, which come in order of subject."""
    reader = _Reader(graph := Graph(), run, count())
    graph.class_predicates.add(run.class_predicate)
    for _, own in groupby(facts, attrgetter("subject")):
        reader.add_facts(own)
    graph.index()
    return graph


class _Reader:
    """Adds one run to the graph."""

    def __init__(self, graph: Graph, run: Run, list_numbers: Iterator[int]) -> None:
        self.graph = graph
        self.run = run
        self.list_numbers = list_numbers
        self.language = language_of(run.meta.language)
        self.merges = list(merges.all_merges(run))
        self.renamed = {x.name: x.canonical for x in self.merges if x.kind != "predicate"}

    def thing(self, name: str) -> Cluster:
        """A merged name lingers as the object of a fact that states it as an alias."""
        return self.graph.things.add(self.renamed.get(name, name), self.language)

    def add_facts(self, facts: Iterable[Fact]) -> int:
        """Add what the run says about one subject, and return the number of facts."""
        by_predicate: dict[Cluster, list[Cluster]] = {}
        edges, listings = [], []
        for fact in facts:
            predicate = self.graph.predicates.add(fact.predicate, self.language)
            edge = Edge(self.thing(fact.subject), predicate, self.thing(fact.object))
            edges.append(edge.numbers)
            by_predicate.setdefault(predicate, []).append(edge.object)
            for part in edge:
                part.first_uses += 1
        for listed in (list(by_predicate), *by_predicate.values()):
            if len(listed) > 1:
                number = next(self.list_numbers)
                listings += [(each.number, number) for each in listed]
        self.graph.edges.table.load(edges, listings)
        return len(edges)

    def add_notes(self) -> None:
        """Add the run's kinds of names, links, aliases and earlier decisions."""
        graph, run = self.graph, self.run
        for name in run.names("predicates"):
            graph.predicates.add(name, self.language)
        for name in run.names("literals"):
            self.thing(name)
        for name in run.names("entities"):
            self.thing(name).is_entity = True
        for name in run.names("classes"):
            self.thing(name).is_class = True
        for name, item in notes.all_links(run):
            thing = self.thing(name)
            thing.item = min(item, thing.item or item)
        described = {name for name, _ in descriptions.all_descriptions(run)}
        graph.things.described.update(self.thing(name).name for name in described)
        # Such an alias is also the name of an entity that the run knows to be another.
        graph.aliases.update(x for x in merges.stated_aliases(run) if x[1] not in described)
        graph.class_predicates.add(run.class_predicate)
        graph.predicates.prefer(run.class_predicate, Rank.CLASS_PREDICATE)
        for merge in self.merges:
            for name in (merge.name, merge.canonical):
                graph.space(of_predicates=merge.kind == "predicate").add(name, self.language)
        for apart in merges.all_apart(run):
            graph.space(of_predicates=apart.are_predicates).keep_apart(apart.first, apart.second)
