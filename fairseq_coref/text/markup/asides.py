"""Elements of HTML that are no part of the sentence they stand in."""

import re
from html import unescape

Attributes = list[tuple[str, str | None]]

_READINGS = "rp", "rt", "rtc"  # of ruby
_HIDING = re.compile(r"(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_OF_A_NOTE = re.compile(r"reference|noteref|footnote|fnref|fnanchor|noprint", re.IGNORECASE)
_CONTENT = {tag: re.compile(rf"[^>]*>(.*?)</{tag}\s*>", re.I | re.S) for tag in ("a", "sup")}
_MARK = re.compile(r"[\[(]?[\d*\u2020\u2021][\d\s,*\u2020\u2021\u2013-]*[\])]?|\[[\w ]{1,12}\]")
_TAG = re.compile(r"<[^<>]*>")
# A raised number after one of these marks a note. After "m" or "10" it is a power.
TAKES_A_NOTE = re.compile(r"(?:[^\W\d]{3}|\d{4}|[.,;:!?\"'\u2019\u201d])$")
_LONGEST_MARK = 600  # characters of source


def is_aside(tag: str, attrs: Attributes, source: str, start: int) -> bool:
    """Whether the element at `start` is hidden, a reading, or the mark of a footnote."""
    given = {name: value or "" for name, value in attrs}
    is_hidden = given.get("hidden", "until-found") != "until-found"  # which is only folded away
    if tag not in ("html", "body") and (is_hidden or _HIDING.search(given.get("style", ""))):
        return True
    return tag in _READINGS or (tag in _CONTENT and _marks_a_note(tag, given, source, start))


def _marks_a_note(tag: str, given: dict[str, str], source: str, start: int) -> bool:
    content = _CONTENT[tag].match(source, start, start + _LONGEST_MARK)
    if not content or (tag == "a" and "#" not in given.get("href", "")):
        return False
    text = unescape(_TAG.sub("", content[1])).strip()
    is_declared = _OF_A_NOTE.search(" ".join(given.get(n, "") for n in ("class", "role", "rel")))
    is_linked = ("<a " if tag == "sup" else "<sup") in content[1].lower()
    if tag == "sup" and (is_declared or is_linked):
        return len(text) < 40
    if not _MARK.fullmatch(text):
        return False
    before = _TAG.sub("", source[max(0, start - 200) : start])
    return bool(is_declared or is_linked or text[0] == "[" or TAKES_A_NOTE.search(before))
