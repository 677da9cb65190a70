"""The form in which a search compares names: whatever keyboards differ on does not count."""

from lmkb.core.names import folded
from lmkb.text.tokenising import PLAIN_LETTERS

_ARABIC = {"ٱٲٳ": "ا", "ىیےې": "ي", "ةۃہھە": "ه", "کڪ": "ك", "ـ": ""}

SEARCH_FORMS: dict[int, str] = {
    **{code: str(plain) for code, plain in PLAIN_LETTERS.items()},
    **{ord(form): usual for forms, usual in _ARABIC.items() for form in forms},
    # Apostrophes go, since Hawaiʻi is typed both as Hawai'i and as Hawaii.
    **dict.fromkeys(map(ord, "'‘’‚‛′`´"), ""),
}
"""What stands for a character that has no accent to drop. The static site's search uses it too."""


def search_key(text: str) -> str:
    """Text without case, accents or apostrophes, and with one form of each letter and sign."""
    if text.isascii():
        return folded(text.replace("'", "").replace("`", ""))
    # Twice, since folding both hides some of these characters and brings others to light.
    return folded(folded(text.translate(SEARCH_FORMS)).translate(SEARCH_FORMS))
