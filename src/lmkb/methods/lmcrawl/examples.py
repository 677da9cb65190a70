"""The "Don't know" examples that were learnt for a model: in a file, and in a prompt."""

import json
import logging
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from lmkb.core.errors import InputError
from lmkb.core.files import read_text, whole_file
from lmkb.core.names import canonical
from lmkb.methods.fewshot import one_line
from lmkb.methods.settings import CrawlSettings

log = logging.getLogger(__name__)

EXAMPLES_PROMPT = "dont_know_examples"
MOST_EXAMPLES = 100
_REMEDY = "correct it, or make the file with lmkb probe GOLD --teach FILE."
_QUESTION = re.compile(r"^Q: (.+) # (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Example:
    """A question of a few-shot prompt, with its answer."""

    subject: str
    relation: str
    objects: tuple[str, ...]
    """Empty where the model should say that it does not know."""


def as_prompt(examples: Sequence[Example]) -> str:
    """The examples as questions and answers."""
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
    """Write the examples that were learnt for a model as JSON."""
    content = {"model": model, "examples": list(map(asdict, examples))}
    with whole_file(target) as draft:
        draft.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", "utf-8")


def learnt_prompts(settings: CrawlSettings) -> dict[str, str]:
    """The examples in the file of `--examples`, if there is one, as a prompt."""
    if not (path := settings.examples):
        return {}
    try:
        content = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON ({error}): {_REMEDY}") from None
    entries = content.get("examples") if isinstance(content, dict) else None
    if not isinstance(entries, list) or not 0 < len(entries) <= MOST_EXAMPLES:
        raise InputError(f"{path} needs a list of 1 to {MOST_EXAMPLES} examples: {_REMEDY}")
    examples = [_example(each, f"Example {n} of {path}") for n, each in enumerate(entries, 1)]
    if (learner := content.get("model", settings.model)) != settings.model:
        log.warning(f"The examples in {path} were learnt for {learner}, not for {settings.model}.")
    return {EXAMPLES_PROMPT: as_prompt(examples)}


def _example(entry: object, place: str) -> Example:
    match entry:
        case {"subject": subject, "relation": relation, "objects": list(objects)}:
            given = subject, relation, *objects
            names = [canonical(str(each)) if type(each) in (str, int) else "" for each in given]
            if all(names):
                return Example(names[0], names[1], tuple(names[2:]))
    raise InputError(
        f"{place} needs a subject, a relation and a list of objects, each as text: {_REMEDY}"
    )
