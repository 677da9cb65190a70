"""Prompts are data files, in a folder for each family and language. Users can replace any."""

import re
from pathlib import Path

from lmkb.core.errors import InputError, suggestion
from lmkb.core.files import PathLike, read_text

MAX_PROMPT_CHARACTERS = 200_000

_BUILT_IN = Path(__file__).parent
_PLACEHOLDER = re.compile(r"\{([A-Za-z_]+)\}")
_BROKEN_PLACEHOLDER = re.compile(r"\{ *[A-Za-z_]+ *(?![\w }:,])|\{ +[A-Za-z_]+ *\}|\{\{ *\w+ *\}\}")
_ESSENTIAL = ("subject", "phrase", "relation")


class Prompts(dict[str, str]):
    """Templates by name. Braces that do not hold a single word are plain text, so JSON is safe."""

    def render(self, name: str, /, **values: str | None) -> str:
        """Fill in a template. A line is left out if one of its values is None."""
        lines = [
            line
            for line in self[name].splitlines(keepends=True)
            if all(values.get(key, "") is not None for key in _PLACEHOLDER.findall(line))
        ]
        return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]) or "", "".join(lines))


def load_prompts(
    family: str, language: str, folder: PathLike | None = None, *, topic: bool = False
) -> Prompts:
    """The built-in prompts of a family, with those in the user's folder in their place."""
    languages = sorted(path.name for path in (_BUILT_IN / family).iterdir())
    if language not in languages and not folder:
        raise InputError(
            f"There are no {family} prompts in the language {language!r}: give your own with "
            f"--prompts, or {suggestion(language, languages)}"
        )
    built_in = _built_in(family, "en")
    if language in languages:
        built_in |= _built_in(family, language)
    if not folder:
        return Prompts(built_in)
    if not (own := _users_own(Path(folder).expanduser())):
        files = ", ".join(f"{name}.txt" for name in built_in)
        raise InputError(f"--prompts takes a folder with any of {files}, and {folder} is not one.")
    for name, template in own.items():
        if name not in built_in:
            raise InputError(f"{name}.txt is no {family} prompt; {suggestion(name, built_in)}")
        _check(Path(folder) / f"{name}.txt", template, built_in[name], topic)
    return Prompts(built_in | own)


def _built_in(family: str, language: str) -> dict[str, str]:
    """Their encoding is known, and guessing it would add a tenth to a crawl's start-up."""
    paths = sorted((_BUILT_IN / family / language).glob("*.txt"))
    return {path.stem: path.read_text("utf-8") for path in paths}


def _users_own(folder: Path) -> dict[str, str]:
    return {
        path.stem.lower(): read_text(path) for path in sorted(folder.glob("[!.]*.[tT][xX][tT]"))
    }


def _check(path: Path, template: str, original: str, topic: bool) -> None:
    if not template.strip() or len(template) > MAX_PROMPT_CHARACTERS:
        raise InputError(f"{path} must hold a prompt of 1 to {MAX_PROMPT_CHARACTERS:,} characters.")
    if broken := _BROKEN_PLACEHOLDER.search(template):
        raise InputError(f"{path} has a broken placeholder at {broken[0]!r}: write it as {{name}}.")
    known, used = set(_PLACEHOLDER.findall(original)), set(_PLACEHOLDER.findall(template))
    for name in sorted(used - known):
        remedy = suggestion(name, sorted(known)) if known else "it takes none."
        raise InputError(f"{path} has the unknown placeholder {{{name}}}; {remedy}")
    for name in sorted(known - used):
        if name in _ESSENTIAL or (name == "topic" and topic):
            raise InputError(f"{path} would never tell the model the {name}: add {{{name}}} to it.")
