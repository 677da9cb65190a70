"""Runs that hold one of everything that the explorer can show."""

from lmkb.core.records import Claim, Entity, Origin, Triple
from lmkb.methods.lmcrawl.method import OUTVOTED
from lmkb.store.evidence import EvidenceWriter
from lmkb.store.files import write_run
from lmkb.store.writer import Writer
from tests.support.runs import CURIE, small_run

AWKWARD_NAMES = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(2)>',
    'it\'s "quoted"',
    "two\nlines",
    "../x",
    "..",
    "=1+1",
    "CON",
    "a&b=c#d?e%20f",
    "{{ 7 * 7 }}",
    "🏺 jar",
    "بابل",
    "long " * 99 + "name.",
    "Ur",
    "UR",
    "Ur Nammu",
    "Ur_Nammu",
]
AWKWARD = {
    "Hub": [("knows", name) for name in AWKWARD_NAMES],
    **{name: [("instanceOf", f"{name}!"), (f"{name}?", "Hub")] for name in AWKWARD_NAMES},
}


def rich_run(path):
    small_run(path, CURIE, sources=["/home/someone/first.db"])
    with write_run(path) as run:
        writer = Writer(run)
        born = Claim("Marie Curie", "birthName", "Maria Skłodowska", support=3, confidence=0.91)
        wrong = Claim("Marie Curie", "deathPlace", "Berlin", reply=1, support=1, confidence=0.2)
        original = Triple("M. Curie", "name at birth", "Maria Skłodowska")
        writer.add_origins(right := writer.add_fact(born), [Origin(0, original, 1)])
        evidence_writer = EvidenceWriter(run, "wikipedia", {})
        evidence_writer.record(
            right, "supported", "born Maria Skłodowska", "https://example.org/curie"
        )
        evidence_writer.record(
            writer.add_fact(wrong), "contradicted", "died in Passy", None, "judge-1", 2
        )
        writer.add_fact(Claim("Irène", "mother", "Marie Curie", reply=1), asked="Marie Curie")
        for literal in ("Maria Skłodowska", "Berlin"):
            writer.add_literal(literal)
        outvoted = Claim("Marie Curie", "spouse", "Einstein", reply=1, support=1, confidence=0.1)
        writer.add_rejected(outvoted, OUTVOTED)
        writer.add_abstention("Marie Curie", "shoeSize")
        writer.add_alias("Marie Curie", "Madame Curie")
        writer.add_alias("birthPlace", "place of birth")
        writer.add_link("Marie Curie", "Q7186")
        for name, parent in [("scientist", "person"), ("city", "place"), ("country", "place")]:
            writer.add_subclass(name, parent)
        writer.add_entity(Entity("Émile Borel", 1, "Marie Curie", "waiting"))
        writer.add_entity(Entity("Q99999", 2, "Warsaw", "held_back", "identifier"))
        writer.add_entity(Entity("Vistula", 2, "Warsaw", "failed", "unreadable reply", 3))
    return path


def crowded_run(path, size=250):
    """Every list is longer than a page."""
    members = {f"Member {n}": [("instanceOf", "member"), ("of", "Club")] for n in range(size)}
    return small_run(path, {"Club": [(f"has{n}", m) for n, m in enumerate(members)], **members})
