"""Turn what a language model knows into a knowledge base, and see how far to trust it.

Each command has a function here, with the same names and defaults, and `open` gives a run as an
object. What `dir(lmkb)` lists is public, and nothing else is.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from lmkb.core.errors import CannotPromise, InputError, LmkbError, NotFound, Paused
from lmkb.core.version import __version__

if TYPE_CHECKING:
    from lmkb import plugins as plugins
    from lmkb import testing as testing
    from lmkb.jobs.ask import ask
    from lmkb.jobs.audit import audit
    from lmkb.jobs.check import check
    from lmkb.jobs.compare import compare
    from lmkb.jobs.conform import conform
    from lmkb.jobs.consolidate import consolidate
    from lmkb.jobs.correct import correct
    from lmkb.jobs.crawl import crawl
    from lmkb.jobs.diff import diff
    from lmkb.jobs.ensemble import ensemble
    from lmkb.jobs.export import export
    from lmkb.jobs.facts import facts
    from lmkb.jobs.import_run import import_run
    from lmkb.jobs.info import info
    from lmkb.jobs.mcp import mcp
    from lmkb.jobs.open import KnowledgeBase
    from lmkb.jobs.open import open as open
    from lmkb.jobs.popularity import popularity
    from lmkb.jobs.probe import probe
    from lmkb.jobs.query import query
    from lmkb.jobs.resume import resume
    from lmkb.jobs.schema import schema
    from lmkb.jobs.score import score
    from lmkb.jobs.serve import serve
    from lmkb.jobs.show import show
    from lmkb.jobs.study import study
    from lmkb.jobs.translate import translate
    from lmkb.jobs.verify import verify
else:

    def __getattr__(name):
        # A job is imported on first use, so that no command pays for the others.
        if name not in __dir__():
            raise AttributeError(f"module 'lmkb' has no attribute {name!r}")
        if name in _MODULES:
            return import_module(f"lmkb.{name}")
        return getattr(import_module(f"lmkb.jobs.{_JOB_OF_CLASS.get(name, name)}"), name)


_MODULES = ["plugins", "testing"]
_JOB_OF_CLASS = {"KnowledgeBase": "open"}

# Without `open`, which would hide Python's own from a program that imports *.
__all__ = [
    "CannotPromise",
    "InputError",
    "KnowledgeBase",
    "LmkbError",
    "NotFound",
    "Paused",
    "__version__",
    "ask",
    "audit",
    "check",
    "compare",
    "conform",
    "consolidate",
    "correct",
    "crawl",
    "diff",
    "ensemble",
    "export",
    "facts",
    "import_run",
    "info",
    "mcp",
    "popularity",
    "probe",
    "query",
    "resume",
    "schema",
    "score",
    "serve",
    "show",
    "study",
    "translate",
    "verify",
]


def __dir__() -> list[str]:
    return [*__all__, "open", *_MODULES]
