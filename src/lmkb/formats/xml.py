"""Checking a user's XML, so that its entities fetch nothing and cannot fill the memory."""

import re
from functools import partial
from pathlib import Path
from typing import Any, NoReturn
from xml.parsers import expat

from lmkb.core.errors import InputError
from lmkb.formats.detect import readable

MAX_ENTITY_CHARACTERS = 1000
MAX_GROWTH = 10
"""How many times its own size a file's entities may add to it."""

_CHUNK_BYTES = 2**14
_FREE_GROWTH = 2**22
_REFERENCE = re.compile(r"&([^&;\s]+);")
_PREDEFINED = dict.fromkeys(("amp", "lt", "gt", "quot", "apos"), 1)


class _Doctype:
    """What a file's DOCTYPE declares. All but short internal entities is refused."""

    def __init__(self, file: Path, parser: expat.XMLParserType) -> None:
        self._file, self._lengths, self._room = file, dict(_PREDEFINED), _FREE_GROWTH
        parser.EntityDeclHandler = self._declare_entity
        parser.AttlistDeclHandler = self._declare_attribute
        parser.SkippedEntityHandler = lambda name, _: self._refuse(f"does not declare {name!r}")

    def admit(self, chunk: bytes) -> None:
        """Count the most that a part of the file could grow by, before it is parsed."""
        self._room += MAX_GROWTH * len(chunk) - chunk.count(b"&") * max(self._lengths.values())
        if self._room < 0:
            self._refuse(f"has entities that may make it over {MAX_GROWTH} times as large")

    def _declare_entity(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value is None or is_parameter:
            self._refuse(f"has an external or parameter entity, {name!r}, which is never read")
        inner = (self._lengths.get(x, MAX_ENTITY_CHARACTERS) for x in _REFERENCE.findall(value))
        self._lengths[name] = len(value) + sum(inner)
        if self._lengths[name] > MAX_ENTITY_CHARACTERS:
            self._refuse(f"has an entity, {name!r}, of over {MAX_ENTITY_CHARACTERS:,} characters")

    def _declare_attribute(
        self, tag: str, name: str, kind: str, default: str | None, _: int
    ) -> None:
        if default is not None:  # It would be repeated in every such element.
            self._refuse(f"gives the attribute {name!r} a default")

    def _refuse(self, cause: str) -> NoReturn:
        raise InputError(f"{self._file} {cause}: save it as plain XML, without a DOCTYPE.")


def check_xml(file: Path, copy: Any = None) -> str:
    """Refuse what is not well-formed or not safe, and return the name of the root element.

    `copy` is a SAX handler that is given the document with its entities spelt out.
    """
    parser, roots = expat.ParserCreate(), []
    doctype = _Doctype(file, parser)

    def start_root(name: str, attributes: dict[str, str]) -> None:
        roots.append(name)
        parser.StartElementHandler = copy.startElement if copy else None
        if copy:
            copy.startElement(name, attributes)

    parser.StartElementHandler = start_root
    if copy:
        parser.EndElementHandler, parser.CharacterDataHandler = copy.endElement, copy.characters
    try:
        with readable(file) as data:
            for chunk in iter(partial(data.read, _CHUNK_BYTES), b""):
                doctype.admit(chunk)
                parser.Parse(chunk)
            parser.Parse(b"", True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise InputError(
            f"{file} is not valid XML ({error}): correct it, or save it as UTF-8."
        ) from None
    return roots[0]
