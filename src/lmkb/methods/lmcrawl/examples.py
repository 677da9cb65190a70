"""The "Don't know" examples that were learnt for a model: in a file, and in a prompt."""

import json
import logging
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike, read_text, whole_file
from lmkb.core.names import canonical
from lmkb.methods.fewshot import one_line

log = logging.getLogger(__name__)

EXAMPLES_PROMPT = "dont_know_examples"
MOST_EXAMPLES = 100
_QUESTION = re.compile(r"^Q: (.+) # (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Example:
    subject: str
    relation: str
    objects: tuple[str, ...]
    """Empty where the model should say that it does not know."""


def as_prompt(examples: Sequence[Example]) -> str:
    return "\n\n".join(
        one_line(f"Q: {each.subject} # {each.relation}")
        + "\nA: "
        + (one_line(" # ".join(each.objects)) or "Don't know")
        for each in examples
    )


def pairs_in(prompt: str) -> list[tuple[str, str]]:
    """The subjects and relations that a prompt shows."""
    return _QUESTION.findall(prompt)


def save(examples: Sequence[Example], model: str, target: Path) -> None:
    content = {"model": model, "examples": list(map(asdict, examples))}
    with whole_file(target) as draft:
        draft.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", "utf-8")


def taught_text(path: PathLike, model: str) -> str:
    """A file's examples, as the text of `EXAMPLES_PROMPT`."""
    try:
        content = json.loads(read_text(path))
        examples = list(map(_example, content["examples"]))
        if not 0 < len(examples) <= MOST_EXAMPLES:
            raise ValueError
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(
            f"{path} does not hold 1 to {MOST_EXAMPLES} examples, each with a subject, a relation "
            "and a list of objects: make it with lmkb probe GOLD --teach FILE."
        ) from None
    if (learner := content.get("model", model)) != model:
        log.warning(f"The examples in {path} were learnt for {learner}, not for {model}.")
    return as_prompt(examples)


def _example(entry: object) -> Example:
    match entry:
        case {"subject": str(subject), "relation": str(relation), "objects": list(objects)}:
            names = [canonical(each) for each in (subject, relation, *objects)]
            if all(names):
                return Example(names[0], names[1], tuple(names[2:]))
    raise ValueError
