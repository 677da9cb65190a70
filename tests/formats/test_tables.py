"""Tables as people save them."""

import datetime
import gzip
import json
import unicodedata
from pathlib import Path

import openpyxl
import pytest

import lmkb
from lmkb.formats.tables import Column, read_table
from tests.support.cli import cli, refusal, spawn
from tests.support.runs import triples

HEADER = ("subject", "predicate", "object")
ROWS = [
    ("Zürich", "instanceOf", "city"),
    ("Zürich", "near", "Baden"),
    ("Baden", "code", "007"),
    ("Baden", "mayor", "NA"),
    ("Baden", "area", "1.10"),
]


def table(rows=ROWS, header=HEADER, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in [*[header] * bool(header), *rows])


def json_lines(keys=HEADER):
    return "".join(json.dumps(dict(zip(keys, row, strict=True))) + "\n" for row in ROWS)


def saved(content, name="in.csv"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def imported(name, **settings):
    return triples(lmkb.import_run(name, "run.db", **settings).output)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


SAVED = {
    "semicolons": table(separator=";"),
    "tabs": table(separator="\t"),
    "spaces after commas": table(separator=", "),
    "markdown": "| s | p | o |\n|---|---|---|\n" + "".join(f"| {' | '.join(r)} |\n" for r in ROWS),
    "declared separator": "sep=;\n" + table(separator=";"),
    "crlf": table(end="\r\n"),
    "cr": table(end="\r"),
    "trailing separators": table(end=",,\n"),
    "empty rows": table(end="\n,,\n\n"),
    "titles": "Swiss towns, 2024\n\n" + table(),
    "titles and no header": "Swiss towns\n# by me, in May, 2024\n" + table(header=None),
    "footer": table() + "Total: 5\n",
    "joined files": table(ROWS[:2]) + table(ROWS[2:]),
    "no header": table(header=None),
    "other names": table(header=("Head", " RELATION", "tail_entity")),
    "one unusual name": table(header=("Town", "predicate", "object")),
    "remarks in the header": table(header=("Subjects", "Predicate (verb)", "Object*")),
    "comments": table() + "# one, two, three\n",
    "numbered header": table(header=("V1", "V2", "V3")),
    "pandas": table([(str(n), *row) for n, row in enumerate(ROWS)], ("", "0", "1", "2")),
    "other order": table([(o, "x", s, p) for s, p, o in ROWS], ("o", "source", "s", "p")),
    "all quoted": table([[f'"{cell} "' for cell in row] for row in [HEADER, *ROWS]], None),
    "single quotes": table([[f"'{cell}'" for cell in row] for row in [HEADER, *ROWS]], None),
    "decomposed": unicodedata.normalize("NFD", table()),
    "gzip": gzip.compress(table().encode()),
    **{name: table().encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
    "json lines": json_lines("spo"),
    "json numbers": json_lines().replace('"1.10"', "1.10"),
    "json arrays": "".join(json.dumps(row) + "\n" for row in [HEADER, *ROWS]),
    "json list": json.dumps([json.loads(line) for line in json_lines().splitlines()], indent=2),
    "json columns": json.dumps(dict(zip(HEADER, zip(*ROWS, strict=True), strict=True))),
    "json split": json.dumps({"columns": HEADER[::-1], "data": [row[::-1] for row in ROWS]}),
    "json wrapped": json.dumps({"name": "towns", "triples": ROWS}, indent=1),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_triples(way):
    assert imported(saved(SAVED[way])) == set(ROWS)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('a, b, "c, d" ', ("a", "b", "c, d")),
        ('"Weird Al" Yankovic,plays,12" records', None),
        ('"Weird Al" Yankovic,plays,polka', ('"Weird Al" Yankovic', "plays", "polka")),
        ('a,b,"say \\"hi\\", now"', ("a", "b", 'say "hi", now')),
        ("#1 Record,by,Big Star", ("#1 Record", "by", "Big Star")),
    ],
)
def test_loose_quoting(line, expected):
    name = saved(table() + line + "\nx,y,z\n")
    if expected:
        assert imported(name) == {*ROWS, expected, ("x", "y", "z")}
    else:
        assert "Row 7" in refusal("import", name, "-o", "run.db")


def test_stray_quotes_in_tsv_swallow_no_rows():
    rows = [("a", "b", '"c'), ("d", "e", '12"')]
    assert imported(saved(table(rows, separator="\t"))) == set(rows)


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        (table(header=("who", "predicate", "what")), ["--header"]),
        (table([(*row, "x") for row in ROWS], None), ["--columns", "1,2,3"]),
        (table([("1", *row) for row in ROWS], "nxyz"), ["--columns", "x,y,z"]),
        (table(separator=" "), ["--separator", "space"]),
        (table([(*row, "x") for row in ROWS], "spoo"), ["--columns", "1,2,3", "--header"]),
        (json_lines("abc"), ["--columns", "a,b,c"]),
    ],
)
def test_what_is_unclear_names_the_flag_that_settles_it(content, flags):
    name = saved(content)
    assert flags[0] in refusal("info", name)
    assert flags[0] in refusal("import", name, "-o", "run.db")
    assert not Path("run.db").exists()
    cli("import", name, "-o", "run.db", *flags)
    assert triples("run.db") == set(ROWS)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no triples"),
        (table([]), "no triples"),
        (table([("a", "b", "")]), "row 2"),
        (table() + "Bern,is,small, but old\n", "Row 7 of in.csv has 4 cells"),
        ("a;b,c;d,e\n", "Both ',' and ';'"),
        ("source,target,weight\na,b,1\n", "Cannot find the columns"),
        (table(header=None) + table(), "5 rows of data above"),
        ("just some words\n", "not a table"),
        (table().encode() * 500 + b"a,b,\xe9\n", "Line 3001"),
        (json_lines() + '{"subject": "a", "pred', "Line 6"),
        ('{"s": "a", "p": "b", "o": {"c": 1}}', "nested"),
        ("[" * 100_000, "nested"),
        ("<html><body>", "HTML"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not text"),
        (b"PK\x03\x04 cut off", "not a workbook"),
        (b"PAR1\x15 cut off", "Parquet"),
        (b"SQLite format 3\0 cut off" * 9, "damaged"),
        (gzip.compress(table().encode(), mtime=0)[:40], "gzip"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_gets_its_cause(content, cause):
    assert cause in refusal("import", saved(content), "-o", "run.db")
    assert [path.name for path in Path().iterdir()] == ["in.csv"]


def test_every_assumption_is_told():
    text = table([*ROWS, ("Bern", "mayor", ""), ("Bern", "size", "5\xa0km")], None)
    out = cli("import", saved(text.encode("cp1252")), "-o", "run.db").out
    for told in ("cp1252", "no header", "Left out row 6", "no-break", "occurs as a subject"):
        assert told in out


def test_subjects_are_entities_and_a_seed_gives_depths():
    lmkb.import_run(saved(table()), "run.db", seed="Zürich")
    info = lmkb.info("run.db")
    assert (info.entities, info.literals, info.classes, info.layers) == (2, 4, 1, 2)
    assert "no entity 'Bern'" in refusal("import", "in.csv", "-o", "x.db", "--seed", "Bern")


def test_raw_keeps_cells_as_they_are():
    rows = [(" a", "b", "'=c"), ("a", "b", "")]
    assert imported(saved(table(rows)), raw=True) == set(rows)


def test_a_pipe_can_be_imported():
    process = spawn("import", "/dev/stdin", "-o", "run.db", stdin=-1)
    process.communicate(table(ROWS[2:]))
    assert triples("run.db") == set(ROWS[2:])


def test_a_workbook_gives_what_its_cells_show():
    values = [1867, 0.1 + 0.2, datetime.date(1934, 7, 4), "007", True]
    rows = [["Facts"], [], [None, *HEADER], *([None, "Curie", "has", value] for value in values)]
    book = workbook(Notes=[["Read", "me"]], Data=rows)
    book["Data"].merge_cells("B4:B8")
    book.save("in.xlsx")
    shown = ["1867", "0.3", "1934-07-04", "007", "true"]
    assert imported("in.xlsx") == {("Curie", "has", value) for value in shown}


def test_a_date_before_1900_is_not_misread():
    workbook(Data=[HEADER, ROWS[0], ["Curie", "born", datetime.date(1867, 11, 7)]]).save("in.xlsx")
    assert "before 1900" in lmkb.import_run("in.xlsx", "run.db").notes[0]
    assert triples("run.db") == {ROWS[0]}


def test_two_sheets_need_a_choice():
    workbook(Old=[HEADER, ROWS[0]], New=[HEADER, *ROWS]).save("in.xlsx")
    assert "--sheet" in refusal("import", "in.xlsx", "-o", "run.db")
    assert imported("in.xlsx", sheet="new") == set(ROWS)


@pytest.mark.parametrize(
    "content",
    [
        "Washington, D.C.\nParis, Texas\n",
        'name\n"Washington, D.C."\nParis, Texas',
        "id;Name\n1;Washington, D.C.\n2;Paris, Texas\n",
        '["Washington, D.C.", "Paris, Texas"]',
    ],
)
def test_a_list_of_names_is_not_split_at_commas(content):
    rows = read_table(saved(content, "seeds.txt"), [Column("name")])
    assert [row["name"] for row in rows] == ["Washington, D.C.", "Paris, Texas"]


def test_a_files_name_does_not_change_how_it_is_read():
    untidy = table([(s, p, f" {o}") for s, p, o in ROWS])
    assert imported(saved(untidy, "myGPTKB.csv")) == set(ROWS)


def test_a_figure_that_cannot_be_read_is_reported():
    rows = [("Ur", "near", "Uruk", "0,5", "Supported"), ("Ur", "near", "Kish", "85%", "")]
    name = saved(table(rows, (*HEADER, "confidence", "verdict"), ";"))
    made = lmkb.import_run(name, "run.db")
    assert "Ignored a cell in row 3 of" in made.notes[0]
    kept = lmkb.export("run.db", "out.csv", verdict="supported", min_confidence=0.5)
    assert (made.triples, kept.triples) == (2, 1)


def test_a_flag_for_another_format_is_reported():
    assert "--sheet has no effect" in cli("import", saved(table()), "-o", "a.db", "--sheet", 1).err


def test_a_gzipped_run_is_not_called_damaged(run):
    assert "unpack it" in refusal("info", saved(gzip.compress(run.read_bytes()), "run.db.gz"))


@pytest.mark.parametrize("content", ["```csv\nseed\nUr\nKish\n```\n", "```\nUr\nKish\n```"])
def test_a_markdown_fence_is_no_name(content):
    rows = read_table(saved(content, "seeds.csv"), [Column("seed")])
    assert [row["seed"] for row in rows] == ["Ur", "Kish"]
