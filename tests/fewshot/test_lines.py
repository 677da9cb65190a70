import pytest

import lmkb
from lmkb.core.languages import CLASS_PREDICATES
from tests.support.cli import cli
from tests.support.runs import triples
from tests.support.servers import Model, asked, completion

FACTS = {
    "Curie": "instanceOf: person\nspouse: Pierre\nborn: 7 November 1867\nnationality: Polish\n"
    "city: Paris",
    "Pierre": "brother: Jacques",
    "Paris": "river: Seine",
}


def knowing(facts):
    def script(body):
        prompt = body.get("prompt") or "".join(each["content"] for each in body["messages"])
        if "Miles Davis" in prompt or "Майлз" in prompt:
            return labelled(body, lambda phrase: "no" if phrase == "Paris" else "Yes.")
        if "occupation, adjective" in prompt:
            return labelled(body, lambda phrase: "adjective" if phrase == "Polish" else "person")
        return facts.get(prompt.strip().rpartition(": ")[2], "unknown")

    return script


def labelled(body, label):
    if "prompt" in body:
        return " " + label(body["prompt"].rpartition("\n")[2][:-1])
    return "\n".join(f"{line} {label(line[:-1])}" for line in asked(body).split("\n"))


def crawl(facts, *flags, status=0):
    with Model(knowing(facts)) as model:
        flags = ("--replies", "lines", *model.flags, *flags)
        cli("crawl", "Curie", "-o", "run.db", *flags, status=status)
    return model


def entities():
    return {fact.object for fact in lmkb.show("run.db", "Curie").facts if fact.is_entity}


@pytest.mark.parametrize("form", ["--completion", "--no-completion"])
@pytest.mark.parametrize(
    ("topic", "names"), [((), {"Pierre", "Paris"}), (("--topic", "Physicists"), {"Pierre"})]
)
def test_names_on_the_topic_are_followed(form, topic, names):
    model = crawl(FACTS, form, *topic)
    assert entities() == names
    assert len(triples("run.db")) == 5 + len(names)
    assert ("Physicists" in str(model.bodies[0])) == bool(topic)
    assert not any("grammar" in body for body in model.bodies)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (completion("a: one\nb: two\nc: thr", "length"), {("a", "one"), ("b", "two")}),
        (
            'Here are the facts:\n```\n1. a: one\n- **b**: two\n* **c:** "x"\n```',
            {("a", "one"), ("b", "two"), ("c", "x")},
        ),
        (
            "Subject: Curie\nsite: https://x.org\nbook: a: b\nat:12:30",
            {("site", "https://x.org"), ("book", "a: b"), ("at", "12:30")},
        ),
        ("<think>a: no</think>a: one\r\na: one\nb: unknown\nhttps://x.org", {("a", "one")}),
    ],
)
def test_lines_are_read_as_models_write_them(reply, expected):
    crawl({"Curie": reply})
    assert {triple[1:] for triple in triples("run.db")} == expected


@pytest.mark.parametrize(
    ("reply", "state"),
    [
        ("unknown", "empty"),
        ("I'm sorry, but: I know nothing about that.", "empty"),
        (completion("a: on", "length"), "failed"),
        (completion("", "content_filter"), "refused"),
    ],
)
def test_a_reply_without_facts_has_its_own_outcome(reply, state):
    crawl({"Curie": reply}, status=1)
    assert lmkb.show("run.db", "Curie").state == state


def test_the_prompt_asks_for_the_scope():
    model = crawl(
        FACTS, "--predicate", "spouse", "--expand-class", "chemist", "--class-predicate", "isA"
    )
    prompt = model.bodies[0]["messages"][0]["content"]
    assert all(part in prompt for part in ("isA, spouse", "chemist", "isA: city"))


@pytest.mark.parametrize("language", CLASS_PREDICATES)
def test_every_language_has_its_prompts_and_class_predicate(language):
    facts = {"Curie": f"{CLASS_PREDICATES[language]}: x\np: Pierre"}
    model = crawl(facts, "--language", language, "--max-depth", 1)
    assert (lmkb.info("run.db").classes, entities()) == (1, {"Pierre"})
    prompts = [body["messages"][0]["content"] for body in model.bodies]
    assert prompts[0].count(f"\n{CLASS_PREDICATES[language]}: ") == 3
    assert "{" not in "".join(prompts)
    assert ("encyclopedia" in prompts[0]) == ("Repeat each" in prompts[1]) == (language == "en")
