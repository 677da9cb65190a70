"""Where a reply states a fact, why an entity has none, and which namesake is meant."""

import json
from pathlib import Path

import pytest

import lmkb
from lmkb.core.records import Claim
from lmkb.formats.open import open_run
from lmkb.store.files import write_run
from lmkb.store.writer import Writer
from lmkb.web.views.entity import entity
from lmkb.web.views.highlight import ReplyText
from lmkb.web.views.provenance import fact
from lmkb.web.views.reader import RunReader
from tests.support.runs import small_run
from tests.web.client import fetch
from tests.web.reviewed import namesakes_run


def view(of, path, *arguments):
    with open_run(path) as run:
        return of(RunReader("run", run), *arguments)


@pytest.mark.parametrize(
    "marked",
    [
        '[{"p": "born", "o": "Ur"}, {"p": "died", "o": "«Ur»"}, {"p": "ruled", "o": "Ur"}]',
        '[{"o": "Ur", "p": "born"}, {"o": "«Ur»", "p": "died"}, {"o": "Ur", "p": "ruled"}]',
        '[{\n "p": "born",\n "o": "Ur"\n},\n{\n "p": "died",\n "o": "«Ur»"\n}]',
        '[{"p": "died", "o": "Ur, Sumer"}, {"p": "died", "o": "Uruk"}, {"p": "died", "o": "«Ur»"}]',
        '[{"s": "Nanna", "p": "died", "o": "Ur"}, {"s": "Shulgi", "p": "died", "o": "«Ur»"}]',
        '[{"p": "wife died", "o": "Ur"}, {"p": "died", "o": "«Ur»"}]',
        '{"links": [["born", "Ur", "a city"], ["died", "«Ur»", "Ur of Sumer"]]}',
        '{"born": "Ur", "died": ["Eridu", "«Ur»"], "ruled": "Ur"}',
        "born: Ur\ndied: «Ur»\nruled: Ur",
        "- **born:** Ur\n- **died:** Eridu, «Ur»",
        "<think>died: Ur</think>\nborn: Ur\ndied: «Ur»",
        " Ur Nammu; «Ur»",
    ],
)
def test_the_highlight_is_on_the_fact_itself(marked):
    text = marked.replace("«", "").replace("»", "")
    start, end = ReplyText(text).find("died", ["Ur"], ["Shulgi"])
    assert f"{text[:start]}«{text[start:end]}»{text[end:]}" == marked


def test_a_reworded_predicate_is_found_by_its_turn_or_not_at_all():
    reply = ReplyText("place of birth: Ur\nplace of death: Ur")
    assert reply.find("died", ["Ur"], turn=(1, 2)) == (35, 37)
    assert reply.find("died", ["Ur"], turn=(0, 1)) is None
    assert reply.find("died", ["Eridu"]) is None


def test_a_merged_fact_is_found_in_its_original_words_and_in_escapes():
    world = {"Irène": [("born", "Łódź"), ("died", "Łódź")]}
    paths = [small_run(Path(f"{name}.db"), world) for name in "ab"]
    lmkb.ensemble(paths, "both.db", k=2)
    (died,) = lmkb.facts("both.db", predicate="died").facts
    shown = view(fact, "both.db", died.id)
    text, (start, end) = shown["exchange"]["text"], shown["highlight"]
    assert text[:start].endswith('"died", "object": "')
    assert json.loads(f'"{text[start:end]}"') == "Łódź"


@pytest.mark.parametrize(
    ("topic", "cause", "words"),
    [
        (None, None, "may not know"),
        ("Physics", None, "may be off topic"),
        ("Physics", "rejected", "was rejected"),
        ("Physics", "others", "other subjects"),
        (None, "abstained", "said that it does not know"),
    ],
)
def test_an_entity_without_facts_has_its_cause(topic, cause, words):
    with write_run(path := small_run(Path("run.db"), topic=topic)) as run:
        if cause == "rejected":
            Writer(run).add_rejected(Claim("Seine", "length", "7 km"), "too unsure")
        elif cause == "others":
            Writer(run).add_fact(Claim("Paris", "country", "France"), asked="Seine")
        elif cause == "abstained":
            Writer(run).add_abstention("Seine", "length")
    assert words in view(entity, path, "Seine")["why_no_facts"]
    assert view(entity, path, "Paris")["why_no_facts"] is None


def test_no_model_is_blamed_for_what_a_file_lacks():
    Path("facts.nt").write_text("<http://x/Ur> <http://x/near> <http://x/Eridu> .\n")
    why = view(entity, "facts.nt", "Eridu")["why_no_facts"]
    assert "files that this run was made from" in why


def test_a_name_leads_to_its_bearer_or_to_the_choice():
    def namesakes(name):
        found = fetch(explorer, "entity.json", name=name).json
        return found["name"], found["description"], [each["name"] for each in found["namesakes"]]

    with lmkb.serve(namesakes_run(Path("sky.db")), port=0, wait=False) as explorer:
        assert namesakes("Mercury") == ("Mercury", "innermost planet", ["Mercury (Roman god)"])
        assert namesakes("Mercurius")[::2] == ("Mercury (Roman god)", ["Mercury"])
        assert namesakes("Venus") == ("Venus", None, ["Venus (goddess)", "Venus (planet)"])
        assert namesakes("Mars") == ("Mars (planet)", "fourth planet", [])
        fetch(explorer, "entity", name="Venus (film)", status=404)
