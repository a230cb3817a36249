"""Put users' text on a terminal as text."""

import re
import unicodedata

_CONTROL = re.compile(r"(?![\n\t]|\r\n)[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Control characters as escapes, so that a word cannot move the cursor or break a line."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) == "Cc" else c for c in text)


def harmless(lines: str) -> str:
    """Likewise, but lines and tabs stay, and the escapes are JSON's."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", lines)
