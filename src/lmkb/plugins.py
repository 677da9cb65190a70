"""The types for code that lmkb calls: a function that is the model, or a package's plug-in."""

from lmkb.core.errors import RequestFailed
from lmkb.core.plugin_types import Completion, Evidence

__all__ = ["Completion", "Evidence", "RequestFailed"]
