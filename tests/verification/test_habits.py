"""What the sources of evidence really do, beyond their manuals."""

import pytest

import lmkb
from tests.support.cli import cli
from tests.support.servers import Response
from tests.support.verdicts import csv_of, facts_in, run_of, verdicts
from tests.support.wikimedia import Service, Wikidata, item, to

PEOPLE = [(f"Person {n}", "birthPlace", "Rome") for n in range(10, 16)]
WORLD = {"P19": item("place of birth"), "Q220": item("Rome")} | {
    f"Q{n}": item(f"Person {n}", P19=to("Q220")) for n in range(10, 16)
}
CUT = {"result": {"*": "This result was truncated because it would otherwise be too large."}}


def test_the_lag_of_the_query_service_stalls_no_reader():
    lag = {"error": {"code": "maxlag", "type": "wikibase-queryservice", "lag": 900}}
    with Wikidata(WORLD, fault=lambda fields: "maxlag" in fields and lag) as server:
        result = lmkb.verify(run_of(PEOPLE), "wikidata", source_patience=0.02, **server.settings)
    assert result.supported == len(PEOPLE)
    assert 1 <= sum("maxlag" in call for call in server.calls()) <= 3


@pytest.mark.parametrize("warnings", [{"warnings": CUT}, {}])
def test_a_result_that_was_cut_is_asked_again_in_halves(warnings):
    def cut(fields):
        if fields.get("ids", "").count("|") > 1:
            first = next(iter(server.answer(fields)["entities"].items()))
            return {"entities": dict([first]), **warnings}
        return None

    with Wikidata(WORLD, fault=cut) as server:
        assert lmkb.verify(run_of(PEOPLE), "wikidata", **server.settings).supported == len(PEOPLE)


def test_an_item_that_is_cut_even_alone_is_not_taken_for_missing():
    run, cut = run_of(PEOPLE[:1]), {"entities": {}, "warnings": CUT}
    with Wikidata(WORLD, fault=lambda fields: "ids" in fields and cut) as server:
        assert "cut short" in cli("verify", run, "--against=wikidata", *server.flags, status=1).err
    assert verdicts(run)[0][3] is None


def test_the_first_midnight_of_a_year_or_month_may_stand_for_all_of_it():
    expected = facts_in(
        """
        Ada | birthDate | 11 March 1952 | unknown
        Ada | birthDate | 1952 | supported
        Ada | birthDate | 11 March 1953 | contradicted
        Bob | birthDate | 11 March 1952 | unknown
        Bob | birthDate | 11 April 1952 | contradicted
        Cy | birthDate | 11 March 1952 | contradicted
        Gaius | birthDate | 15 March 44 BC | unknown
        Gaius | birthDate | 15 March 50 BC | contradicted
        """
    )
    times = {"Ada": "1952-01-01", "Bob": "1952-03-01", "Cy": "1952-01-02", "Gaius": "-0043-01-01"}
    trusted = csv_of([(name, "birthDate", f"{day}T00:00:00Z") for name, day in times.items()])
    lmkb.verify(run := run_of(expected), trusted)
    assert verdicts(run) == sorted(expected)


def search(engine, server, run, *flags, status=0):
    command = ["verify", run, "--against=search", "--engine", engine, *server.flags, *flags]
    return cli(*command, "--json", status=status)


def test_suspended_engines_do_not_make_an_empty_result_a_failure():
    body = {"results": [], "unresponsive_engines": [["bing", "Suspended: access denied"]]}
    run = run_of([(f"Person {n}", "birthPlace", "Rome") for n in range(10)])
    with Service(lambda fields: body) as server:
        result = search("searxng", server, run, "--source-patience=20ms")
    assert result.json["unknown"] == 10
    assert "has suspended bing" in result.err


def test_nor_do_engines_that_good_replies_list_too_in_whatever_words():
    def answer(fields):
        results = [{"content": "Rome"}] if fields["pageno"] == "1" else []
        return {"results": results, "unresponsive_engines": [["bing", "Ausgesetzt: CAPTCHA"]]}

    with Service(answer) as server:
        result = search("searxng", server, run_of(PEOPLE[:1]), "--source-patience=20ms")
    assert result.json["supported"] == 1


def test_the_limiter_of_searxng_is_named_without_a_long_wait():
    with Service(lambda fields: Response("Too Many Requests", 429)) as server:
        failed = search("searxng", server, run_of(PEOPLE[:1]), status=1)
    assert "server.limiter" in failed.err.splitlines()[-1]
    assert len(server.received) == 2


@pytest.mark.parametrize(
    ("language", "code"),
    [("pt", "pt-br"), ("zh", "zh-hans"), ("ja", "jp"), ("de-AT", "de"), ("sw", None)],
)
def test_brave_gets_its_own_code_for_a_language(language, code, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", "secret-key")
    with Service(lambda fields: {"type": "search"}) as server:
        search("brave", server, run_of(PEOPLE[:1], language=language))
    assert server.calls()[0].get("search_lang") == code
