"""Writes src/lmkb/jobs/keywords.py from the declarations of the settings: `make surface`."""

import subprocess
import sys
import typing
from pathlib import Path

import lmkb.cli.commands  # They import every class of settings.
import lmkb.jobs
from lmkb.core import options
from lmkb.measure.probing.settings import NOT_FOR_PROBING
from lmkb.models.functions import MODEL

MODULE = Path(lmkb.jobs.__file__).with_name("keywords.py")
HEADER = '''"""The settings as typed keywords, for editors and type checkers.

`make surface` writes this file from the declarations of the settings. None stands for the default.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict

from lmkb.core.files import PathLike
from lmkb.core.plugin_types import ModelFunction
'''
# Where a caller may give more than the type that is stored.
ACCEPTED = {
    MODEL: "str | ModelFunction",
    options.DURATION: "float | str",
    options.JSON_OBJECT: "Mapping[str, Any] | str",
    options.ON_OFF: "bool | str",
    options.PATH: "PathLike",
    options.PRICE: "Sequence[float] | str",
    options.TEXTS: "str | Iterable[str]",
}


def settings_classes(base=options.Options):
    for kind in base.__subclasses__():
        yield kind
        yield from settings_classes(kind)


def groups():
    """For each class of keywords: what it is for, those that it extends, and all its types."""
    declared = {kind.__name__: types_of(kind) for kind in settings_classes()}
    crawl = declared["CrawlSettings"]
    probe = {name: held for name, held in crawl.items() if name not in NOT_FOR_PROBING}
    return {
        "Model": ("any job that asks a model", [], declared["ModelSettings"]),
        "Probe": ("`probe`", ["Model"], probe),
        "Crawl": ("`crawl` and `resume`", ["Probe"], crawl),
        "Filter": ("any job that chooses facts", [], declared["FactFilter"]),
        "Facts": ("`facts`", ["Filter"], declared["FactQuery"]),
        "Check": ("`check`", [], declared["CheckSettings"]),
        "Export": ("`export`", ["Filter"], declared["ExportSettings"]),
        "Import": ("`import_run`", [], declared["ImportSettings"]),
        "Source": ("any job that reaches a source of evidence", [], declared["SourceSettings"]),
        "Verify": ("`verify`", ["Source", "Model"], declared["VerifySettings"]),
        "Similarity": ("any job that compares names", [], declared["SimilaritySettings"]),
        "Compare": ("`compare`", ["Similarity", "Source"], {}),
        "Query": ("`query`", [], declared["QuerySettings"]),
        "Serve": ("`serve`", ["Query"], declared["ServeSettings"]),
    }


def types_of(kind):
    hints = typing.get_type_hints(kind)
    return {
        name: ACCEPTED.get(spec.kind) or spelt(hints[name]) for name, spec in kind.options().items()
    }


def spelt(hint):
    if "tuple[str" in str(hint):
        return "str | Iterable[str]"
    (held,) = set(typing.get_args(hint) or [hint]) - {type(None)}
    return held.__name__


def keywords():
    known, parts = groups(), [HEADER]
    for name, (purpose, bases, types) in known.items():
        inherited = {key for base in bases for key in known[base][2]}
        parents = ", ".join(f"{base}Keywords" for base in bases) or "TypedDict"
        parts.append(f"class {name}Keywords({parents}, total=False):")
        parts.append(f'    """The settings of {purpose}."""')
        parts += [
            f"    {key}: {held} | None" for key, held in types.items() if key not in inherited
        ]
    formatter = [sys.executable, "-m", "ruff", "format", "--stdin-filename", MODULE]
    return subprocess.check_output(formatter, input="\n".join(parts), text=True)


if __name__ == "__main__":
    MODULE.write_text(keywords())
