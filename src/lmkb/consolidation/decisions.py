"""The user's own file of merges to force and to forbid."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from lmkb.consolidation.graph import Graph, Rank, Space
from lmkb.consolidation.proposal import Proposal
from lmkb.core.errors import InputError, suggestion
from lmkb.core.files import PathLike
from lmkb.core.names import canonical
from lmkb.core.records import NameKind
from lmkb.core.wording import counted
from lmkb.formats.tables import Column, Row, read_table, write_table

log = logging.getLogger(__name__)

_COLUMNS = [
    Column("name", "first"),
    Column("canonical", "second", "other"),
    Column("decision", "label", "action", "rule", "merge", "verdict", "same", required=False),
    Column("kind", "type", required=False),
]
_IS_SAME = dict.fromkeys(("same", "merge", "force", "yes", "true"), True) | dict.fromkeys(
    ("different", "forbid", "no", "false"), False
)
_EXAMPLES = 3


class Decision(NamedTuple):
    """One line of the file."""

    name: str
    canonical: str
    same: bool
    kind: str
    """Empty for whatever the names are."""
    place: str


def read_decisions(path: PathLike) -> list[Decision]:
    """A file without decisions, such as merges.csv, forces every row. An empty one is skipped."""
    rows = [row for row in read_table(path, _COLUMNS) if row.get("decision") != ""]
    if forced := sum("decision" not in row for row in rows):
        log.warning(
            f"{path} has no column 'decision', so {counted(forced, 'merge')} will be forced: "
            "to forbid one, add that column and write different in it."
        )
    elif not rows:
        log.warning(f"{path} decides nothing: write same or different in its column 'decision'.")
    return [_decision(row, f"{path}, line {row.line}") for row in rows]


def _decision(row: Row, place: str) -> Decision:
    word, kind = row.get("decision", "same").lower(), row.get("kind", "").lower()
    if not row["name"] or not row["canonical"]:
        raise InputError(f"{place} lacks a name: give two, or remove the line.")
    if word not in _IS_SAME:
        raise InputError(f"{place} has the decision {word!r:.40}: write same or different.")
    if kind and kind not in get_args(NameKind):
        raise InputError(
            f"{place} has the kind {kind!r:.40}; {suggestion(kind, get_args(NameKind))}"
        )
    return Decision(row["name"], row["canonical"], _IS_SAME[word], kind, place)


def write_doubts(target: Path, doubts: Iterable[Proposal]) -> None:
    """As a file of decisions that waits to be filled in."""
    rows = sorted((x.first.kind, x.second.name, x.first.name, x.reason) for x in doubts)
    header = "kind", "name", "canonical", "reason", "decision"
    write_table(target, header, ((*row, None) for row in rows), bom=True)


def impose(graph: Graph, decisions: Sequence[Decision]) -> None:
    """No veto stands against the user, but for another of their own lines."""
    found = [each for space in graph.spaces for each in _resolved(space, decisions)]
    for space, decision, name, other in found:
        if decision.same:
            space.add(other, space.cluster_of[name].language)
            space.prefer(other, Rank.USER)
    for space, decision, name, _ in found:
        if decision.same and name != decision.canonical:  # A to B and B to C makes C canonical.
            space.preferred.pop(name, None)
    for space, decision, name, other in found:
        for pair in space.pair(name, other) if decision.same else ():
            graph.merge(*pair, "forced")
        if decision.same:
            space.rename(space.cluster_of[name])
    for space, decision, name, other in found:
        if not decision.same:
            if space.canonical(name) == space.canonical(other):
                raise InputError(
                    f"{decision.place} keeps {name!r} and {other!r} apart, but other lines or an "
                    "earlier consolidation join them: remove one, or give the original runs."
                )
            space.keep_apart(name, other)
    used = {decision for _, decision, _, _ in found}
    if unused := [each for each in decisions if each not in used]:
        examples = "; ".join(
            f"{x.place}: {x.name!r:.80} and {x.canonical!r:.80}" for x in unused[:_EXAMPLES]
        )
        log.warning(f"{len(unused):,} of the decisions name what no run holds ({examples}).")


def _resolved(
    space: Space, decisions: Sequence[Decision]
) -> Iterator[tuple[Space, Decision, str, str]]:
    """The decisions that bear on this space, with their names as the runs have them.

    A published run may hold a name with spaces around it, which no table cell can.
    """
    known = {canonical(name): name for name in sorted(space.cluster_of)} if decisions else {}
    for decision in sorted(decisions):
        if decision.kind and (decision.kind == "predicate") != space.of_predicates:
            continue
        name, other = (
            each if each in space.cluster_of else known.get(each)
            for each in (decision.name, decision.canonical)
        )
        # Where only the first name is known and the kind is given, it is renamed.
        if name is not None and (other is not None or (decision.same and decision.kind)):
            yield space, decision, name, decision.canonical if other is None else other
