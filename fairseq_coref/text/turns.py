"""The turns of a transcript, in raw text whose lines start with who speaks."""

from collections import Counter

import regex

from fairseq_coref.text.english import people
from fairseq_coref.text.english.speaking import is_thing
from fairseq_coref.text.given import Turn

_NAME = (
    r"\p{L}[\w.'\u2019|-]{0,29}"
    r"(?: (?:(?:van|von|de[lnr]?|d[aiu]|la|bin|al) ){0,2}[\p{Lu}\d][\w.'\u2019-]{0,29}){0,3}"
)
_DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"
_TIME = (
    rf"[\[(]?(?:{_DATE}(?:,? |T))?\d\d?:\d\d(?::\d\d(?:[.,]\d{{1,3}})?)?(?:\s?[AaPp][Mm])?[\])]?"
)
_ASIDE = rf" \([^()\n]{{1,40}}\)| \[[^\[\]\n]{{1,40}}\]| {_TIME}"
_LABEL = regex.compile(
    rf"(?<![^\r\n])\ufeff?[ \t]{{0,8}}(?:{_TIME}[ \t]{{1,8}}(?:- )?)?"
    rf"(?:<[ @+]?(?P<name>{_NAME})>"
    rf"|From (?P<name>{_NAME}) [Tt]o {_NAME}(?:{_ASIDE})? ?:"  # a video call's chat
    rf"|(?P<name>{_NAME})(?:{_ASIDE})?:)(?=\s)"
)
_PERSONAL = regex.compile(r"(?i)\b(i|my|me|we|you|your)\b")
_WORD = regex.compile(r"[^\s\d#]+")
# Of mail, forms and logs. The list of things lacks these: they are short forms, or also people.
_FIELDS = frozenset(
    "args assignee attendees author bcc category cons date debug fax from fwd http https id nb "
    "price pros ps p.s. re see table tel to todo type workaround".split()
)


def find_turns(text: str) -> list[Turn]:
    """None unless people speak in turn, and their turns are most of the text."""
    labels = _labels(text)
    ends = [label.start() for label in labels[1:]] + [len(text)]
    spellings: dict[str, str] = {}
    turns = [
        Turn(label.start(), end, spellings.setdefault(label["name"].casefold(), label["name"]))
        for label, end in zip(labels, ends, strict=False)
    ]
    turns = _without_headings(text, turns)
    if len(turns) < 2 or 2 * sum(turn.end_char - turn.start_char for turn in turns) < len(text):
        return []
    # The fields of a form each come once, and say neither "I" nor "you".
    is_talk = 1 < len({turn.speaker for turn in turns}) < len(turns) or _PERSONAL.search(text)
    # Headings in a long text are far apart, and turns are not.
    return turns if is_talk and len(text) < 3000 * len(turns) else []


def _without_headings(text: str, turns: list[Turn]) -> list[Turn]:
    """A thing such as "Support:" speaks only if it talks with somebody, and more than once."""
    counts = Counter(turn.speaker for turn in turns)
    things = {label for label in counts if _names_a_thing(label)}
    if things != counts.keys():
        talks = Counter(own.speaker for own in turns if _PERSONAL.search(text, *own[:2]))
        things = {label for label in things if talks[label] < max(2, counts[label] / 4)}
    nicks = {own.speaker for own in turns if f"{own.speaker}>" in text[own[0] : own[0] + 80]}
    return [turn for turn in turns if turn.speaker not in things or turn.speaker in nicks]


def _names_a_thing(label: str) -> bool:
    words = _WORD.findall(label.lower())
    is_role = words[0] in people.ROLE_LABELS and len(words) == 1
    return not is_role and all(word in _FIELDS or is_thing(word) for word in words)


def _labels(text: str) -> list[regex.Match]:
    """Among names with capitals, a lone "this:" is only where a wrapped line starts."""
    labels = list(_LABEL.finditer(text.replace("\u00a0", " ")))
    counts = Counter(label["name"].casefold() for label in labels)
    if 2 * sum(label["name"].islower() for label in labels) >= len(labels):
        return labels
    return [
        own for own in labels if not own["name"].islower() or counts[own["name"].casefold()] > 1
    ]
