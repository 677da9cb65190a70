"""Text in the encodings that are recognised, and `--encoding` for the others."""

from pathlib import Path

import pytest

import lmkb
from lmkb.core.files import read_text
from lmkb.formats.seeds import read_seeds
from tests.support.cli import cli, refusal
from tests.support.runs import triples

WESTERN = ["é", "«\xa0été\xa0»", "chefDÉtat", "Škoda €5", "Þórður", "Irène", "Gaudí", "£5", "l’eau"]
TURKISH = ["İstanbul", "Diyarbakır", "Eskişehir", "Ağrı Dağı", "Topkapı Sarayı"]


def saved(names, encoding):
    rows = "".join(f"a,b,{name}\n" for name in names)
    Path("in.csv").write_bytes(f"subject,predicate,object\n{rows}".encode(encoding))
    return "in.csv"


def objects(file, **settings):
    made = lmkb.import_run(file, "run.db", force=True, **settings)
    return {value for _, _, value in triples(made.output)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_single_western_name(encoding):
    for name in WESTERN:
        assert objects(saved([name], encoding)) == {name}
        Path("name.txt").write_bytes(name.encode(encoding))
        assert read_seeds("name.txt") == [name]
        assert read_text("name.txt") == name


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("cp1254", TURKISH), ("cp932", ["東京タワー"]), ("gb18030", ["北京中国"])],
)
def test_short_text_in_another_code_page(encoding, names):
    assert objects(saved(names, encoding)) == set(names)
    assert f"read as {encoding}" in lmkb.info("run.db").notes[0]
    assert read_text("in.csv").endswith(f"{names[-1]}\n")


@pytest.mark.parametrize(
    ("encoding", "names"), [("utf-8", ["Zürich"]), ("cp1252", ["Zürich"]), ("cp1254", TURKISH)]
)
def test_accents_after_megabytes_of_ascii(encoding, names):
    assert objects(saved(["x" * 2**21, *names], encoding)) > set(names)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_whole_text_with_a_late_accent(encoding):
    assert read_text(saved(["x" * 2**21, "Zürich"], encoding)).endswith("Zürich\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_the_sample_of_a_long_file_may_end_inside_a_character(encoding):
    for names in ([f"Zürich {number}" for number in range(2000)], ["x" + "東上😀" * 9000]):
        assert objects(saved(["Ur"] * 50 + names, encoding)) == {"Ur", *names}


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("mac_roman", "Zürich"),
        ("cp850", "Genève"),
        ("cp1250", "Skłodowska"),
        ("cp1251", "Москва"),
        ("cp1253", "Αθήνα"),
        ("cp949", "대한민국"),
    ],
)
def test_any_other_encoding_is_named_by_the_user(encoding, name):
    file = saved([name], encoding)
    assert objects(file, encoding=encoding) == {name}
    assert "--encoding" in cli("import", file, "-o", "guess.db").out


@pytest.mark.parametrize(("encoding", "name"), [("cp1251", "Москва"), ("cp1256", "بابل")])
def test_every_reader_names_its_guess_and_the_remedy(encoding, name, caplog):
    for read in (read_text, read_seeds):
        caplog.clear()
        Path("name.txt").write_bytes(name.encode(encoding))
        read("name.txt")
        assert "is read as " in caplog.text
        assert "save it as UTF-8" in caplog.text


def test_a_stray_byte_in_a_short_file_shows_what_it_does_to_the_rest():
    Path("in.csv").write_bytes("s,p,o\nZürich,b,c\n".encode() + b"a,b,\xe9\n")
    assert "'ZÃ¼rich'" in cli("import", "in.csv", "-o", "run.db").out
    assert "Line 3" in refusal("import", "in.csv", "-o", "x.db", "--encoding", "utf-8")
