"""Step 1, and the vetoes that hold against it."""

import pytest

from tests.support.merges import consolidated, groups, one, rows_of

FIRM = [("instanceOf", "company"), ("founded", "1901"), ("headquarters", "Lyon")]


def as_objects(first, second, predicate="has", **options):
    """Two runs that differ in nothing but one object: the best evidence that names can have."""
    return consolidated({"X": [(predicate, first)]}, {"X": [(predicate, second)]}, **options)


def as_predicates(first, second, **options):
    return consolidated({"X": [(first, "one")]}, {"Y": [(second, "another")]}, **options)


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("birthPlace", "birth_place", "case style"),
        ("birth place", "Birthplace", "case style"),
        ("ISBNCode", "isbn code", "case style"),
        ("hasMayor", "mayor", "helper words or plural"),
        ("isPartOf", "part of", "helper words or plural"),
        ("tributaries", "hasTributary", "helper words or plural"),
        ("children", "child", "helper words or plural"),
        ("hasFather", "father", "helper words or plural"),
    ],
)
def test_spellings_of_a_predicate_merge(first, second, reason):
    [row] = rows_of(as_predicates(first, second).merges)
    assert {row["name"], row["canonical"]} == {first, second}
    assert (row["kind"], row["reason"]) == ("predicate", reason)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("hasPart", "isPart"),
        ("hasPart", "partOf"),
        ("hasCapitalOf", "isCapitalOf"),
        ("hasCause", "causes"),
        ("sponsor", "sponsors"),
        ("memberOf", "wasMemberOf"),
        ("notable", "notAble"),
        ("dc:title", "foaf:title"),
        ("good", "goods"),
        ("population2010", "population2020"),
    ],
)
def test_predicates_that_only_look_alike_stay_apart(first, second):
    assert not groups(as_predicates(first, second))


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("Jean‑Luc Godard", "Jean-Luc Godard", "punctuation"),
        ("“Let It Be”", "Let It Be", "punctuation"),
        ("1914 – 1918", "1914-1918", "punctuation"),
        ("Sports car", "sports car", "letter case"),
        ("Health care", "healthcare", "spacing"),
        ("São Paulo", "Sao Paulo", "accents"),
        ("rock & roll", "rock and roll", "abbreviation"),
        ("the Low Countries", "Low Countries", "helper words"),
        ("Tower of London", "London Tower", "word order"),
        ("7 November 1867", "1867-11-07", "same date"),
        ("c. 44 BCE", "circa 44 BC", "same date"),
        ("1,000", "1000", "same number"),
        ("1.5 million", "1,500,000", "same number"),
        ("about 12 km", "approximately 12 kilometres", "same number"),
    ],
)
def test_spellings_of_an_object_merge(first, second, reason):
    [row] = rows_of(as_objects(first, second).merges)
    assert {row["name"], row["canonical"]} == {first, second}
    assert (row["kind"], row["reason"]) == ("literal", reason)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("C", "C++"),
        ("C#", "C++"),
        (".NET", "NET"),
        ("read.csv", "read_csv"),
        ("A-", "A"),
        ("-5", "5"),
        ("-$5", "$5"),
        ("$5", "€5"),
        ("1.5", "15"),
        ("3.10", "3.1"),
        ("007", "7"),
        ("10²", "102"),
        ("1990 - 1995", "1990, 1995"),
        ("300", "300 AD"),
        ("300 BC", "300 AD"),
        ("1750 BC", "c. 1750 BC"),
        ("1990s", "1990 seconds"),
        ("over 100", "100"),
        ("1867", "7 November 1867"),
        ("01/02/2024", "2024-02-01"),
        ("2024-02-01T10:00", "2024-02-01"),
        ("60 minutes", "1 hour"),
        ("Ca", "C"),
        ("Vitamin A", "Vitamin"),
        ("Henry I", "Henri"),
        ("glass", "glasses"),
        ("house of cards", "house cards"),
        ("Spain", "Spain, France"),
        ("かき", "かぎ"),
        ("?", "!"),
        ("", "..."),
    ],
)
def test_objects_that_only_look_alike_stay_apart(first, second):
    assert not groups(as_objects(first, second))


@pytest.mark.parametrize(("first", "second"), [("500 mW", "500 MW"), ("CO", "Co"), ("US", "us")])
def test_case_inside_a_symbol_needs_more_than_a_common_predicate(first, second):
    assert not groups(consolidated({"X": [("has", first)], "Y": [("has", second)]}))


@pytest.mark.parametrize(("owner", "merges"), [("museum", False), ("old kings", True)])
def test_a_lone_word_loses_its_s_only_among_subjects_of_one_sort(owner, merges):
    world = {"A": [("instanceOf", "king"), ("house", "x")]}
    world["B"] = [("instanceOf", owner), ("houses", "y")]
    assert bool(groups(consolidated(world))) is merges


def test_a_name_and_a_common_noun_stay_apart():
    world = {"Ann": [("likes", "Turkey")], "Bob": [("likes", "turkey")], "Turkey": FIRM}
    assert not groups(consolidated(world))


def test_only_classes_lose_their_plural_and_the_singular_is_kept():
    world = {name: [("instanceOf", "Port cities")] for name in "AB"}
    world["C"] = [("instanceOf", "port city"), ("speaks", "Sumerian"), ("fought", "Sumerians")]
    [row] = rows_of(consolidated(world).merges)
    assert list(row.values()) == ["class", "Port cities", "port city", "plural"]


@pytest.mark.parametrize("full", ["Norva AG", "Norva, Inc.", "Norva N.V.", "Norva SE & Co. KGaA"])
def test_a_legal_form_goes_and_the_bare_name_stays(full):
    [row] = rows_of(consolidated({full: FIRM}, {full: FIRM}, {"Norva": FIRM}).merges)
    assert list(row.values()) == ["entity", full, "Norva", "legal form"]


@pytest.mark.parametrize(
    "other",
    [
        [("instanceOf", "company"), ("founded", "1950"), ("headquarters", "Lyon")],
        [("instanceOf", "company"), ("headquarters", "Oslo")],
        [*FIRM, ("parentCompany", "Norva")],
        [("instanceOf", "river")],
    ],
    ids=["another date", "another value", "related", "nothing in common"],
)
def test_a_legal_form_stays_where_the_graph_objects(other):
    assert not groups(consolidated({"Norva": FIRM}, {"Norva AG": other}))


@pytest.mark.parametrize(
    "names", [("Norva AG", "Norva SE"), ("Norva (company)", "Norva (album)")], ids=str
)
def test_namesakes_do_not_meet_through_the_bare_name(names):
    result = consolidated({"Norva": FIRM}, *({name: FIRM} for name in names))
    assert not groups(result)
    assert result.doubtful == 2


@pytest.mark.parametrize(
    ("qualifier", "merges"),
    [("company", True), ("former company", False), ("until 2015", False), ("Asia", False)],
)
def test_a_qualifier_goes_only_if_it_repeats_what_the_graph_says(qualifier, merges):
    full = f"Norva ({qualifier})"
    assert bool(groups(consolidated({"Norva": FIRM}, {full: FIRM}))) is merges


def test_a_place_qualifier_must_be_where_the_place_lies():
    first = {"Ann": [("bornIn", "Lyon")], "Lyon": [("country", "France")]}
    right, wrong = ({"Bob": [("bornIn", f"Lyon, {tail}")]} for tail in ("France", "Texas"))
    assert groups(consolidated(first, right)) == one("Lyon", "Lyon, France")
    assert not groups(consolidated(first, wrong))


def test_letters_that_look_like_a_legal_form_stay_on_a_product_or_a_town():
    phone = [("instanceOf", "smartphone"), ("maker", "Norva")]
    assert not groups(consolidated({"Nophone": phone}, {"Nophone SE": phone}))
    towns = (
        {"Ann": [("bornIn", "Aurora")], "Aurora": []},
        {"Bob": [("bornIn", "Aurora, CO")], "Aurora, CO": []},
    )
    assert not groups(consolidated(*towns))


def test_a_title_goes_from_a_full_name():
    facts = [("employer", "Norva")]
    assert groups(
        consolidated({"Dr. Ann Lee": facts, "Dr Pepper": facts}, {"Ann Lee": facts})
    ) == one("Dr. Ann Lee", "Ann Lee")


def test_a_predicate_that_points_the_other_way_stays_apart():
    assert not groups(consolidated({"A": [("heir", "B")]}, {"B": [("hasHeir", "A")]}))
    mutual = consolidated({"A": [("spouse", "B")]}, {"B": [("hasSpouse", "A")]})
    assert groups(mutual) == one("spouse", "hasSpouse")


@pytest.mark.parametrize("language", ["de", ["en", "de"]], ids=str)
def test_english_rules_stay_out_of_other_languages(language):
    assert not groups(as_predicates("hasAuto", "autos", language=language))
    assert not groups(as_objects("schon fertig", "schön fertig", language=language))
    assert not groups(as_objects("1234", "1,234", language=language))
    assert groups(as_predicates("liegtIn", "liegt in", language=language))


def test_turkish_keeps_its_two_letters_i_apart():
    assert groups(as_objects("Irmak kenarı", "ırmak kenarı", language="tr"))
    assert not groups(as_objects("Ilık", "ilık", language="tr"))
