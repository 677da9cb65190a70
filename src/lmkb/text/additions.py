"""What is added to a bare name: a legal form, a title or a trailing qualifier."""

import re
from typing import Literal, NamedTuple

from lmkb.text.tokenising import joined, vocabulary, words

AdditionKind = Literal["legal form", "title", "qualifier", "place qualifier"]

_HONORIFICS = vocabulary("dr prof professor mr mrs ms sir dame")
TITLES = _HONORIFICS | vocabulary(
    "lord lady president minister chancellor senator king queen emperor prince princess pope "
    "general ceo"
)
_LONGEST_NAME = 200
_FORM = (
    r"(?:AG|SE|KGaA|KG|GmbH|OHG|e\.? ?V|S\.?A\.?S?|S\.?p\.?A|S\.?r\.?l|S\.?L|N\.?V|B\.?V|AB|ASA"
    r"|A/S|Oyj?|K\.K|[PO]?JSC|A\.Ş|Co)"
)
# Only these follow a comma, or else "Reno, NV" would be a firm.
_ENGLISH_FORM = r"(?i:inc|incorporated|corp|corporation|ltd|limited|llc|llp|plc|pty|pte)"
_LEGAL_FORM = rf"(.*?[^\s,&])((?:(?: (?:& )?{_FORM}|,? {_ENGLISH_FORM})\.?)+)"
_BRACKETS = re.compile(r"([^()]+?) ?\(([^()]+)\)")
_ADDRESS = re.compile(r"([^,()]+), ([^,()]+(?:, [^,()]+){0,2})")
_LONG_FORMS = {"incorporated": "inc", "corporation": "corp", "limited": "ltd"}


class Addition(NamedTuple):
    """A name in two parts."""

    kind: AdditionKind
    bare: str
    added: str

    @property
    def key(self) -> str:
        """Equal for spellings of what is added."""
        return joined(_LONG_FORMS.get(word, word) for word in words(self.added))


def addition_in(name: str, language: str = "en") -> Addition | None:
    """The outermost, if there are several."""
    if len(name := " ".join(name.split())) > _LONGEST_NAME:
        return None
    if found := _BRACKETS.fullmatch(name):
        return Addition("qualifier", found[1], found[2])
    if found := re.fullmatch(_LEGAL_FORM, name, re.IGNORECASE if name.islower() else 0):
        return Addition("legal form", found[1], found[2])
    if found := _ADDRESS.fullmatch(name):
        return Addition("place qualifier", found[1], found[2])
    title, _, rest = name.partition(" ")
    # With one word, the title is part of the name: Dr Pepper, Mr. Robot.
    if language == "en" and title.lower().removesuffix(".") in _HONORIFICS and " " in rest:
        return Addition("title", rest, title)
    return None


def without_legal_form(name: str) -> str:
    """Siemens for Siemens AG."""
    addition = addition_in(name)
    return addition.bare if addition and addition.kind == "legal form" else name


def without_title(name: str) -> str:
    """Hammurabi for King Hammurabi. The rest may well name something else: Queen Victoria."""
    title, _, rest = name.partition(" ")
    return rest if rest and title.lower().removesuffix(".") in TITLES else name
