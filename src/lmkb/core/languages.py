"""Languages: their codes and names, and the class predicate of those that have prompts."""

import re

from lmkb.core.options import Kind, text

CLASS_PREDICATES = {
    "en": "instanceOf",
    "it": "istanzaDi",
    "de": "instanzVon",
    "ru": "экземпляр",
    "es": "instanciaDe",
    "fr": "instanceDe",
    "tr": "nedir",
    "sv": "instansAv",
    "ar": "نوع من",
    "pl": "jestInstancją",
}

NAMES = {
    "en": "English",
    "it": "Italian",
    "de": "German",
    "ru": "Russian",
    "es": "Spanish",
    "fr": "French",
    "tr": "Turkish",
    "sv": "Swedish",
    "ar": "Arabic",
    "pl": "Polish",
    "pt": "Portuguese",
    "nl": "Dutch",
    "da": "Danish",
    "no": "Norwegian",
    "fi": "Finnish",
    "cs": "Czech",
    "hu": "Hungarian",
    "ro": "Romanian",
    "el": "Greek",
    "uk": "Ukrainian",
    "he": "Hebrew",
    "fa": "Persian",
    "hi": "Hindi",
    "bn": "Bengali",
    "ur": "Urdu",
    "zh": "Chinese",
    "ja": "Japanese",
    "ko": "Korean",
    "vi": "Vietnamese",
    "th": "Thai",
    "id": "Indonesian",
    "sw": "Swahili",
}
_OTHER_CODES = """
    aa ab ae af ak am an as av ay az ba be bg bi bm bo br bs ca ce ch co cr cu cv cy dv dz ee eo et
    eu ff fj fo fy ga gd gl gn gu gv ha ho hr ht hy hz ia ie ig ii ik io is iu jv ka kg ki kj kk kl
    km kn kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng
    nn nr nv ny oc oj om or os pa pi ps qu rm rn rw sa sc sd se sg si sk sl sm sn so sq sr ss st su
    ta te tg ti tk tl tn to ts tt tw ty ug uz ve vo wa wo xh yi yo za zu
"""
_TAG = re.compile(r"([a-z]+)((?:[-_][a-z0-9]{2,8})*)")


def language_code(given: str) -> str:
    """The ISO 639-1 code, with any region, that a code or a language's English name stands for."""
    if not (tag := _TAG.fullmatch(str.lower(given).strip())):
        raise ValueError
    code = next((code for code, name in NAMES.items() if name.lower() == tag[1]), tag[1])
    if code not in NAMES and code not in _OTHER_CODES.split():
        raise ValueError
    return code + tag[2].replace("_", "-")


def language_name(code: str) -> str:
    """The language as a prompt names it."""
    name = NAMES.get(code.partition("-")[0])
    if name is None:
        return f"the language with the ISO 639-1 code {code}"
    return f"{name} ({code})" if "-" in code else name


def base_language(code: object) -> str:
    """The code without its region, fit to be part of a host's name. English by default."""
    found = re.match(r"[a-z]{2,3}(?![a-z])", str(code or "").lower())
    return found[0] if found else "en"


def _code_or_own(given: str) -> str:
    try:
        return language_code(given)
    except ValueError:  # Someone's own prompts may be in any language.
        return str(text().read(given))


ANY_LANGUAGE = Kind(_code_or_own, "CODE", "a language, such as de or German")
LANGUAGE = Kind(language_code, "CODE", "a two-letter language code such as en, or one like pt-BR")
