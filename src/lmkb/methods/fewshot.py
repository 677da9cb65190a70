"""Few-shot prompts, sent as a chat or as text to continue."""

from collections.abc import Mapping
from dataclasses import replace

from lmkb.core.exchange import Message, Purpose, Request
from lmkb.methods.prompts import Prompts
from lmkb.models.registry import provider_of
from lmkb.models.settings import ModelSettings

_MARK = "\x00"  # no name holds it
# The embedded model's caps are tight, because it is slow and often repeats itself.
_LARGER_MODELS_CAP = 8


class FewShot:
    """Builds requests from few-shot prompts, in the form that suits the model."""

    def __init__(self, settings: ModelSettings, prompts: Prompts) -> None:
        self._prompts = prompts
        self._provider = provider_of(settings.model)
        chosen = settings.completion
        self.completion = self._provider.few_shot if chosen is None else chosen
        self._may_chat = not chosen

    def request(
        self,
        purpose: Purpose,
        prompt: str,
        asked: Mapping[str, str | None],
        *,
        tokens: int,
        stop: str = "\n",
        grammar: str | None = None,
        chat: bool = False,
        **shared: str | None,
    ) -> Request:
        """The first message is all that comes before the line of the first `asked` value.

        A chat model ends its turn by itself, and may need room to reason: it gets no stop or cap.
        With `chat`, the embedded model is spoken to although it would continue text by default.
        """
        marked = {name: None if x is None else _MARK + x for name, x in asked.items()}
        text = self._prompts.render(prompt, **shared, **marked).strip()
        cut = text.rfind("\n", 0, max(0, text.find(_MARK))) + 1
        question = text[cut:].replace(_MARK, "")
        examples = [Message("system", text[:cut])] if cut else []
        request = Request(purpose, (*examples, Message("user", question)))
        if not self.completion:
            return request
        if chat and self._may_chat:
            return replace(request, max_tokens=tokens)
        if stop != "\n":  # A reply of several lines begins on a new one.
            question += "\n"
        return replace(
            request,
            messages=(*examples, Message("user", question)),
            completion=True,
            max_tokens=tokens if self._provider.slow else tokens * _LARGER_MODELS_CAP,
            stop=(stop,),
            grammar=grammar if self._provider.takes_grammars else None,
        )


def one_line(name: str) -> str:
    """A name with each run of white space as one space."""
    return " ".join(name.split())
