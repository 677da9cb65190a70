"""A scripted model that answers LMCrawl's four kinds of question from tables."""

import re
from collections import Counter
from dataclasses import dataclass, field

from tests.support.servers import asked


def question(body) -> tuple[str, ...]:
    """The kind of question and what it is about, from a chat or a text to continue."""
    *_, line, cue = f"\n{asked(body)}".split("\n")
    if name := re.fullmatch("(.*) is also known as:", cue):
        return "alias", name[1]
    if line.startswith("Relation: "):
        return "reword", line.removeprefix("Relation: "), cue
    if line.startswith("Topic: "):
        return "topic", cue.removesuffix(":")
    subject, _, relation = line.removeprefix("Q: ").partition(" # ")
    return ("objects", subject, relation) if relation else ("relations", subject)


def offers_dont_know(body) -> bool:
    return "A: Don't know" in (body.get("prompt") or body["messages"][0]["content"])


@dataclass
class Script:
    """A relation `r` is reworded as `r 2`, `r 3` and, again, `R 2`.

    A reply that is a list gives its items in turn. `guesses` come only where no example abstains.
    """

    aliases: dict = field(default_factory=dict)
    relations: dict = field(default_factory=dict)
    objects: dict = field(default_factory=dict)
    guesses: dict = field(default_factory=dict)
    turns: Counter = field(default_factory=Counter)

    def __call__(self, body):
        reply = self.reply(body)
        if isinstance(reply, list):
            self.turns[question(body)] += 1
            return reply[(self.turns[question(body)] - 1) % len(reply)]
        return reply

    def reply(self, body):
        match question(body):
            case "alias", subject:
                return self.aliases.get(subject, subject)
            case "relations", subject:
                return self.relations.get(subject, "")
            case "reword", relation, cue:
                endings = {"Other name:": f"{relation} 2", "Question:": f"{relation} 3"}
                return endings.get(cue, f"{relation.upper()} 2")
            case "topic", phrase:
                return "no" if "London" in phrase else "yes"
            case "objects", subject, wording:
                known = self.objects if offers_dont_know(body) else self.objects | self.guesses
                in_any_wording = known.get((subject, wording.rstrip(" 23") + " *"), "Don't know")
                return known.get((subject, wording), in_any_wording)
