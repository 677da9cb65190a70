import pytest

import lmkb
from tests.support.cli import cli
from tests.support.servers import Model, Response, asked
from tests.support.verdicts import evidence, facts_in, run_of, verdicts
from tests.support.wikimedia import Wikipedia

ARTICLES = {
    "Marie Curie": (
        "Marie Curie (née Skłodowska; 7 November 1867 – 4 July 1934) was a Polish physicist. "
        "She was born in Warsaw, and moved to Paris in 1891.\n\n== Work ==\n"
        "In Paris she met Prof. Pierre Curie, and they refined 1,000 kg of ore "
        "from St. Joachimsthal. "
        "She raised $2.5 million, and won two prizes. President Warren Harding received her."
    ),
    "Nicky Hilton": "Nicky Hilton is a designer from New York. Her sister is Paris Hilton.",
    "Mercury": None,
    "Mercury (planet)": "Mercury is the first planet from the Sun.",
    "Mercury (element)": "Mercury is a chemical element with the symbol Hg.",
    "Mercury Records": "Mercury Records is a label, and no planet, with the symbol Hg.",
    "Babylon": "Babylon was a city on the Euphrates.",
    "Babylon (film)": "Babylon is a 2022 film by Damien Chazelle.",
}
EXPECTED = facts_in("""
    Madame Curie | instanceOf | Physicist | supported
    Madame Curie | birthDate | 1867-11-07 | supported
    Madame Curie | deathYear | 1934 | supported
    Madame Curie | birthPlace | Warsaw | supported
    Madame Curie | birthName | Sklodowska | supported
    Madame Curie | spouse | Pierre Curie (physicist) | supported
    Madame Curie | met | Warren Harding | supported
    Madame Curie | oreSource | Saint Joachimsthal | supported
    Madame Curie | refined | 1 tonne | supported
    Madame Curie | raised | 2,500,000 USD | supported
    Madame Curie | numberOfPrizes | 2 | supported
    Madame Curie | birthDate | 4 July 1934 | unknown
    Madame Curie | birthYear | 1876 | unknown
    Madame Curie | birthPlace | Paris | unknown
    Madame Curie | numberOfChildren | 7 | unknown
    Madame Curie | students | over 100 | unknown
    Madame Curie | field | physics | unknown
    Nicky Hilton | sibling | Paris Hilton | supported
    Nicky Hilton | occupation | designer | supported
    Nicky Hilton | residence | Paris | unknown
    Nicky Hilton | residence | York | unknown
    Mercury | symbol | Hg | supported
    Babylon | director | Damien Chazelle | supported
    A#B [nowhere] | is | x | unknown
""")


def test_verdicts_from_articles():
    run = run_of(EXPECTED)
    with Wikipedia(ARTICLES, {"Madame Curie": "Marie Curie"}) as server:
        cli("verify", run, "--against", "wikipedia", *server.flags)
        requests = len(server.received)
        cli(
            "verify", run, "--against", "wikipedia", *server.flags, "--matching=plain", "-o", "p.db"
        )
    assert verdicts(run) == sorted(EXPECTED)
    (found,) = evidence(run, object="Warsaw")
    assert found.text == "She was born in Warsaw, and moved to Paris in 1891."
    assert found.url == f"{server.url}/wiki/Marie_Curie"
    assert evidence(run, object="Hg")[0].url.endswith("Mercury_(element)")
    assert len(server.received) == requests
    assert ("Nicky Hilton", "residence", "Paris", "supported") in verdicts("p.db")
    assert ("Madame Curie", "birthDate", "1867-11-07", "unknown") in verdicts("p.db")


def test_the_judge_can_overrule_a_mention():
    run = run_of([("Marie Curie", "spouse", "Warren Harding")])
    with Wikipedia(ARTICLES) as server, Model(lambda body: "contradicted") as model:
        assert lmkb.verify(run, "wikipedia", **server.settings).supported == 1
        assert lmkb.verify(run, "wikipedia", **server.settings, **model.settings).contradicted == 1
    assert "President Warren Harding received her." in asked(model.bodies[0])
    assert [each.model_labelled for each in evidence(run, predicate="spouse")] == [True]


@pytest.mark.parametrize(
    "trouble",
    [
        Response("upstream error", 503),
        Response("", 429, {"Retry-After": "600"}),
        {"error": {"code": "maxlag", "lag": 9}},
        {"error": {"code": "cirrussearch-too-busy-error"}},
        {"query": {}},
    ],
)
@pytest.mark.parametrize("field", ["titles", "srsearch"])
def test_trouble_is_never_stored_as_not_found(field, trouble):
    run = run_of([("Mercury", "symbol", "Hg")])
    with Wikipedia(ARTICLES, fault=lambda fields: field in fields and trouble) as server:
        command = ["verify", run, "--against", "wikipedia", *server.flags, "--source-patience=20ms"]
        cli(*command, status=1)
        assert verdicts(run)[0][3] is None
        server.fault = lambda fields: None
        assert cli(*command, "--json").json["supported"] == 1
