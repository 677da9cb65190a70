"""How names are compared, for every job that compares runs."""

from dataclasses import dataclass

from lmkb.core.errors import InputError
from lmkb.core.options import CLUSTER, SWITCH, Options, flag, number, option, text

THRESHOLD = 0.95


@dataclass(frozen=True, kw_only=True)
class SimilaritySettings(Options):
    """Whether names are compared by meaning too, and with which model."""

    lexical: bool = option(
        False, SWITCH, "Compare spellings only, which needs no model.", "Similarity"
    )
    embedding_model: str | None = option(
        None,
        text("NAME"),
        "A hub repository or folder. By default, all-MiniLM-L6-v2, or "
        "paraphrase-multilingual-MiniLM-L12-v2 if a run is not in English.",
        "Similarity",
    )
    threshold: float = option(
        THRESHOLD, number(0, 1), "The least cosine of a semantic match.", "Similarity"
    )
    cluster: str | None = option(
        None, CLUSTER, "Embed on the workers of a Dask cluster.", "Similarity"
    )

    def __post_init__(self) -> None:
        if self.lexical and (unused := self.semantic_choices()):
            raise InputError(f"--lexical has no use for {flag(unused[0])}: leave one of them out.")

    def semantic_choices(self) -> list[str]:
        """The settings of the semantic measures that are not at their defaults."""
        names = "embedding_model", "threshold", "cluster"
        return [name for name in names if getattr(self, name) != getattr(type(self), name)]
