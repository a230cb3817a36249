"""Files that state their own character set, decoded as browsers and mail programs do."""

import codecs
from contextlib import suppress

from fairseq_coref.core.files import not_in_encoding
from fairseq_coref.formats.text_file import TextFile

_UNSEEN = "\ufffd"
_SAYS_NOTHING = "", "ascii", "us-ascii"  # which programs also put on what is not


def decoded(data: bytes, label: str | None, file: TextFile) -> str:
    """By WHATWG's table of labels. --encoding is for what has no label, or a false one."""
    label, given = (label or "").lower(), file.reading.encoding
    stated = _by_label(data, label)
    if stated is not None and label not in _SAYS_NOTHING and _UNSEEN not in stated:
        return stated
    with suppress(UnicodeError):
        return data.decode(given)
    if stated is None:
        raise not_in_encoding(str(file.path), given)
    if _UNSEEN in stated:
        file.warn(
            f"not all of it is {label!r}, as it claims, and the rest is read as U+FFFD. If it is "
            "in another encoding, name that with --encoding."
        )
    return stated


def _by_label(data: bytes, label: str) -> str | None:
    from w3lib.encoding import resolve_encoding, to_unicode

    try:
        # Browsers refuse ISO-2022-KR and its like, for reasons that hold only for scripts.
        if resolve_encoding(label) == "replacement":
            return codecs.decode(data, label, "replace")
        return to_unicode(data, label) if label else None
    except (LookupError, ValueError):
        return None


def page_text(file: TextFile) -> str:
    """A page that an editor has saved again may still state the encoding that it once had."""
    text = file.unchecked()
    if file.is_decoded(text) and "\x1b" not in text:  # the escapes of ISO-2022 are ASCII
        return file.checked(text)
    from w3lib.encoding import html_body_declared_encoding

    data = text.encode(file.reading.encoding, "surrogateescape")
    label = html_body_declared_encoding(data)
    return file.checked(decoded(data, label, file) if label not in (None, "utf-8") else text)
