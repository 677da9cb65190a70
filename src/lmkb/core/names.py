"""The identity of names."""

import re
import unicodedata

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
"""The characters that XML 1.0 has no way to spell."""

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def canonical(name: str) -> str:
    """Two names are the same when this makes them equal: NFC and trimming. Case counts."""
    return unicodedata.normalize("NFC", storable(name)).strip()


def bare_name(title: str) -> str:
    """A title without its qualifiers: `Mercury` for `Mercury (planet)`. Other names stay."""
    while title.endswith(")"):
        name, _, qualifier = title[:-1].rpartition(" (")
        if not name or not qualifier or ")" in qualifier:
            break
        title = name
    return title


def qualifier_of(title: str) -> str:
    """What a title adds to its bare name: `planet` for `Mercury (planet)`, and else nothing."""
    return title[len(bare_name(title)) :][2:-1].replace(") (", ", ")


def storable(text: str) -> str:
    """Drop NUL and lone surrogates, which SQLite and UTF-8 cannot carry."""
    return _UNSTORABLE.sub("", text)


def folded(name: str) -> str:
    """A name without case, accents or extra spaces. For searching, never for identity."""
    if not name.isascii():
        parts = unicodedata.normalize("NFKD", name.casefold().replace("ı", "i"))
        name = "".join(part for part in parts if not unicodedata.combining(part))
    return " ".join(name.lower().split())


def without_controls(lines: str) -> str:
    """As `printable`, but with tabs and newlines kept, and in the escapes of JSON and Turtle."""
    return _CONTROLS.sub(lambda x: x[0] if x[0] in "\t\n" else f"\\u{ord(x[0]):04X}", lines)


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey instead of show."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)
