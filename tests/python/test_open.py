"""A run as a Python object."""

import pickle
import sys
import tempfile
from pathlib import Path

import networkx
import pytest

import lmkb
from lmkb.testing import FakeModel
from tests.support.runs import CURIE, small_run, triples_of


@pytest.mark.parametrize(
    "filters",
    [{}, {"subject": "Warsaw"}, {"predicate": "spouse", "limit": 1}, {"class_": "city"}],
)
def test_each_view_has_the_facts_of_the_command(run, filters):
    kb, expected = lmkb.open(run), lmkb.facts(run, **filters).facts
    assert list(kb.facts(**filters)) == expected != []
    table = kb.to_pandas(**filters)[["subject", "predicate", "object"]]
    assert list(table.itertuples(index=False)) == [fact.triple for fact in expected]
    edges = kb.to_networkx(**filters).edges(keys=True)
    assert {(s, p, o) for s, o, p in edges} == {fact.triple for fact in expected}


def test_a_wrong_filter_is_refused_at_the_call(run):
    with pytest.raises(lmkb.NotFound, match="did you mean 'spouse'"):
        lmkb.open(run).facts(predicate="spose")
    with pytest.raises(lmkb.InputError, match="did you mean 'min_score'"):
        lmkb.open(run).facts(minscore=1)


def test_an_entity_is_what_show_gives_also_after_the_run_has_changed(run):
    kb = lmkb.open(run)
    assert kb.entity("Marie Curie") == lmkb.show(run, "Marie Curie")
    lmkb.correct(kb, add=[("Marie Curie", "deathDate", "1850")])
    assert kb.entity("Marie Curie") == lmkb.show(run, "Marie Curie")
    assert kb.entity("Marie Curie").conflicts


def test_the_table_keeps_its_types_with_gaps_and_without_rows(run):
    lmkb.score(run)
    kb = lmkb.open(run)
    table = kb.to_pandas()
    assert table.dtypes.equals(kb.to_pandas(limit=0).dtypes)
    assert table.score.is_monotonic_decreasing
    assert table.support.isna().all()
    assert set(table[table.is_entity & (table.depth == 0)].object) == {
        *("Warsaw", "Pierre Curie", "Polonium")
    }


def test_the_graph_keeps_parallel_edges_and_can_be_written():
    world = {"Ur": [("capital", "Sumer"), ("partOf", "Sumer"), ("founded", "3800 BC")], "Sumer": []}
    lmkb.score(run := small_run(Path("run.db"), world))
    graph = lmkb.open(run).to_networkx()
    assert set(graph["Ur"]["Sumer"]) == {"capital", "partOf"}
    assert set(graph["Ur"]["Sumer"]["partOf"]) == {"predicate", "score"}
    assert graph.nodes["Sumer"] == {"is_entity": True, "depth": 1}
    assert graph.nodes["3800 BC"] == {"is_entity": False}
    networkx.write_graphml(graph, "graph.graphml")


def test_the_run_can_be_written_while_its_facts_are_read(run):
    kb = lmkb.open(run)
    for fact in kb.facts(predicate="spouse"):
        lmkb.correct(kb, remove=[fact.triple])
    assert "spouse" not in set(kb.to_pandas().predicate)
    lmkb.crawl("Ur", run, model=FakeModel([("Ur", "in", "Sumer")]), force=True)
    assert repr(kb) == "<KnowledgeBase 'run.db': 1 fact, 1 entity>"


def test_a_long_list_is_streamed_and_let_go_with_its_iterator(run, monkeypatch):
    monkeypatch.setattr("lmkb.jobs.open._READ_AHEAD", 3)
    with lmkb.open(run) as kb:
        whole, begun = kb.facts(), kb.facts()
    assert {fact.triple for fact in whole} == triples_of(CURIE)
    next(begun)
    del begun
    lmkb.score(run)


def test_another_format_is_converted_once_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", tempfile.mkdtemp(dir=tmp_path))
    Path("facts.csv").write_text("subject,predicate,object\nUr,in,Sumer\n")
    with lmkb.open("facts.csv") as kb:
        Path("facts.csv").unlink()
        monkeypatch.chdir("..")
        assert [fact.object for fact in kb.entity("Ur").facts] == ["Sumer"]
        with pytest.raises(lmkb.NotFound, match="has nothing named"):
            kb.entity("Uruk")
    assert not list(Path(tempfile.tempdir).iterdir())
    with pytest.raises(lmkb.InputError, match="is closed"):
        kb.facts()
    assert (repr(kb), kb._repr_html_()) == ("<KnowledgeBase 'facts.csv', closed>", None)


def test_it_can_be_sent_to_another_process(run):
    kb = lmkb.open(run)
    assert list(pickle.loads(pickle.dumps(kb)).facts()) == list(kb.facts())


def test_a_missing_file_is_refused_at_once():
    with pytest.raises(lmkb.InputError, match="There is no file"):
        lmkb.open("missing.db")


@pytest.mark.parametrize("extra", ["pandas", "networkx"])
def test_a_missing_extra_gives_its_install_command(run, monkeypatch, extra):
    monkeypatch.setitem(sys.modules, extra, None)
    with pytest.raises(lmkb.InputError, match=rf'pip install "\.\[{extra}]"'):
        getattr(lmkb.open(run), f"to_{extra}")()


def test_names_stay_text_in_a_notebook():
    name = "<script>x</script>"
    lmkb.crawl(name, "<b>.db", model=FakeModel([(name, name, name)]))
    html = lmkb.open("<b>.db")._repr_html_()
    assert html.count("&lt;script&gt;") == 5
    assert "<script" not in html
    assert "<b>" not in html


def test_a_run_without_facts_shows_itself():
    lmkb.crawl("Ur", "run.db", model=FakeModel([]))
    assert "0 facts, 1 entity" in lmkb.open("run.db")._repr_html_()
