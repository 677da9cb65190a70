"""`lmkb ask`, with scripted models and the smallest real one."""

import asyncio

import pytest

import lmkb
from lmkb.answering.choosing import answer_by_lookup
from lmkb.answering.mentions import Question, find_mentions
from lmkb.answering.outcome import Declined
from lmkb.answering.writing import answer_by_sparql
from lmkb.core.exchange import Reply
from lmkb.models.settings import ModelSettings
from tests.support.cli import cli, refusal
from tests.support.runs import triples
from tests.support.servers import Model, asked

HOSTED = ModelSettings(model="openai/scripted")
FOUNDED = "SELECT ?x WHERE { e:Alder_AG p:founded ?x }"


class Script:
    """An `ask` with set replies, so that many cases can share one engine."""

    def __init__(self, *replies):
        self.replies, self.heard = list(replies), []

    async def __call__(self, request):
        self.heard.append(request.messages[-1].content)
        return Reply(self.replies.pop(0))


def test_a_failed_query_is_mended_and_the_answer_shows_its_grounds(firms):
    replies = iter(["SELECT ?x { e:Alder_AG p:founded", FOUNDED.replace("AG p:f", "A p:wasF")])
    before = firms.read_bytes()
    with Model(lambda _: next(replies, f"It was 1900.\n```sparql\n{FOUNDED}\n```")) as model:
        command = ["ask", firms, "When was Alder founded?", *model.flags]
        shown, again = cli(*command), cli(*command, "--json").json
    opening, syntax, names = map(asked, model.bodies)
    assert 'e:Alder_AG p:founded "1847", "1 May 1851"' in opening
    assert "not valid SPARQL" in syntax
    assert "There is no entity e:Alder_A." in names
    assert "Similar: p:founded" in names
    assert "e:Alder_AG p:headquarters e:Ulm" in names
    lines = [" ".join(line.split()) for line in shown.out.splitlines()]
    assert lines[0] == again["answer"] == "1 May 1851; 1847"
    assert {"Alder AG founded 1847 contradicted 0.400", FOUNDED} <= set(lines)
    assert "1900" not in shown.out
    assert [fact["score"] for fact in again["facts"]] == [0.8, 0.4]
    assert (again["sparql"], again["answered"], again["requests"]) == (FOUNDED, True, 0)
    assert firms.read_bytes() == before


def test_a_model_that_answers_from_memory_is_not_passed_on(firms, caplog):
    def model(messages, schema):
        return "Paris." if len(messages) == 2 else 'SELECT ?x { ?c a c:bank BIND("Paris" AS ?x) }'

    response = lmkb.ask(firms, "What is the capital of France?", model=model)
    assert (response.answered, response.facts, response.requests) == (False, [], 3)
    assert response.answer == "No answer was found in the run."
    assert "spells out its own answer" in caplog.text


def test_a_run_without_the_answer_says_so(firms):
    with Model(lambda _: "NONE") as model:
        shown = cli("ask", firms, "Who audits Cedar?", *model.flags)
    assert shown.out.strip() == "The run does not hold the answer."
    assert shown.err.splitlines()[-1].startswith("Next, ")


def test_a_query_passes_the_engines_guards(tracer):
    with Model(lambda _: "") as server:
        service = f"SELECT * {{ SERVICE <{server.url}> {{ ?s ?p ?o }} }}"
        script = Script(service, "```\nDELETE WHERE { ?s ?p ?o }\n```", "None.")
        assert (
            asyncio.run(answer_by_sparql(Question("Who?"), tracer, script, HOSTED)).failure is None
        )
    assert not server.received
    assert "SERVICE is refused" in script.heard[1]
    assert "read-only" in script.heard[2]


def test_a_ranking_of_numbers_as_text_is_sent_back(tracer):
    ranking = "SELECT ?c {{ ?c p:employees ?n }} ORDER BY {} LIMIT 1"
    script = Script(ranking.format("DESC(?n)"), ranking.format("<urn:lmkb:number>(?n)"))
    finding = asyncio.run(answer_by_sparql(Question("Who is smallest?"), tracer, script, HOSTED))
    assert "write <urn:lmkb:number>(?n)" in script.heard[1]
    assert finding.text == "Birch & Co."


def test_the_budget_holds(firms):
    with Model(lambda _: FOUNDED) as model:
        shown = cli("ask", firms, "When?", *model.flags, "--max-total-tokens", 5, status=1)
    assert "Stopped at --max-total-tokens 5" in shown.err
    assert not model.received


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([" "], "is empty"), (["a" * 1001], "over 1,000"), (["Who?", "--method", "x"], "lookup")],
)
def test_bad_arguments_are_refused(firms, arguments, message):
    assert message in refusal("ask", firms, *arguments)


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("who runs alder?", {"Alder", "Alder AG"}),
        ("Who is Alder AG’s boss?", {"Alder", "Alder AG"}),
        ("Which banks are in Ulm?", {"bank", "Ulm", "Ulm, Germany"}),
        ("Who owns Birch and Co?", {"Birch & Co."}),
        ("Where was Roth born?", {"Ida Roth"}),
        ("Where was Ida Rooth born?", {"Ida Roth"}),
        ("What is Mercury?", {"Mercury (planet)", "Mercury (element)"}),
        ("What is Mercury (planet)?", {"Mercury (planet)"}),
        ("How big is the planet Mercury?", {"Mercury (planet)", "planet"}),
        ("Who sang for The Who?", {"The Who"}),
        ("Who owns EON Records?", {"E.ON Records"}),
        ("Who is the Mayor of Ulm?", {"Mayor of Ulm"}),
        ("Who is the mayor of Ulm?", {"Mayor of Ulm", "Ulm", "Ulm, Germany"}),
        ("Who is it?", set()),
        ("?", set()),
    ],
)
def test_names_are_found_in_any_spelling(tracer, question, names):
    mentions = find_mentions(tracer.run, Question(question))
    assert {name for mention in mentions for name in mention.names} == names


@pytest.mark.parametrize(
    ("question", "replies", "answer"),
    [
        ("Who runs Alder AG?", ["CEO, boss", "Ida Roth"], "Ida Roth"),
        ("Who is based in Ulm?", ["seat", "A: Alder AG."], "Alder AG; Birch & Co."),
        ("How many are based in Ulm?", ["seat", "Alder AG"], "2"),
        ("How many work at Alder?", ["employee count", "about 1.2 million"], "about 1.2 million"),
        ("Where was the CEO of Alder born?", ["birthplace", "Lyon"], "Lyon"),
        ("Which banks are in Lyon?", ["seat", "Cedar"], "Cedar"),
        (
            "What is Mercury?",
            ["instance of", "metal"],
            "Mercury (element) | metal\nMercury (planet) | planet",
        ),
        ("Is Cedar a bank?", ["type", "Yes."], "Yes"),
        ("Is Birch & Co. based in Germany?", ["seat", "yes"], "Yes"),
        ("Was Cedar founded in Lyon?", ["founded in", "unknown"], None),
        ("Is Cedar based in Ulm?", ["headquarters"], None),
        ("Do you know where Cedar is?", ["headquarters", "Lyon"], "Lyon"),
        ("Whose subsidiary is Birch & Co.?", ["subsidiary", "Alder AG"], "Alder AG"),
        ("What is the subsidiary of Alder's subsidiary?", ["subsidiary", "Cedar"], "Cedar"),
        ("Who founded Alder?", ["founder, founded by"], None),
        ("When was Ida Roth born?", ["birth date, born in"], None),
        ("Where is Cedar?", ["headquarters", "Paris"], None),
        ("Who audits Cedar?", ["auditor, headquarters", "unknown"], None),
        ("Who audits Cedar?", ["auditor"], None),
        ("How many worked at Alder in 1990?", ["employees"], None),
        ("Where is Cedar Motors?", ["headquarters"], None),
        ("Is Oak Ltd a bank?", ["instance of"], None),
        ("Who founded Rome?", [], None),
    ],
)
def test_a_lookup_answers_only_the_question_that_was_asked(tracer, question, replies, answer):
    script = Script(*replies)
    outcome = asyncio.run(answer_by_lookup(Question(question), tracer, script, HOSTED))
    assert (None if isinstance(outcome, Declined) else outcome.text, script.replies) == (answer, [])


@pytest.mark.parametrize(
    "question",
    [
        "Which banks are not in Lyon?",
        "Which is the oldest subsidiary of Alder?",
        "Where are Cedar and Alder based?",
    ],
)
def test_a_question_beyond_a_lookup_is_not_said_to_have_no_answer(tracer, question):
    outcome = asyncio.run(answer_by_lookup(Question(question), tracer, Script("seat"), HOSTED))
    assert "--method sparql" in outcome.failure


def test_the_embedded_model_can_choose_nothing_but_the_runs_names(firms, real_cache):
    model = "local/HuggingFaceTB/SmolLM2-135M-Instruct"
    response = lmkb.ask(firms, "Where is Birch & Co. headquartered?", model=model)
    assert response.answer in ("Ulm, Germany", "The run does not hold the answer.")
    assert {fact.triple for fact in response.facts} <= triples(firms)
