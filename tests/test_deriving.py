"""What a derived run keeps of its sources."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import lmkb
from lmkb.core.corrections import Correction
from lmkb.core.filters import FactFilter
from lmkb.core.records import Claim, Triple
from lmkb.store import merges, notes
from lmkb.store.corrections.editing import edit
from lmkb.store.deriving.derivation import Derivation, Rejection, Renaming, inherited_metadata
from lmkb.store.deriving.rules import RULES, CopiedWith, Dropped, derive
from lmkb.store.evidence import EvidenceWriter, evidence_of
from lmkb.store.files import build_run, read_run, write_run
from lmkb.store.journal import Journal
from lmkb.store.resolutions import Resolution, add_resolution
from lmkb.store.writer import Writer
from tests.formats.test_translate import shouting
from tests.support.runs import small_run, triples
from tests.support.servers import Model

UR = {
    "Ur": [("instanceOf", "city"), ("king", "Shulgi"), ("founded", "3800 BC")],
    "Shulgi": [("rules", "Ur"), ("father", "Ur-Nammu")],
}


def full_run(name="full.db", verdict="supported", item="Q5699"):
    """A run with a row in each table that is ever copied."""
    with write_run(path := small_run(Path(name), UR)) as run:
        writer = Writer(run)
        [king] = run.facts(predicate="king")
        EvidenceWriter(run, "wikipedia", {}).record(
            king.id, verdict, "He ruled Ur.", None, "judge", 2
        )
        writer.add_link("Ur", item)
        writer.add_alias("Ur", "Urim")
        writer.add_description("Ur", "Sumerian city")
        add_resolution(writer, Resolution("Urim", "Sumerian city", "Ur", "the model matched it", 1))
        writer.add_abstention("Ur", "father")
        writer.add_rejected(Claim("Ur", "king", "Ur-Nammu", reply=1, support=1), "one vote")
        writer.add_subclass("city", "place")
        writer.add_alias("king", "hasKing")
        merge = merges.Merge("predicate", "hasKing", "king", "helper words")
        merges.add_decisions(run, [merge], [merges.Apart(False, "Ur", "Ur-Nammu")])
        edit(run, make=[Correction("ban", "Mars")])
    return path


def derived(source, renaming=None, **choice):
    with read_run(source) as run:
        meta = inherited_metadata(run, "consolidation", renaming or Renaming())
        with build_run(Path("derived.db"), meta, force=False) as target:
            derive(Derivation([run], renaming, **choice), target)
    return "derived.db"


def row_counts(path):
    with closing(sqlite3.connect(path)) as db:
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        return {
            table: db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
            for (table,) in db.execute(query).fetchall()
        }


def test_every_table_has_a_rule_and_follows_it():
    before = row_counts(source := full_run())
    assert RULES.keys() == before.keys()
    after = row_counts(derived(source))
    copied = [table for table, rule in RULES.items() if not isinstance(rule, Dropped)]
    expected = before | {"origin": before["fact"]}
    assert [table for table in copied if not expected[table]] == [], "give full_run such rows"
    assert {table: after[table] for table in copied} == {table: expected[table] for table in copied}
    assert all(callable(RULES[x.table]) for x in RULES.values() if isinstance(x, CopiedWith))


def test_an_ensemble_keeps_verdicts_evidence_links_and_decisions():
    lmkb.ensemble([small_run(Path("plain.db"), UR), full_run()], "kb.db", k=2)
    with read_run("kb.db") as run:
        [king] = run.facts(predicate="king")
        [evidence] = evidence_of(run, king.id)
        assert (king.verdict, king.support, evidence.text) == ("supported", 2, "He ruled Ur.")
        assert "Ur-Nammu" in Journal(run).exchange(evidence.reply).reply.text
        assert notes.link_of(run, "Ur") == "Q5699"
        assert notes.aliases_of(run, "king", as_predicate=True) == ["hasKing"]
        assert list(merges.all_apart(run)) == [(False, "Ur", "Ur-Nammu")]
        assert notes.rejected_of(run, "Ur") == notes.abstentions_of(run, "Ur") == []


def test_sources_that_disagree_cancel_out():
    lmkb.ensemble([full_run(), full_run("other.db", "contradicted", "Q1")], "kb.db", k=2)
    with read_run("kb.db") as run:
        [king] = run.facts(predicate="king")
        assert (king.verdict, evidence_of(run, king.id)) == ("unknown", [])
        assert notes.link_of(run, "Ur") is None


def test_an_ensemble_does_not_overrule_evidence_that_only_one_run_has():
    with write_run(other := full_run("other.db")) as run:
        [king] = run.facts(predicate="king")
        EvidenceWriter(run, "wikidata", {}).record(king.id, "contradicted", "Another king", None)
    lmkb.ensemble([full_run(), other], "kb.db", k=2)
    with read_run("kb.db") as run:
        [king] = run.facts(predicate="king")
        assert (king.verdict, len(evidence_of(run, king.id))) == ("unknown", 2)


def test_a_translation_keeps_decisions_rejected_facts_and_abstentions():
    with Model(shouting) as model:
        lmkb.translate(full_run(), "loud.db", to="de", **model.settings)
    ur = lmkb.show("loud.db", "UR")
    [rejected] = ur.rejected
    assert (rejected.predicate, rejected.object, rejected.support) == ("KING", "UR-NAMMU", 1)
    assert (ur.abstentions, ur.wikidata, ur.aliases) == (["FATHER"], "Q5699", ["Ur", "Urim"])
    assert [fact.verdict for fact in ur.facts] == [None, "supported", None]
    with read_run("loud.db") as run:
        assert list(merges.all_apart(run)) == [(False, "UR", "UR-NAMMU")]
        assert notes.aliases_of(run, "KING", as_predicate=True) == ["hasKing"]
        assert "3800 BC" in Journal(run).exchange(rejected.reply).reply.text


class Conforming(Renaming):
    def triple(self, old):
        if old.predicate == "rules":
            return Triple(old.object, "king", old.subject)
        if old.predicate == "founded":
            return old._replace(object="-3799")
        return Rejection("not in the schema") if old.predicate == "father" else old


def test_a_renaming_can_turn_rewrite_and_reject_whole_triples():
    path = derived(full_run(), Conforming())
    with read_run(path) as run:
        facts = list(run.facts())
        assert [fact.object for fact in facts] == ["Shulgi", "city", "-3799"]
        assert (facts[0].verdict, facts[0].asked_subject) == ("supported", "Ur")
        wordings = {origin.triple.predicate for origin in notes.origins_of(run, facts[0].id)}
        assert wordings == {"king", "rules"}
        assert list(run.names("literals")) == ["-3799", "city"]
        assert list(run.names("predicates")) == ["founded", "instanceOf", "king"]
        [misfit] = notes.rejected_of(run, "Shulgi")
        assert (misfit.object, misfit.reason) == ("Ur-Nammu", "not in the schema")
        assert "Ur-Nammu" in Journal(run).exchange(misfit.reply).reply.text


@pytest.mark.parametrize("renaming", [None, Renaming()])
def test_a_filter_leaves_only_what_its_facts_use(renaming):
    path = derived(full_run(), renaming, where=FactFilter(verdict="supported"))
    assert triples(path) == {("Ur", "king", "Shulgi")}
    info = lmkb.info(path)
    assert (info.entities, info.literals, info.predicates, info.layers) == (2, 0, 1, 2)
