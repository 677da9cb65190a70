"""Fetching a model's files from the Hugging Face hub."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import errors, hf_hub_download, list_repo_files
from huggingface_hub.utils.tqdm import tqdm

from lmkb.core import progress
from lmkb.core.errors import InputError

_NOT_THERE = (401, 403, 404)


def files_of(repository: str) -> list[str]:
    """The names of a repository's files."""
    with _explained(repository):
        return list_repo_files(repository)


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
