"""A fake model's replies to few-shot prompts, which it tells apart by the prompt files."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from lmkb.methods import prompts
from lmkb.methods.fewshot import one_line
from lmkb.testing.knowledge import Knowledge

_ASKED = re.compile(r"^.*\{(subject|phrase|relation|question)\}", re.MULTILINE)
_START_OF_QUESTION = re.compile(rf"{_ASKED.pattern}|^.*\{{parent\}}", re.MULTILINE)
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_REWORDED = re.compile(r"what is its (.+)\?")


class _Prompt(NamedTuple):
    """A prompt file: its name, its examples, and the pattern of the question that follows them."""

    name: str
    examples: str
    question: re.Pattern[str]


def reply(knowledge: Knowledge, examples: str, question: str) -> str | None:
    """None for a question that no built-in prompt puts."""
    fitting = [(x, found) for x in _prompts() if (found := x.question.fullmatch(question.strip()))]
    if not fitting:
        return None
    prompt, found = max(fitting, key=lambda x: Prefix.similarity(x[0].examples, examples))
    return _answer(knowledge, prompt.name, found.groupdict(""))


def _answer(knowledge: Knowledge, prompt: str, asked: dict[str, str]) -> str | None:
    subject, relation = asked.get("subject", ""), asked.get("relation", "")
    match prompt.split("/"):
        case [_, "classify" | "on_topic" as name]:
            labels = ("concept", "person") if name == "classify" else ("no", "yes")
            phrases = asked["phrase"].split(":\n")
            return "\n".join(f"{x}: {labels[knowledge.is_entity(x)]}" for x in phrases)
        case ["lines", "elicit"]:
            return _listed([f"{x.predicate}: {x.object}" for x in knowledge.about(subject)], "\n")
        case ["questions", "predicates"]:
            return _listed(knowledge.predicates_of_class(asked["phrase"]), ", ")
        case ["questions", "object"] if relation == "type":
            return _listed(knowledge.classes(subject), "; ")
        case ["questions", "object"] | ["reask", "table"]:
            return _listed(knowledge.objects(subject, relation), "; ")
        case ["questions", "related"]:
            return _listed(knowledge.objects(subject, "related to"), "; ")
        case ["reask", "reword"]:
            return f"What is the {relation} of X?"
        case ["reask", "question"]:
            return _listed(list(_objects_in_question(knowledge, asked["question"])), "; ")
        case ["lmcrawl", name]:
            return _for_lmcrawl(knowledge, name, subject, relation)
    return None


def _for_lmcrawl(knowledge: Knowledge, prompt: str, subject: str, relation: str) -> str:
    if prompt == "alias":
        return subject
    if prompt == "relations":
        return _listed(knowledge.predicates(subject), " # ")
    if prompt.startswith("reword"):  # The method keeps only what two wordings give.
        return f"what is its {relation}?"
    return _listed(knowledge.objects(subject, _REWORDED.sub(r"\1", relation)), " # ")


def _objects_in_question(knowledge: Knowledge, question: str) -> Iterator[str]:
    """Both the relation and the subject may have an "of" in them."""
    words = question.removeprefix("What is the ").removesuffix("?")
    for gap in re.finditer("(?= of )", words):
        yield from knowledge.objects(words[gap.start() + len(" of ") :], words[: gap.start()])


def _listed(items: Sequence[str], separator: str) -> str:
    return separator.join(map(one_line, items)) or "unknown"


@cache
def _prompts() -> list[_Prompt]:
    families = [x for x in files(prompts).iterdir() if x.joinpath("en").is_dir()]
    return [
        _Prompt(f"{family.name}/{name}", text[: cut.start()], _pattern(text[cut.start() :]))
        for family in families
        for language in family.iterdir()
        for name, text in prompts.load_prompts(family.name, language.name).items()
        if (cut := _START_OF_QUESTION.search(text))
    ]


def _pattern(template: str) -> re.Pattern[str]:
    """A line without the asked value is left out where its placeholder has none."""
    pattern = ""
    for line in template.strip().splitlines():
        parts = _PLACEHOLDER.split(line)
        parts[::2] = map(re.escape, parts[::2])
        parts[1::2] = map(_group, parts[1::2])
        is_optional = _PLACEHOLDER.search(line) and not _ASKED.match(line)
        pattern += f"(?:{''.join(parts)}(?:\n|$)){'?' if is_optional else ''}"
    return re.compile(pattern)


def _group(name: str) -> str:
    several = r"(?:.+:\n)*" if name == "phrase" else ""
    return f"(?P<{name}>{several}.*)"
