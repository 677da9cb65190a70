"""The prompts for answering, as data files."""

from importlib.resources import files

from lmkb.methods.prompts import Prompts

PROMPTS = Prompts(
    (name, files(__package__).joinpath(f"{name}.txt").read_text("utf-8").strip())
    for name in ("sparql", "relations", "choice", "confirm")
)
