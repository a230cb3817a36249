"""Find the quotations of a document."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from fairseq_coref.core.document import Document, Quotation

DOUBLE_MARKS = frozenset(['"', "``", "''", *"“”„«»「」『』"])
_SINGLE = frozenset("'`‘’‹›")
_ALWAYS_OPENS = frozenset(["``", *"„「『"])
_USUALLY_OPENS = frozenset("“«‘‹`")
_USUALLY_CLOSES = frozenset(["''", *"”»’›」』"])
_AFTER_A_QUOTATION = frozenset(",.;:?!)")
_ELIDED = re.compile(r"em|tis|twas|twere|twill|twould|cause|til|till|bout|n|t|s|\d\ds?", re.I)


def find_quotations(document: Document) -> tuple[Quotation, ...]:
    """The outermost ones. Speech that runs on opens each paragraph anew, and is one quotation."""
    return tuple(_joined(document, list(quoted_runs(document))))


def quoted_runs(document: Document) -> Iterator[tuple[int, int, bool]]:
    """First and last positions, and whether a mark closes the run or its paragraph's end does."""
    words = [word.text for word in document.words]
    facing = _facing(document)
    for first, stop in pairwise([*(document.paragraph_starts or [0]), len(words)]):
        yield from _runs(words, facing, first, stop)


def inner_runs(document: Document) -> Iterator[tuple[int, int]]:
    """First and last positions of what is quoted inside a quotation."""
    words, facing = [word.text for word in document.words], _facing(document)
    for first, last, is_closed in quoted_runs(document):
        yield from (run[:2] for run in _runs(words, facing, first + 1, last + 1 - is_closed))


def _runs(
    words: Sequence[str], facing: Sequence[int], first: int, stop: int
) -> Iterator[tuple[int, int, bool]]:
    marks = [i for i in range(first, stop) if words[i] in DOUBLE_MARKS or words[i] in _SINGLE]
    opened = None
    for number, position in enumerate(marks):
        kind = DOUBLE_MARKS if words[position] in DOUBLE_MARKS else _SINGLE
        if opened is None:
            opened = position if _opens(words, facing, position, first) else None
        elif words[opened] not in kind:
            continue
        elif facing[position] > 0:  # the last was never closed
            if _opens(words, facing, position, first):
                if kind is DOUBLE_MARKS:
                    yield opened, position - 1, False
                opened = position
        elif not _is_inside(words, facing, position, marks[number + 1 : number + 9], kind):
            yield opened, position, True
            opened = None
    # A single mark alone is more often an apostrophe, unless it starts a paragraph.
    if opened is not None and (words[opened] in DOUBLE_MARKS or opened == first):
        yield opened, stop - 1, False


def _opens(words: Sequence[str], facing: Sequence[int], position: int, first: int) -> bool:
    following = "".join(words[position + 1 : position + 2])
    if words[position] in _SINGLE:
        is_free = position == first or not words[position - 1][-1:].isalnum()
        may_open = facing[position] == 0 and is_free and following[:1].isupper()
        return (facing[position] > 0 or may_open) and not _ELIDED.fullmatch(following)
    is_inches = position > first and words[position - 1][-1:].isdigit()
    return facing[position] > 0 or (facing[position] == 0 and not is_inches)


def _is_inside(
    words: Sequence[str],
    facing: Sequence[int],
    position: int,
    later: list[int],
    kind: frozenset[str],
) -> bool:
    """As in 'the boys' ball' or "a 6" nail", where the next mark is the one that closes."""
    before = words[position - 1][-1:]
    may_be_no_quote = before.isdigit() if kind is DOUBLE_MARKS else before in "sSn"
    following = next((i for i in later if words[i] in kind), None)
    return may_be_no_quote and following is not None and facing[following] < 0


def _facing(document: Document) -> list[int]:
    return _facing_by_spaces(document) if document.paragraph_starts else _facing_in(document)


def _facing_by_spaces(document: Document) -> list[int]:
    """For each word, 1 if a mark there would open, -1 if it would close, and 0 if either."""
    words, starts = document.words, set(document.paragraph_starts)
    facing = [0] * len(words)
    # A proposed empty node stands between a word and its mark, and is no space.
    overt = [position for position, word in enumerate(words) if not word.is_empty]
    for index, position in enumerate(overt):
        word = words[position]
        if word.text not in DOUBLE_MARKS and word.text not in _SINGLE:
            continue
        before = None if position in starts else words[overt[index - 1]]
        is_free = before is None or before.space_after
        following = "".join(words[own].text for own in overt[index + 1 : index + 2])
        if word.text in _ALWAYS_OPENS or before is None:
            facing[position] = 1
        elif following in _AFTER_A_QUOTATION:
            facing[position] = -1
        elif is_free != word.space_after:
            facing[position] = 1 if is_free else -1
        elif not is_free and before.text[-1].isalnum():
            facing[position] = -1
        else:
            facing[position] = _facing_by_shape(word.text) or int(
                not is_free and following.isalnum()
            )
    return facing


def _facing_in(document: Document) -> list[int]:
    """A corpus has no spaces, so a straight mark faces away from its sentence's edge."""
    facing = []
    for sentence in document.sentences:
        edges = {0: 1, len(sentence) - 1: -1} if len(sentence) > 1 else {}
        for index, word in enumerate(sentence):
            # Corpora often cut a sentence just before the single mark that closes it.
            edge = 0 if word.text == "'" else edges.get(index, 0)
            facing.append(_facing_by_shape(word.text) or edge)
    return facing


def _facing_by_shape(mark: str) -> int:
    return (mark in _USUALLY_OPENS or mark in _ALWAYS_OPENS) - (mark in _USUALLY_CLOSES)


def _joined(document: Document, runs: Sequence[tuple[int, int, bool]]) -> Iterator[Quotation]:
    start = None
    for (first, last, is_closed), following in zip(runs, [*runs[1:], None], strict=False):
        start = first if start is None else start
        if is_closed or following is None or following[0] != last + 1:
            yield Quotation(start, last)
            start = None
