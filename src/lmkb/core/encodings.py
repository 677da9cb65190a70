"""Telling the encoding of a text from its bytes."""

# Each further code page is taken for some short Western text: Windows-1250 reads Irène as Irčne.
_CANDIDATES = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1254", "cp932", "gb18030"),
)


def encoding_of(data: bytes) -> str:
    """The name of the codec that most likely reads these bytes; UTF-8 if they are not text."""
    import chardet

    guess = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_CANDIDATES, compat_names=False
    )
    return guess["encoding"] or "utf-8"
