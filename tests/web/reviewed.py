"""Runs to review, and the requests by which the explorer's pages edit them."""

import json
from pathlib import Path

import lmkb
from lmkb.store.files import write_run
from lmkb.store.writer import Writer
from tests.support.namesakes import resolving
from tests.support.runs import CURIE, small_run
from tests.support.scores import table
from tests.support.servers import Model
from tests.web.client import fetch

MARIE = "Marie Curie"
WRONG = [("birthPlace", "Dublin"), ("birthDate", "1 May 1901")]
DISPUTED = {**CURIE, MARIE: [*CURIE[MARIE], *WRONG]}
FACTS = 18


def disputed_run(path: Path) -> Path:
    """A verified and scored run, in which Marie Curie has two birthplaces and two birthdays."""
    small_run(path, DISPUTED)
    truth = table(path.with_suffix(".truth.csv"), [(MARIE, *fact) for fact in CURIE[MARIE]])
    lmkb.verify(path, truth)
    lmkb.score(path, peer=small_run(path.with_suffix(".peer.db")))
    return path


def namesakes_run(path: Path) -> Path:
    """One namesake of Mercury has the bare name, and none of Venus."""
    described = {
        "Mercury": "innermost planet",
        "Mercury (Roman god)": "Roman god of <b>trade</b>",
        "Venus (planet)": "second planet",
        "Venus (goddess)": "Roman goddess of love",
        "Mars (planet)": "fourth planet",
    }
    small_run(path, {"Sky": [("has", name) for name in described]} | dict.fromkeys(described, ()))
    with write_run(path) as run:
        writer = Writer(run)
        for name, description in described.items():
            writer.add_description(name, description)
        writer.add_alias("Mercury (Roman god)", "Mercurius")
        writer.add_alias("Venus (planet)", "Venus")
    return path


class _Sky:
    """A world in which one reply names both Mercuries under one predicate, and the planet often."""

    def about(self, asked):
        if not asked.startswith("Sky"):
            return {"links": [], "values": []}
        planet = [[f"shows{n}", "Mercury", f"planet, as seen in month {n}"] for n in range(6)]
        both = [["has", "Mercury", "innermost planet"], ["has", "Mercury", "Roman god"]]
        return {"links": both + planet, "values": []}

    def same(self, mention, candidate):
        return ("planet" in mention["description"]) == ("planet" in candidate["description"])


def resolved_run(path: Path) -> Path:
    with Model(resolving(_Sky())) as model:
        lmkb.crawl("Sky", path, method="resolve", **model.settings)
    return path


def editing(*paths, **settings):
    return lmkb.serve(paths, port=0, wait=False, edit=True, **settings)


def post(explorer, action, *, status=200, run="", **fields):
    """Ask for a change as a page of the explorer does."""
    headers, data = {"Origin": explorer.url.rstrip("/")}, json.dumps(fields).encode()
    return fetch(explorer, f"{run}edit/{action}", status=status, data=data, headers=headers).json
