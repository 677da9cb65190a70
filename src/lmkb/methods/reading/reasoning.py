"""Separating a model's answer from its thinking aloud."""

import re

_TAG = re.compile(
    r"""(?P<opening> <(?:think|thinking|thought|reasoning)> | \[THINK\] | ◁think▷
                   | <\|channel\|>analysis<\|message\|> )
      | </(?:think|thinking|thought|reasoning)> | \[/THINK\] | ◁/think▷
      | <\|channel\|>final<\|message\|>""",
    re.VERBOSE | re.IGNORECASE,
)


def without_reasoning(text: str) -> str:
    """The text outside reasoning tags. Text that has no such tag comes back unchanged."""
    answer: list[str] = []
    start, thinking = 0, False
    for tag in _TAG.finditer(text):
        if not thinking and tag["opening"]:
            answer.append(text[start : tag.start()])
        elif not thinking:
            answer.clear()  # some chat templates put the opening tag in the prompt
        start, thinking = tag.end(), bool(tag["opening"])
    if not start:
        return text
    if not thinking:
        answer.append(text[start:])
    return "".join(answer).strip()
