"""Where sentences end, in a paragraph of plain characters."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import sentencex

MAX_SENTENCE_WORDS = 200
_PIECE_WORDS = 50  # of a text with no punctuation
_WINDOW = 4000  # the library's time grows faster than its input
_MARKS = "\"'"
_ATTRIBUTION = re.compile(
    r"((Mrs?|Ms|Dr)\. )?([A-Z]\w* ){1,3}"
    r"(said|says|ask|cried|called|exclaim|shout|repl|demand|whisper|[ie]nquir)"
)
_ORDINAL = re.compile(r"(\d|\b[IVXLC]+)\. $")
_TITLE = re.compile(r"\bM[sx]\. $")  # which the library takes for a sentence's end
# The library knows "U.S." and "Gov." only as whole words, and not in "Canada-U.S." or "ex-Gov.".
_JOINT = re.compile(r"(?<=[\w.])[-/\u2013](?=(?:[^\W\d]\.){2}|[A-Z][a-z]{1,3}\. )")
_CLAUSE_OPENERS = frozenset("and but so then because when i we he she they".split())


def sentence_ranges(text: str, language: str) -> Iterator[tuple[int, int]]:
    """Ranges that cover the whole text, whatever the library leaves between its sentences."""
    return pairwise([*sorted(set(_starts(text, language))), len(text)])


def _starts(text: str, language: str) -> Iterator[int]:
    # The library ends no sentence between quotation marks, so it is not shown them.
    unquoted = re.sub(r"(?<=\w)'(?=\w)", "x", text).replace('"', " ").replace("'", " ")
    unquoted = _JOINT.sub(" ", unquoted)
    yield 0
    offset = 0
    while offset < len(text):
        window = unquoted[offset : offset + _WINDOW]
        found = [own["start_index"] for own in sentencex.get_sentence_boundaries(language, window)]
        is_last = offset + _WINDOW >= len(text)
        # The window's edge may have cut what decides a boundary near it.
        sure = [offset + start for start in found if start and (is_last or start < _WINDOW - 100)]
        for start in sure:
            while start < len(text) and unquoted[start] == " ":
                start += 1
            if start < len(text) and not _goes_on(text, start, language):
                while text[start - 1] in _MARKS and text[start - 2] in " " + _MARKS:
                    start -= 1
                yield start
        offset = len(text) if is_last else max(sure, default=offset + _WINDOW - 200)


def _goes_on(text: str, start: int, language: str) -> bool:
    if _TITLE.search(text, max(0, start - 5), start):
        return True
    is_ordinal = _ORDINAL.search(text, max(0, start - 10), start) and text[start].islower()
    return bool(is_ordinal and language != "en") or _is_attribution(text, start)


def _is_attribution(text: str, start: int) -> bool:
    """Whether the words there say who asked or cried what went before."""
    before = text[max(0, start - 3) : start]
    if not re.fullmatch(r"[?!.][\"'] ", before):
        return False
    return text[start].islower() or (before[0] != "." and bool(_ATTRIBUTION.match(text, start)))


def workable_cuts(words: Sequence[str]) -> list[int]:
    """From 0 to their number. A sentence past the limit is cut where a clause may start."""
    cuts = [0]
    while len(words) > MAX_SENTENCE_WORDS and len(words) - cuts[-1] > 1.5 * _PIECE_WORDS:
        ideal = cuts[-1] + _PIECE_WORDS
        cuts.append(
            min(
                range(ideal - 20, ideal + 20),
                key=lambda i: (
                    words[i - 1] not in (";", ":", ","),
                    words[i].lower() not in _CLAUSE_OPENERS,
                    words[i - 1].lower() in _CLAUSE_OPENERS,
                    abs(i - ideal),
                ),
            )
        )
    return [*cuts, len(words)]
