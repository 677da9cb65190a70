"""Fetching a model's files from the Hugging Face hub."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import (
    RepoFile,
    errors,
    hf_hub_download,
    list_repo_tree,
    try_to_load_from_cache,
)
from huggingface_hub.utils.tqdm import tqdm
from rich.filesize import decimal

from lmkb.core import progress
from lmkb.core.errors import InputError

log = logging.getLogger(__name__)

_NOT_THERE = (401, 403, 404)


def files_of(repository: str) -> dict[str, int]:
    """The size in bytes of each of a repository's files, by its name."""
    with _explained(repository):
        entries = list_repo_tree(repository, recursive=True)
        return {each.path: each.size for each in entries if isinstance(each, RepoFile)}


def download_all(repository: str, sizes: Mapping[str, int]) -> list[Path]:
    """Fetch large files, having first said how much of them is not on this machine."""
    missing = [
        file for file in sizes if not isinstance(try_to_load_from_cache(repository, file), str)
    ]
    if missing:
        size = decimal(sum(sizes[file] for file in missing))
        log.info(f"{repository} is a download of {size}, which is needed only once.")
    return [download(repository, file) for file in sizes]


def download(repository: str, file: str) -> Path:
    """Fetch a file into the hub's cache, with progress, and return its path."""
    with _explained(f"{repository}/{file}"), ExitStack() as steps:

        class Bar(tqdm):
            def __init__(self, *, total: int | None = None, **_: Any) -> None:
                super().__init__(disable=True)  # type: ignore[no-untyped-call]
                self._advance = steps.enter_context(
                    progress.step(f"Downloading {repository}/{file}", total, "B")
                )

            def update(self, n: float | None = 1) -> None:
                self._advance(int(n or 0))

        return Path(hf_hub_download(repository, file, tqdm_class=Bar))


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except errors.HFValidationError:
        raise InputError(
            f"There is no file, folder or hub repository {name}: check what follows local/."
        ) from None
    except (OSError, httpx2.HTTPError) as error:
        response = getattr(error, "response", None)
        if getattr(response, "status_code", None) in _NOT_THERE:
            raise InputError(
                f"{name} is neither on this machine nor open to you on the Hugging Face hub: "
                "check the name, or set HF_TOKEN if it is gated."
            ) from None
        cause = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
        raise InputError(
            f"Cannot download {name} ({cause:.120}): check the network and the free disk space."
        ) from None
