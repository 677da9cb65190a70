import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lmkb.text import is_value, read_dates, read_value, relate, same_predicate, value_key

SAME = """
MARIE CURIE | Marie Curie
Lodz | Łódź
Tromsoe | Tromsø
Gustav Schaefer | Gustav Schäfer
Beatles | The Beatles
Beatles, The | The Beatles
a physicist | physicist
Spiderman | Spider-Man
Guns N Roses | Guns N’ Roses
Hawaii | Hawaiʻi
Simon and Garfunkel | Simon & Garfunkel
St. Petersburg | Saint Petersburg
JRR Tolkien | J. R. R. Tolkien
Curie, Marie | Marie Curie
National Basketball Association (NBA) | National Basketball Association
NBA | National Basketball Association (NBA)
U.S.A. | United States of America
UK | United Kingdom
Mercury (planet) | Mercury
Siemens AG | Siemens
Sir Isaac Newton | Isaac Newton
UNHCR | United Nations High Commissioner for Refugees
Ford_Motor_Company [1] | Ford Motor Company
Ｌｅｅｄｓ （ｃｉｔｙ） | Leeds
www.karlsruhe.de | https://www.karlsruhe.de/
605–562 BCE | 605-562 BC
March 11th, 1952 | 1952-03-11
the 11th of March 1952 | 11 Mar. 1952
11. März 1952 | 1952/03/11
11 марта 1952 года | 11.03.1952
25/03/1952 | 03/25/1952
1952-03-11T00:00:00Z | 11-Mar-1952
15 March 44 BC | -0044-03-15
539 v. Chr. | 539 B.C.E.
c. 1792 BC | 1792 BCE
AD 79 | 79 CE
1,234,567 | 1234567
1.234.567,5 | 1 234 567.5
1,867 | 1867
twenty-one | 21
two hundred and five | 205
3.50 | 3,5
€19.9 billion (2022) | 19.9bn EUR
$3M | 3 million US dollars
1.5 km | 1,500 meters
173.45 km² | 173.45 square kilometre
٢٨٢ | 282
12 episodes | 12
311,000 (2022) | 311000 (as of 2022)
"""
BROADER = """
1952 | 11 March 1952
March 1952 | 1952-03-11
1950s | 1952
18th century BC | 1792 BC
8.8 million | 8,799,728
approximately 300,000 | 296033
about 300 | 296
over 200,000 | 210000
115 | 115 metre
29,032 ft | 8,849 m
116 m | 115 ± 1 metre
Ulm | Ulm, Germany
1879 | 14. März 1879
siglo XIX | 1879
1870er Jahre | 1879年3月
"""
AMBIGUOUS = """
01/02/2024 | 1 February 2024
01/02/2024 | 02/01/2024
1.234 | 1234
3.1 | 3.10
"""
UNCLEAR = """
Paris | Paris Hilton
Sudan | South Sudan
Paris (Texas) | Paris (France)
Kansas | Kansas City
Henry VII | Henry VIII
Angeles | Los Angeles
Jordan River | Jordan
CIA | Culinary Institute of America
Ulm, Montana | Ulm, Germany
c. 1790 BC | 1792 BC
300,000 | 296033
2 million | 2,400,000
8848 m | 8848.86 metre
115 ft | 115 kg
5 USD | 5 EUR
50 Cent | 50
10² | 102
1½ | 11/2
over 200,000 | 100
Nineteen Eighty-Four | 103
Ulm | 1879
C-130 | 130
311,000 (2019) | 311,000 (as of 2022)
"""
DIFFERENT = """
1879 | 1897
1879 | 1880
44 BC | AD 44
12 March 1952 | 11 March 1952
1.5 | 15
6e99 | 6
-5 | 5
13 episodes | 12
115 ft | 115 metre
Austria | Australia
C | C++
AA | AA-
किताब | कातिब
!!! | ???
"""
CASES = [
    (*line.split(" | "), expected)
    for expected, table in {
        "same": SAME,
        "broader": BROADER,
        "ambiguous": AMBIGUOUS,
        "unclear": UNCLEAR,
        "different": DIFFERENT,
    }.items()
    for line in table.strip().splitlines()
]


@pytest.mark.parametrize(("claim", "truth", "expected"), CASES)
def test_relation(claim, truth, expected):
    assert relate(claim, truth) == expected
    if expected == "same":
        assert relate(truth, claim) == "same"
    if expected == "broader":
        assert relate(truth, claim) in ("narrower", "broader")


@pytest.mark.parametrize(
    ("first", "second"), [("11 March 1952", "1952"), ("Ulm, Germany", "Ulm"), ("296", "about 290")]
)
def test_what_says_more_is_narrower(first, second):
    assert relate(first, second) == "narrower"


def test_a_predicate_tells_what_its_objects_are():
    assert relate("River Thames", "Thames", predicate="locatedAtRiver") == "same"
    assert relate("French language", "French", predicate="languagesSpoken") == "same"
    assert relate("query language", "query", predicate="instanceOf") == "unclear"
    assert relate("twelve", "12", predicate="numberOfVersions") == "same"
    assert relate("1.8", "1.80", predicate="height") == "same"
    assert relate("3.1", "3.12") == "broader"
    assert relate("3.1", "3.12", predicate="latestVersion") == "unclear"


def test_a_value_is_read_with_its_type():
    assert read_value("14. März 1879").first == (1879, 3, 14)
    assert (read_value("1.5 km").amount, read_value("1.5 km").unit) == (1500, "m")
    assert read_value("01/02/2024") is read_value("Paris") is None


def test_a_comma_is_ambiguous_only_where_it_may_be_decimal():
    assert relate("1,234", "1234", "en") == "same"
    assert relate("1,234", "1234", "de") == "ambiguous"


def test_an_ambiguous_spelling_has_no_key():
    assert value_key("01/02/2024") is value_key("1.234") is value_key("Paris") is None
    assert value_key("1 July 1988") == value_key("1988-07-01") != value_key("1988")


@pytest.mark.parametrize("text", ["1867", "605–562 BC", "about 91 m", "two", "Over 110,000 (2022)"])
def test_values(text):
    assert is_value(text)


@pytest.mark.parametrize(
    "text", ["12 Monkeys", "3M", "DAX 40", "Seven", "May", "1COV", "7-Eleven", "30 February 2020"]
)
def test_names_that_look_like_values(text):
    assert not is_value(text)


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("birthPlace", "place of birth", True),
        ("BIRTH_DATE", "was born on", True),
        ("http://schema.org/birthPlace", "place-of-birth", True),
        ("FilmHasDirector", "directedBy", True),
        ("officialLanguages", "has official language", True),
        ("CEO", "chief executive officer", True),
        ("spouseOf", "wife", True),
        ("children", "daughter", True),
        ("son", "daughter", False),
        ("brother", "sister", False),
        ("wife", "husband", False),
        ("instanceof", "instanceOf", True),
        ("birthPlace", "deathPlace", False),
        ("birthPlace", "birthDate", False),
        ("capital", "capitalOf", False),
        ("successor", "successorTo", False),
        ("successorOf", "successorTo", True),
        ("hasPart", "partOf", False),
        ("influenced", "influencedBy", False),
        ("founded", "foundedBy", False),
        ("notListedIn", "listedIn", False),
        ("formerlyOwnedBy", "ownedBy", False),
        ("CityBordersCity", "shares border with", True),
        ("bordersCity", "bordersLake", False),
        ("numberOfEmployees", "employees", True),
        ("seasonCount", "number of seasons", True),
        ("hasspouse", "PersonHasSpouse", True),
        ("president", "vicePresident", False),
        ("homeRunsScored", "awayRunsScored", False),
    ],
)
def test_predicates(first, second, same):
    assert same_predicate(first, second) == same_predicate(second, first) == same


@given(
    st.dates(datetime.date(1000, 1, 1)),
    st.sampled_from(["%d %B %Y", "%A, %B %d, %Y", "%d.%m.%Y", "%Y/%m/%d", "%b %d %Y"]),
)
def test_any_day_is_read_as_strftime_wrote_it(day, form):
    (date,) = read_dates(day.strftime(form))
    assert date.first == date.last == (day.year, day.month, day.day)


@given(st.lists(st.text("0123456789²٣ .,-/e±%()BCkm", max_size=12), min_size=2, max_size=2))
def test_being_the_same_is_symmetric(pair):
    assert (relate(*pair) == "same") == (relate(*reversed(pair)) == "same")
