"""What follows from the table of formats."""

import pytest

from lmkb.formats.options import ExportSettings, ImportSettings
from lmkb.formats.registry import EXPORTERS, FORMATS, READERS
from tests.support.cli import cli


@pytest.mark.parametrize(
    ("handlers", "settings"), [(READERS, ImportSettings), (EXPORTERS, ExportSettings)]
)
def test_each_entry_names_a_function_and_real_settings(handlers, settings):
    for handler in handlers.values():
        assert callable(handler.load())
        assert set(handler.settings) <= settings.options().keys()


@pytest.mark.parametrize("name", EXPORTERS)
def test_a_suffix_selects_its_format(run, name):
    for suffix in FORMATS[name].suffixes:
        assert cli("export", run, "-o", f"out{suffix.upper()}", "--json").json["format"] == name


def test_only_a_flag_that_the_format_ignores_is_reported(run):
    said = cli("export", run, "-o", "out.ttl", "--hops", 1, "--provenance", "--max-depth", 1).err
    assert "--hops has no effect on ttl" in said
    assert said.count("no effect") == 1
