import pytest

import lmkb
from lmkb.conflicts.search import find_conflicts
from lmkb.conflicts.vocabulary import Declaration
from lmkb.formats.open import open_run
from tests.support.conflicts import assert_one_conflict, conflicts_in, lines_of, table


def others(predicate, count, value="Keeper {}"):
    return [f"Tower {n} | {predicate} | {value.format(n + 100)}" for n in range(count)]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("birthDate | 1879", "birthDate | 1880"),
        ("birthDate | 14 March 1879", "date of birth | 1879-03-15"),
        ("born | 1879", "birthYear | 1897"),
        ("birthPlace | Ulm", "bornIn | Munich"),
        ("birthPlace | Ulm, Germany", "place_of_birth | Munich, Germany"),
        ("birthPlace | Germany", "birthPlace | France"),
        ("father | Hermann Einstein", "hasFather | Jakob Einstein"),
        ("father | Shalmaneser I", "father | Shalmaneser III"),
        ("father | B", "father | V"),
        ("father | hermann", "father | jakob"),
        ("died | 323 BC", "died | AD 323"),
        ("died | c. 1800 BC", "died | c. 1200 BC"),
        ("founded | 1909", "foundingYear | 1932"),
        ("CEO | Ann Lee", "chiefExecutiveOfficer | Bo Wright"),
        ("capital | Paris", "capitalCity | Lyon"),
        ("atomicNumber | 26", "atomic number | 28"),
        ("height | 330 m", "height | 200 m"),
    ],
)
def test_values_that_exclude_each_other(first, second):
    conflict = assert_one_conflict("several_values", f"X | {first}", f"X | {second}")
    assert all(each.split(" | ")[1] in conflict.reason for each in (first, second))


@pytest.mark.parametrize(
    ("predicate", "first", "second"),
    [
        ("birthDate", "1879", "14 March 1879"),
        ("birthDate", "1879-03-14", "March 14, 1879"),
        ("birthDate", "19th century", "1879"),
        ("birthDate", "c. 1810 BC", "1850 BCE"),
        ("birthDate", "356 BC", "356"),
        ("birthDate", "-356", "July 356 BC"),
        ("birthDate", "01/02/1900", "2 January 1900"),
        ("birthDate", "1810–1800 BC", "1805 BC"),
        ("birthDate", "1879", "unknown"),
        ("born", "1879", "Ulm"),
        ("birthPlace", "Ulm", "Ulm, Germany"),
        ("birthPlace", "Ulm, Württemberg", "Ulm, Germany"),
        ("birthPlace", "Ulm", "Germany"),
        ("birthPlace", "Brooklyn, New York", "New York City"),
        ("birthPlace", "NYC", "New York City"),
        ("birthPlace", "Zürich", "Zuerich"),
        ("father", "Burna-Buriaš II", "Burnaburiash II"),
        ("father", "Ea (Enki)", "Enki"),
        ("father", "King Philip II", "Philip II of Macedon"),
        ("father", "J. S. Bach", "Johann Sebastian Bach"),
        ("father", "Pepin of Herstal", "Pepin the Middle"),
        ("birthPlace", "England", "United Kingdom"),
        ("birthPlace", "Fresno", "California"),
        ("birthPlace", "Ulm", "Kingdom of Württemberg"),
        ("father", "Sargon", "Unknown"),
        ("father", "Sargon", "possibly Rimush"),
        ("father", "Sargon", "a gardener"),
        ("CEO", "Ann Lee (2010–2020)", "Bo Wright"),
        ("CEO", "Dr. Ann Lee", "Ann Lee"),
        ("founded", "Apple", "NeXT"),
        ("height", "91 metres", "approximately 300 feet"),
        ("spouse", "Mileva", "Elsa"),
    ],
)
def test_values_that_can_both_be_true(predicate, first, second):
    assert conflicts_in(f"X | {predicate} | {first}", f"X | {predicate} | {second}") == []


@pytest.mark.parametrize(
    "link",
    [
        ["Soho | locatedIn | London"],
        ["Soho | partOf | Westminster", "Westminster | locatedIn | London, England"],
        ["London | alsoKnownAs | Soho"],
    ],
)
def test_what_the_run_knows_of_the_values_explains_them(link):
    places = ["X | birthPlace | Soho", "X | birthPlace | London"]
    assert conflicts_in(*places)
    assert conflicts_in(*places, *link) == []


@pytest.mark.parametrize("history", ["X | instanceOf | empire", "X | founded | 911 BC"])
def test_an_old_state_may_have_had_several_capitals(history):
    assert conflicts_in("X | capital | Assur", "X | capital | Nineveh", history) == []


def test_an_inverse_wording_gives_a_value_too():
    beside = ["Abe | fatherOf | Dan"]
    assert_one_conflict("several_values", "Abe | fatherOf | Cy", "Cy | father | Bob", beside=beside)


def test_a_value_that_has_no_rival_is_left_out():
    beside = ["X | born | 19th century"]
    assert_one_conflict("several_values", "X | born | 1879", "X | born | 1880", beside=beside)


def test_a_predicate_that_takes_one_value_is_learnt_across_wordings():
    lines = ["Keep | warden | Ann Lee", "Keep | hasWarden | Bo Wright"]
    conflict = assert_one_conflict("several_values", *lines, beside=others("warden", 20))
    assert "20 of the 21 subjects" in conflict.reason
    assert conflicts_in(*lines, *others("warden", 5)) == []
    listing = ["Keep | warden | Cy", "Keep | warden | Di"]
    assert conflicts_in(*lines, *listing, *others("warden", 20)) == []
    assert conflicts_in(*lines, *others("warden", 20), *others("warden", 4, "Guard 9{}")) == []


def test_a_verb_needs_more_subjects_than_a_noun():
    lines = ["Keep | mooredAt | Leith", "Keep | mooredAt | Dover"]
    assert conflicts_in(*lines, *others("mooredAt", 30)) == []
    assert_one_conflict("several_values", *lines, beside=others("mooredAt", 60))


@pytest.mark.parametrize(
    ("predicate", "first", "second"),
    [
        ("population", "1200", "5400"),
        ("reigned", "1200", "1230"),
        ("occupation", "Poet", "Judge"),
        ("instanceOf", "Inn", "Mill"),
    ],
)
def test_some_predicates_are_never_learnt(predicate, first, second):
    lines = [f"Keep | {predicate} | {first}", f"Keep | {predicate} | {second}"]
    assert conflicts_in(*lines, *others(predicate, 80, "{}")) == []


def test_a_declaration_outranks_the_vocabulary():
    path = table("run", "X | spouse | Ann", "Bea | wed | X", "X | father | Cy", "X | father | Dan")
    declared = [
        Declaration(name="spouse", wordings=["spouse"], inverse=["wed"], one="always"),
        Declaration(name="father", wordings=["father"], one="never"),
    ]
    with open_run(path) as run:
        (conflict,) = find_conflicts(run, declared=declared)
    assert lines_of(conflict) == {"X | spouse | Ann", "Bea | wed | X"}


def test_runs_that_give_rival_values():
    first = table("a", "X | born | 1879", "X | birthPlace | Ulm", "X | award | Nobel Prize")
    second = table("b", "X | birthDate | 1880", "X | bornIn | Ulm, Germany", "X | award | Oscar")
    (conflict,) = lmkb.check([first, second]).conflicts
    assert conflict.kind == "rival_values"
    assert [(fact.object, fact.run) for fact in conflict.facts] == [
        ("1879", "a.csv"),
        ("1880", "b.csv"),
    ]


def test_a_conflict_within_a_run_is_not_told_again_between_runs():
    runs = [table("a", "X | born | 1879", "X | born | 1880"), table("b", "X | born | 1879")]
    assert [conflict.kind for conflict in lmkb.check(runs).conflicts] == ["several_values"]


def test_runs_that_mostly_disagree_have_each_picked_one_of_many():
    first = table("a", *others("warden", 30))
    assert lmkb.check([first, table("b", *others("warden", 30, "Guard 9{}"))]).total == 0
    assert (
        lmkb.check([first, table("c", *others("warden", 29), "Tower 29 | warden | Bo")]).total == 1
    )
