"""Scores on the explorer's pages."""

from pathlib import Path

import lmkb
from tests.support.scores import ADA, FACTS, PEER, table
from tests.web.client import Document, fetch

RIVAL = "<img src=x> Town"


def scored():
    peer = table("peer.csv", [(s, p, RIVAL if o == "London" else o) for s, p, o in PEER])
    return lmkb.score(table("facts.csv", FACTS), "scored.db", peer=peer).output


def test_pages_give_the_score_its_reasons_and_the_rival_as_text():
    with lmkb.serve(scored(), port=0, wait=False) as explorer:
        facts = fetch(explorer, "entity.json", name=ADA).json["facts"]
        (fact,) = (each for each in facts if each["object"] == "Dublin")
        pages = [fetch(explorer, "entity", name=ADA), fetch(explorer, "fact", id=fact["id"])]
        twin = fetch(explorer, "fact.json", id=fact["id"]).json
    for page in pages:
        document = Document(page.text)
        assert RIVAL in document.texts
        assert not document.runs_inline_code
        assert f"{fact['score']:.2f}" in page.text
        assert "Given by 0 of 1 peer" in page.text
        assert "lmkb score" not in page.text
    assert twin["assessment"]["rivals"] == [{"object": RIVAL, "peers": ["peer"]}]


def test_a_static_site_has_the_rival_and_says_when_scores_are_carried_over():
    lmkb.export(scored(), "site", format="html")
    lmkb.ensemble(["scored.db", "peer.csv"], "both.db", k=1)
    lmkb.export("both.db", "derived", format="html")
    site, derived = (
        "".join(page.read_text("utf-8") for page in Path(folder).rglob("*.html"))
        for folder in ("site", "derived")
    )
    assert "Rival value" in site
    assert "carried over" in derived
    assert "carried over" not in site
