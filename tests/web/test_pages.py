"""What the explorer's pages and their JSON twins say."""

from urllib.parse import urlsplit

import pytest

import lmkb
from tests.support.cli import cli
from tests.support.runs import small_run
from tests.web.client import Document, fetch
from tests.web.runs import AWKWARD_NAMES


def objects(facts):
    return {fact["predicate"]: fact["object"] for fact in facts}


def fact_about_curie(explorer, predicate):
    facts = fetch(explorer, "entity.json", name="Marie Curie").json["facts"]
    (fact,) = (each for each in facts if each["predicate"] == predicate)
    return fetch(explorer, "fact.json", id=fact["id"]).json


def found(explorer, q, run="rich"):
    results = fetch(explorer, f"runs/{run}/search.json", q=q).json["results"]
    return [(hit["name"], hit["kind"]) for hit in results]


@pytest.mark.parametrize(("name", "least"), [("rich", 70), ("awkward", 150), ("bare", 10)])
def test_every_link_leads_to_a_page_with_a_twin_and_no_inline_code(runs, name, least):
    with lmkb.serve(runs[name], port=0, wait=False) as explorer:
        seen, waiting = {"/"}, ["/"]
        while waiting:
            reply = fetch(explorer, address := waiting.pop())
            if reply.headers.get_content_type() == "text/html":
                document = Document(reply.text)
                assert not document.runs_inline_code, address
                assert any(urlsplit(each).path.endswith(".json") for each in document.addresses)
                waiting += (new := set(document.own_addresses) - seen)
                seen |= new
            elif urlsplit(address).path.endswith(".json"):
                assert not reply.json.get("error"), address
    assert len(seen) > least


def test_overview_counts_ranks_and_gives_reasons(explorer):
    overview = fetch(explorer, "index.json").json
    info = overview["info"]
    assert (info["triples"], info["entities"], info["ending"]) == (19, 10, "finished")
    assert [layer["entities"] for layer in info["by_layer"]] == [1, 4, 4, 1]
    assert info["held_back_by_reason"][0]["reason"] == "identifier"
    assert overview["top_classes"][0] == {"name": "city", "facts": 2}
    assert overview["top_predicates"][0] == {"name": "instanceOf", "facts": 6}
    assert overview["verdicts"] == {"supported": 1, "contradicted": 1, "unknown": 0}


def test_entity_holds_all_that_the_run_knows(explorer):
    curie = fetch(explorer, "entity.json", name="Marie Curie").json
    assert list(objects(curie["facts"]))[:3] == ["instanceOf", "birthDate", "birthName"]
    born = curie["facts"][2]
    assert (born["support"], born["confidence"], born["verdict"]) == (3, 0.91, "supported")
    assert [fact["predicate"] for fact in curie["incoming"]] == ["mother", "spouse"]
    assert [fact["subject"] for fact in curie["about_others"]] == ["Irène"]
    assert (curie["aliases"], curie["wikidata"]) == (["Madame Curie"], "Q7186")
    assert curie["abstentions"] == ["shoeSize"]
    assert [(each["object"], each["reason"]) for each in curie["rejected"]] == [
        ("Einstein", "only one wording of the relation gave it")
    ]
    seine = fetch(explorer, "entity.json", name="Seine").json
    assert seine["path"] == ["Marie Curie", "Pierre Curie", "Paris", "Seine"]


@pytest.mark.parametrize("name", ["Marie Curie", "Q99999"])
def test_an_entitys_twin_holds_what_show_gives_under_the_same_keys(explorer, runs, name):
    twin = fetch(explorer, "entity.json", name=name).json
    twin["facts"] += twin["about_others"]
    for key, shown in cli("show", runs["rich"], name, "--json").json.items():
        if key in ("facts", "incoming"):
            assert sorted(twin[key], key=str) == sorted(shown, key=str)
        elif key != "rejected":
            assert twin[key] == shown, key


def test_a_merged_or_untidy_name_leads_to_the_page_of_the_kept_one(explorer):
    assert fetch(explorer, "entity.json", name="Madame Curie").json["name"] == "Marie Curie"
    assert fetch(explorer, "entity.json", name=" Ire\u0300ne ").json["name"] == "Irène"
    assert fetch(explorer, "predicate.json", name="place of birth").json["name"] == "birthPlace"


def test_a_fact_leads_to_its_prompt_reply_evidence_and_original_wording(explorer):
    exchange = fact_about_curie(explorer, "spouse")["exchange"]
    assert [each["content"] for each in exchange["messages"]] == ["Give facts.", "Marie Curie"]
    assert '"object": "Pierre Curie"' in exchange["text"]
    derived = fact_about_curie(explorer, "birthName")
    assert derived["origins"][0]["predicate"] == "name at birth"
    assert derived["exchange"] == exchange
    assert derived["evidence"][0]["url"] == "https://example.org/curie"
    judged = fact_about_curie(explorer, "deathPlace")["fact"]["id"]
    assert "model-labelled" in fetch(explorer, "fact", id=judged).text


def test_held_back_and_failed_come_with_reasons(explorer):
    held = fetch(explorer, "entities.json", state="held_back", reason="identifier").json
    assert [each["name"] for each in held["entities"]] == ["Q99999"]
    assert "unreadable reply" in fetch(explorer, "entities", state="failed").text
    assert not fetch(explorer, "entities.json", state="failed", reason="other").json["entities"]


def test_classes_form_a_tree(explorer):
    tree = fetch(explorer, "taxonomy.json").json["tree"]
    branches = {top["name"]: [child["name"] for child in top["children"]] for top in tree}
    assert branches == {
        "place": ["city", "country"],
        "person": ["scientist"],
        "chemical element": [],
    }
    city = fetch(explorer, "class.json", name="city").json
    assert city["ancestors"] == ["place"]
    assert [fact["subject"] for fact in city["members"]] == ["Paris", "Warsaw"]


@pytest.mark.parametrize(
    ("q", "best"),
    [
        ("emile", ("Émile Borel", "entity")),
        ("  MARIE   cürie ", ("Marie Curie", "entity")),
        ("curie pierre", ("Pierre Curie", "entity")),
        ("w", ("Warsaw", "entity")),
        ("oloni", ("Polonium", "entity")),
        ("bo", ("Émile Borel", "entity")),
        ("madame", ("Marie Curie", "entity")),
        ("place of", ("birthPlace", "predicate")),
        ("person", ("person", "class")),
        ("1867", ("7 November 1867", "literal")),
    ],
)
def test_search_forgives_case_accents_and_order(explorer, q, best):
    assert found(explorer, q)[0] == best


@pytest.mark.parametrize(
    "q", ["", " ", '"', "a OR", "NEAR(", "zz*", "%", "\0", "Einstein", "x " * 999]
)
def test_search_reads_no_syntax_and_finds_nothing_outside_the_graph(explorer, q):
    assert found(explorer, q) == []


def test_awkward_names_stay_text_and_stay_apart(explorer):
    for name in AWKWARD_NAMES:
        view = fetch(explorer, "runs/awkward/entity.json", name=name).json
        assert objects(view["facts"])["instanceOf"] == f"{name}!"
        assert name in Document(fetch(explorer, "runs/awkward/entity", name=name).text).texts
        assert (name, "entity") in found(explorer, name, "awkward")


@pytest.mark.parametrize(
    ("route", "parameters", "key", "total"),
    [
        ("entities", {}, "entities", 251),
        ("predicates", {}, "predicates", 252),
        ("predicate", {"name": "of"}, "facts", 250),
        ("class", {"name": "member"}, "members", 250),
        ("entity", {"name": "Club"}, "facts", 250),
        ("search", {"q": "member 1"}, "results", 111),
    ],
)
def test_long_lists_are_paged_without_loss_or_repeat(explorer, route, parameters, key, total):
    def view(page, status=200):
        address = f"runs/crowded/{route}.json"
        return fetch(explorer, address, page=page, status=status, **parameters).json

    pages = view(1)["paging"]["pages"]
    items = [str(item) for page in range(1, pages + 1) for item in view(page)[key]]
    assert pages > 1
    assert len(items) == len(set(items)) == total
    assert f"ends at page {pages}" in view(pages + 1, 404)["error"]


def test_one_entity_side_by_side(runs):
    with lmkb.serve([runs["rich"], runs["other"]], port=0, wait=False) as explorer:
        view = fetch(explorer, "compare.json", name="Marie Curie").json
    given_by = {row["predicate"]: list(row["fact_ids"]) for row in view["rows"]}
    assert next(iter(given_by.items())) == ("birthPlace", ["rich", "other"])
    assert (given_by["award"], given_by["spouse"]) == (["other"], ["rich"])
    assert (view["in_all"], view["in_one"]) == (1, 7)


def test_runs_with_one_file_name_are_told_apart(tmp_path):
    paths = []
    for folder in ("a b", "c#"):
        (tmp_path / folder).mkdir()
        paths.append(small_run(tmp_path / folder / "run.db", {folder: []}))
    with lmkb.serve([*paths, paths[1]], port=0, wait=False) as explorer:
        for name, seed in {"a%20b-run": "a b", "c%23-run": "c#", "c%23-run-2": "c#"}.items():
            assert fetch(explorer, f"runs/{name}/index.json").json["seeds"] == [seed]


@pytest.mark.parametrize(
    ("address", "status", "words"),
    [
        ("entity?name=Nobody", 404, "try a search"),
        ("entity", 400, "needs name="),
        ("fact?id=1e3", 400, "whole number"),
        (f"fact?id={'9' * 30}", 400, "whole number"),
        ("fact?id=999", 404, "no fact 999"),
        ("entities?page=0", 400, "whole number"),
        ("entities?state=faild", 400, "did you mean"),
        ("nowhere", 404, "no page"),
        ("runs/rick/", 404, "did you mean"),
        ("runs/rick/index.json", 404, '{"error": "No run named'),
        ("static/%2e%2e/pages.py", 404, "Not Found"),
    ],
)
def test_a_wrong_address_is_explained(explorer, address, status, words):
    assert words in fetch(explorer, address, status=status).text


def test_the_released_babylon_table_is_served_directly(shared):
    table = shared / "data/minigptkb/released/babylonGPTKB.csv"
    with lmkb.serve(table, port=0, wait=False) as explorer:
        assert fetch(explorer, "index.json").json["info"]["triples"] == 12_738
        assert found(explorer, "karaindas", table.stem)[0][0].startswith("Karainda")
        assert fetch(explorer, "graph.json").json["name"] == "Babylon"
