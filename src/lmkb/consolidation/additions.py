"""What is added to a bare name: a legal form, a title or a trailing qualifier."""

import re
from typing import Literal, NamedTuple

from lmkb.consolidation.graph import Cluster
from lmkb.consolidation.language import Language
from lmkb.consolidation.wording import squeezed, words

Sort = Literal["legal form", "title", "qualifier", "place qualifier"]

_LONGEST_NAME = 200
_FORM = (
    r"(?:AG|SE|KGaA|KG|GmbH|OHG|e\.? ?V|S\.?A\.?S?|S\.?p\.?A|S\.?r\.?l|S\.?L|N\.?V|B\.?V|AB|ASA"
    r"|A/S|Oyj?|K\.K|[PO]?JSC|A\.Ş|Co)"
)
# Only these follow a comma, or else "Reno, NV" would be a firm.
_ENGLISH_FORM = r"(?i:inc|incorporated|corp|corporation|ltd|limited|llc|llp|plc|pty|pte)"
_LEGAL_FORM = re.compile(rf"(.*?[^\s,&])((?:(?: (?:& )?{_FORM}|,? {_ENGLISH_FORM})\.?)+)")
_ALSO_OF_PRODUCTS = ("SE", "SL", "SA", "SAS", "AB", "Limited")
_BRACKETS = re.compile(r"([^()]+?) ?\(([^()]+)\)")
_ADDRESS = re.compile(r"([^,()]+), ([^,()]+(?:, [^,()]+)?)")
_LONG_FORMS = {"incorporated": "inc", "corporation": "corp", "limited": "ltd"}


class Addition(NamedTuple):
    sort: Sort
    bare: str
    added: str

    @property
    def may_mark_a_product(self) -> bool:
        """As the SE of a telephone does."""
        return self.added.strip() in _ALSO_OF_PRODUCTS

    def key(self, language: Language) -> str:
        return squeezed(tuple(_LONG_FORMS.get(x, x) for x in words(self.added, language)))


def addition_in(name: str, language: Language) -> Addition | None:
    """The outermost, if there are several."""
    if len(name := " ".join(name.split())) > _LONGEST_NAME:
        return None
    if found := _BRACKETS.fullmatch(name):
        return Addition("qualifier", found[1], found[2])
    if found := _LEGAL_FORM.fullmatch(name):
        return Addition("legal form", found[1], found[2])
    if found := _ADDRESS.fullmatch(name):
        return Addition("place qualifier", found[1], found[2])
    title, _, rest = name.partition(" ")
    # With one word, the title is part of the name: Dr Pepper, Mr. Robot.
    if title.lower().removesuffix(".") in language.titles and " " in rest:
        return Addition("title", rest, title)
    return None


def without_form(name: str) -> str:
    found = len(name) <= _LONGEST_NAME and _LEGAL_FORM.fullmatch(name.strip())
    return found[1] if found else name


def disagreement(first: Cluster, second: Cluster) -> str | None:
    """Namesakes must not meet through the bare name: Mercury (planet) and Mercury (element)."""
    ours, theirs = _additions(first), _additions(second)
    for sort in sorted(ours.keys() & theirs.keys()):
        if ours[sort].isdisjoint(theirs[sort]):
            return f"different {sort}s"
    return None


def _additions(thing: Cluster) -> dict[Sort, set[str]]:
    found: dict[Sort, set[str]] = {}
    for name in thing.uses:
        if addition := addition_in(name, thing.language):
            found.setdefault(addition.sort, set()).add(addition.key(thing.language))
    return found
