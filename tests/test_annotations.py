"""Each annotation of a fact reaches every part of lmkb from its one declaration."""

from pathlib import Path

import pytest

import lmkb
from lmkb.core.filters import ANNOTATION_FILTERS
from lmkb.core.options import flag
from lmkb.core.records import ANNOTATIONS, Claim
from lmkb.store.files import write_run
from lmkb.store.writer import Writer
from tests.support.cli import cli
from tests.support.runs import small_run


@pytest.mark.parametrize(("setting", "name"), ANNOTATION_FILTERS.items())
def test_an_annotation_is_stored_filtered_shown_exported_and_imported(setting, name):
    annotation = ANNOTATIONS[name]
    value = annotation.type(1) if annotation.is_number else annotation.kind.metavar.split("|")[0]
    with write_run(path := small_run(Path("ur.db"), {"Ur": [("in", "Sumer")]})) as run:
        Writer(run).add_fact(Claim("Ur", "king", "Shulgi"), **{name: value})
        Writer(run).add_rejected(Claim("Ur", "king", "Abi"), "one vote", **{name: value})
    shown = cli("show", path, "Ur", flag(setting), value).out
    assert (name in shown, "Shulgi" in shown, "Sumer" in shown) == (True, True, False)
    assert getattr(lmkb.show(path, "Ur").rejected[0], name) == value
    cli("export", path, "-o", "ur.csv", "--provenance", flag(setting), value)
    [fact] = lmkb.show("ur.csv", "Ur").facts
    assert (fact.object, getattr(fact, name)) == ("Shulgi", value)
