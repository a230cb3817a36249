"""The turns of a transcript, in raw text whose lines start with who speaks."""

from collections import Counter
from typing import NamedTuple

import regex

_NAME = r"\p{L}[\w.'\u2019-]{0,29}(?: [\p{Lu}\d][\w.'\u2019-]{0,29}){0,3}"
_TIME = r"[\[(]?(?:\d{4}-\d\d-\d\d[ T])?\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?[\])]?"
_LABEL = regex.compile(
    rf"^\ufeff?[ \t]{{0,8}}(?:{_TIME} +)?"
    rf"(?:<[@+]?(?P<name>{_NAME})>|(?P<name>{_NAME})(?: \([^()\n]{{1,40}}\)| {_TIME})?:)(?=\s)",
    regex.MULTILINE,
)
_NO_SPEAKERS = frozenset(
    "abstract action address agenda attendees author background bcc caution cc conclusion date "
    "debug description edit email error example examples fax from hint http https important info "
    "ingredients input location method methods name nb note notes output phone price priority ps "
    "p.s. re reason result results returns see sent source status step subject summary tel time "
    "tip title to todo total type update usage version warn warning".split()
)


class Turn(NamedTuple):
    """Characters, from the start of its label."""

    start_char: int
    end_char: int
    speaker: str


def find_turns(text: str) -> list[Turn]:
    """None unless two people speak, and their turns are most of the text."""
    labels = list(_LABEL.finditer(text))
    ends = [label.start() for label in labels[1:]] + [len(text)]
    spellings: dict[str, str] = {}
    turns = [
        Turn(label.start(), end, spellings.setdefault(label["name"].casefold(), label["name"]))
        for label, end in zip(labels, ends, strict=False)
        if label["name"].split()[0].lower() not in _NO_SPEAKERS
    ]
    counts = Counter(turn.speaker for turn in turns)
    if len(counts) < 2 or 2 * sum(turn.end_char - turn.start_char for turn in turns) < len(text):
        return []
    # The fields of a form each come once, and say neither "I" nor "you".
    is_talk = max(counts.values()) > 1 or regex.search(r"(?i)\b(i|my|me|we|you|your)\b", text)
    # Headings in a long text are far apart, and turns are not.
    return turns if is_talk and len(text) < 3000 * len(turns) else []
