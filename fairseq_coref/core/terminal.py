"""Put users' text on a terminal as text."""

import unicodedata


def printable(text: str) -> str:
    """Control characters as escapes, so that a word cannot move the cursor or break a line."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) == "Cc" else c for c in text)
