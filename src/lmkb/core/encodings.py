"""Telling the encoding of a text from its bytes."""

import codecs
import re

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_LATIN = ("cp1252", "mac_roman", "cp1250", "cp850")
_OTHER_SCRIPTS = {
    "cp1251": "[А-ЯЁІ]?[а-яёіїєґ]+",
    "koi8_r": "[А-ЯЁ]?[а-яё]+",
    "cp1253": "[Ά-Ω]?[ά-ώ]+",
    "euc_kr": "[가-힣]+",
    "gb2312": "[一-鿿、。]+",
    "cp932": "[一-鿿ぁ-ヿ、。]+",
    "big5": "[一-鿿、。]+",
    "cp1256": "[ء-ْ]+",
}
"""What a word looks like in each. This settles texts that are too short for statistics."""
_ENOUGH_FOR_STATISTICS = 400
_WORDS_TO_JUDGE = 2000
_WESTERN_PUNCTUATION = "\xa0«»“”„‘’–—…•€£°".encode("cp1252")
_WHOLE_WORD = re.compile(rb"[\x80-\xff]{3,}|(?:[\x81-\x9f][\x40-\x7e\x80-\xfc]){3,}")
# What a wrong Latin code page makes of a letter: a symbol inside a word, or at least a capital.
_SYMBOL = "[‚ƒ„†‡ˆ‰‹›˜¡¢£¤¥¦§¨©¬¯±³¶¸¹¼½¾¿÷ŽŸ\u2500-\u25ff]"
_MISREAD = re.compile(f"\ufffd|[A-Za-z]{_SYMBOL}[a-z]|[a-z][ƒˆ˜ŽŸ]")
_UNLIKELY = re.compile("[A-Za-z](?![a-zß-ÿĀ-ž])[^\x00-\x7f][a-z]")


def encoding_of(start: bytes) -> str:
    """The encoding of a text that begins with these bytes."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return encoding
    if start.count(0) > len(start) // 8:
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    # A long sample may end in the middle of a character.
    text = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(start, len(start) < 4096)
    invalid = len(text) - len(text.encode("utf-8", "ignore").decode())
    valid = len(text) - len(text.encode("ascii", "ignore")) - invalid
    # UTF-8 with a few stray bytes is better refused at those bytes than garbled throughout.
    return "utf-8" if not invalid or valid > 2 * invalid else _legacy_encoding(start)


def _legacy_encoding(start: bytes) -> str:
    """Latin text has its few accents inside ASCII words; other scripts fill whole words."""
    words = [word for word in re.split(rb'[\s,;"]+', start) if not word.isascii()]
    sample = b" ".join(words[:_WORDS_TO_JUDGE])
    letters = sample.translate(None, _WESTERN_PUNCTUATION)
    in_words = sum(map(len, _WHOLE_WORD.findall(letters)))
    fills_words = in_words > 3 and in_words * 2 > sum(byte > 127 for byte in letters)
    return (fills_words and _other_script(sample)) or _latin(sample)


def _latin(sample: bytes) -> str:
    texts = {name: sample.decode(name, "replace") for name in _LATIN}
    misread = {name: len(_MISREAD.findall(text)) for name, text in texts.items()}
    if misread["cp1252"] == min(misread.values()):
        return "cp1252"
    return min(texts, key=lambda name: (misread[name], len(_UNLIKELY.findall(texts[name]))))


def _other_script(sample: bytes) -> str | None:
    if len(sample) < _ENOUGH_FOR_STATISTICS:
        for name, word in _OTHER_SCRIPTS.items():
            words = re.findall(r"[^\x00-\x7f]+", sample.decode(name, "replace"))
            if all(re.fullmatch(word, each) for each in words):
                return name
    from charset_normalizer import from_bytes

    guess = from_bytes(sample).best()
    return guess.encoding if guess else None
