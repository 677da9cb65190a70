"""The tools. Their docstrings and annotations are what an assistant reads of them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from lmkb.answering.spelling import Spelling
from lmkb.assistant import results
from lmkb.assistant.querying import table_for
from lmkb.assistant.results import PAGE_SIZE, RatedFact, cut, next_page
from lmkb.core.errors import InputError, LmkbError, NotFound, suggestion
from lmkb.core.filters import FactFilter, FactQuery
from lmkb.core.names import folded
from lmkb.core.records import Verdict
from lmkb.store import browse, notes
from lmkb.store.descriptions import namesakes_of
from lmkb.store.finding import find_name
from lmkb.store.listing import Listing
from lmkb.store.paths import shortest_path
from lmkb.store.run import Run
from lmkb.store.scores import staleness
from lmkb.web.server.runs import ServedRun
from lmkb.web.views.reader import Paging, RunReader
from lmkb.web.views.search import search

RunName = Annotated[str, Field(description="Needed only where there are several runs.")]
PageNumber = Annotated[int, Field(ge=1, description="1, or the next_page of an earlier result.")]
MinScore = Annotated[
    float | None, Field(ge=0, le=1, description="Leaves out facts without a score too.")
]


class Tools:
    """Read-only tools over some runs."""

    def __init__(self, served: Iterable[ServedRun]) -> None:
        self._served = {each.name: each for each in served}

    def runs(self) -> results.RunList:
        """List the knowledge bases (runs), with their seeds, sizes and what their scores mean."""
        summaries = []
        for name in self._served:
            with self._open(name) as reader:
                summaries.append(_summary(name, reader.run))
        return results.RunList(summaries)

    def search(self, text: str, run: RunName = "", page: PageNumber = 1) -> results.Found:
        """Find entities, classes, predicates and literals whose names hold every word of the text.

        Case and accents do not matter. The other tools need names exactly as this gives them.
        """
        with self._open(run) as reader:
            view = search(reader, self._served[reader.name].index, text, page)
        names = [results.Name(cut(x["name"]), x["kind"], x["facts"]) for x in view["results"]]
        paging, truncated = view["paging"], view["truncated"] or not view["complete"]
        return results.Found(names, paging.total, next_page(paging), truncated)

    def entity(self, name: str, run: RunName = "", page: PageNumber = 1) -> results.Profile:
        """Get an entity by its name or alias, with its facts, best first.

        For the facts that point to it, call `facts` with its name as the object. A state of
        waiting or held_back means that the model was never asked about it.
        """
        with self._open(run) as reader:
            opened, name = reader.run, find_name(reader.run, name)
            entity = opened.entity(name)
            others = [each for each in namesakes_of(opened, name) if each[0] != name]
            return results.Profile(
                name=cut(name),
                description=cut(entity.description) if entity and entity.description else None,
                state=entity.state if entity else None,
                aliases=list(map(cut, notes.aliases_of(opened, name)[:PAGE_SIZE])),
                namesakes=[results.Namesake(*map(cut, each)) for each in others[:PAGE_SIZE]],
                sparql=cut(self._spelling(reader).of("entity", name)),
                facts=_page_of_facts(opened, FactQuery(subject=name), page),
                incoming=opened.count_facts(object=name),
            )

    def facts(
        self,
        subject: str = "",
        predicate: str = "",
        object: str = "",
        subject_class: Annotated[str, Field(description="With its subclasses.")] = "",
        verdict: Verdict | None = None,
        min_score: MinScore = None,
        run: RunName = "",
        page: PageNumber = 1,
    ) -> results.Facts:
        """List the facts that pass every filter that is given, best first."""
        names = {"subject": subject, "predicate": predicate, "object": object}
        filters = {**names, "class_": subject_class, "verdict": verdict}
        given = {name: value for name, value in filters.items() if value}
        with self._open(run) as reader:
            return _page_of_facts(reader.run, FactQuery.of({**given, "min_score": min_score}), page)

    def path(
        self, start: str, end: str, min_score: MinScore = None, run: RunName = ""
    ) -> results.Path:
        """Find a shortest chain of facts between two entities, following facts either way.

        Sharing a class or a literal is no link. No facts means that nothing joins the two.
        """
        with self._open(run) as reader:
            opened, where = reader.run, FactFilter.of({"min_score": min_score})
            ends = find_name(opened, start), find_name(opened, end)
            if ends[0] == ends[1]:
                raise InputError(f"Both ends are {ends[0]!r}: give two entities.")
            chain = shortest_path(
                opened, *ends, lambda fact, _: fact.predicate != opened.class_predicate, where
            )
            if len(chain) > PAGE_SIZE:
                raise NotFound(
                    f"The shortest path has over {PAGE_SIZE} facts: choose nearer names."
                )
        return results.Path(list(map(RatedFact.of, chain)))

    def vocabulary(
        self,
        kind: Literal["predicate", "class"] = "predicate",
        containing: str = "",
        run: RunName = "",
        page: PageNumber = 1,
    ) -> results.Terms:
        """List the predicates or the classes, commonest first, each with its spelling in SPARQL.

        One relation often has several predicates, such as founded and foundedIn.
        """
        with self._open(run) as reader:
            spelling, wanted = self._spelling(reader), folded(containing)
            count = browse.predicate_sizes if kind == "predicate" else browse.class_sizes
            sizes = [each for each in reader.cached(count) if wanted in folded(each.name)]
            paging = Paging.of(page, len(sizes), PAGE_SIZE)
            terms = [
                results.Term(cut(name), kind, facts, cut(spelling.of(kind, name)))
                for name, facts in paging.cut(sizes)
            ]
        return results.Terms(terms, paging.total, next_page(paging))

    def sparql(self, query: str, run: RunName = "", page: PageNumber = 1) -> results.Table:
        """Run a read-only SPARQL 1.1 query, and get its rows with the facts that they rest on.

        Entities are e:Marie_Curie, predicates p:birthPlace and classes c:scientist, as in
        "?x a c:scientist". These prefixes, rdfs: and xsd: are declared. `entity` and `vocabulary`
        give exact spellings. Most values are text: compare them through <urn:lmkb:number>(?x),
        which reads "1.5 million", or <urn:lmkb:year>(?x), which reads "7 May 44 BC".
        """
        with self._open(run) as reader:
            return table_for(reader.run, self._served[reader.name].engine, query, page)

    @contextmanager
    def _open(self, name: str) -> Iterator[RunReader]:
        """A run, for one call. The SDK hides the message of any error but its own."""
        if not name and len(self._served) > 1:
            raise ToolError(f"There are several runs: give one of {', '.join(self._served)}.")
        if not (served := self._served.get(name or next(iter(self._served)))):
            raise ToolError(f"There is no run {cut(name)!r}; {suggestion(name, self._served)}")
        try:
            with served.open() as reader, reader.run.snapshot():
                reader.run.path = Path(served.name)  # Messages then name it as the assistant does.
                yield reader
        except LmkbError as error:
            raise ToolError(cut(str(error))) from None

    def _spelling(self, reader: RunReader) -> Spelling:
        return Spelling(reader.run, self._served[reader.name].engine.vocabulary)


def _page_of_facts(run: Run, query: FactQuery, page: int) -> results.Facts:
    paging = Paging.of(page, Listing(run, query).total(), PAGE_SIZE)
    listing = Listing(run, replace(query, limit=paging.offset + paging.size))
    facts = list(map(RatedFact.of, islice(listing, paging.offset, None)))
    return results.Facts(facts, paging.total, next_page(paging))


def _summary(name: str, run: Run) -> results.RunSummary:
    meta = run.meta
    if stale := staleness(run):
        scores = f"{stale}."
    elif not meta.scoring:
        scores = "The facts have no scores."
    elif meta.labels:
        scores = "Calibrated on labels: a score is the chance that its fact is true."
    else:
        scores = "Not calibrated: scores rank the facts, and are no probabilities."
    seeds = list(map(cut, meta.seeds[:PAGE_SIZE]))
    sizes = run.count("entities"), run.count("triples")
    return results.RunSummary(name, seeds, meta.settings.get("model"), *sizes, scores)
