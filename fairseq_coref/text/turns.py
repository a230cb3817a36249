"""The turns of a transcript, in raw text whose lines start with who speaks."""

from collections import Counter

import regex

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
_NO_SPEAKERS = frozenset(
    "abstract action actual address agenda args assignee attendees author background bcc category "
    "caution cause cc chapter comment comments conclusion cons context date deadline debug "
    "description details edit email environment error example examples exception expected fax "
    "figure fix from fwd goal hint http https id impact important info ingredients input issue "
    "location method methods name nb note notes number output parameters phone price priority "
    "problem pros ps p.s. raises re reason reminder resolution result results returns section see "
    "sent severity solution source status step steps subject summary table tel time tip title to "
    "todo topic total type update usage version warn warning workaround".split()
)


def find_turns(text: str) -> list[Turn]:
    """None unless people speak in turn, and their turns are most of the text."""
    labels = _labels(text)
    ends = [label.start() for label in labels[1:]] + [len(text)]
    spellings: dict[str, str] = {}
    turns = [
        Turn(label.start(), end, spellings.setdefault(label["name"].casefold(), label["name"]))
        for label, end in zip(labels, ends, strict=False)
        if _NO_SPEAKERS.isdisjoint(label["name"].lower().split())
    ]
    if len(turns) < 2 or 2 * sum(turn.end_char - turn.start_char for turn in turns) < len(text):
        return []
    # The fields of a form each come once, and say neither "I" nor "you".
    is_talk = 1 < len({turn.speaker for turn in turns}) < len(turns) or _PERSONAL.search(text)
    # Headings in a long text are far apart, and turns are not.
    return turns if is_talk and len(text) < 3000 * len(turns) else []


def _labels(text: str) -> list[regex.Match]:
    """Among names with capitals, a lone "this:" is only where a wrapped line starts."""
    labels = list(_LABEL.finditer(text.replace("\u00a0", " ")))
    counts = Counter(label["name"].casefold() for label in labels)
    if 2 * sum(label["name"].islower() for label in labels) >= len(labels):
        return labels
    return [
        own for own in labels if not own["name"].islower() or counts[own["name"].casefold()] > 1
    ]
