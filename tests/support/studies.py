"""Small designs for `lmkb study`, and the tables that it writes."""

import json
from pathlib import Path

from tests.support.runs import CURIE

ROME = {
    "Rome": [("instanceOf", "city"), ("river", "Tiber")],
    "Tiber": [("instanceOf", "river"), ("length", "406 km")],
}
WORLD = CURIE | ROME
ONE_TOPIC = '[topics.curie]\nseed = "Marie Curie"\n'


def design(body=ONE_TOPIC, *, top="repeats = 2", base="", model=None, name="study.toml") -> Path:
    """A design that needs no embeddings, in the current folder."""
    server = f'model = "openai/scripted"\nbase_url = "{model.base_url}"' if model else ""
    text = f"{top}\n[compare]\nlexical = true\n[base]\n{server}\n{base}\n{body}"
    Path(name).write_text(text, "utf-8")
    return Path(name)


def table(name, folder="out") -> list[dict]:
    found = json.loads(Path(folder, "tables", f"{name}.json").read_text("utf-8"))
    return [dict(zip(found["header"], row, strict=True)) for row in found["rows"]]


def column(name, title, folder="out") -> dict:
    return {row["Setting"]: row[title] for row in table(name, folder)}


def caveat(name, folder="out") -> str:
    return json.loads(Path(folder, "tables", f"{name}.json").read_text("utf-8"))["caveat"] or ""
