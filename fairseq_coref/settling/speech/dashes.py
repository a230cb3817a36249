"""Speech that a dash opens, and no mark closes: —I never touched it, said Fintan."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import groupby

from fairseq_coref.core.document import Document, Quotation
from fairseq_coref.text.cues import normalize
from fairseq_coref.text.english import closed, people
from fairseq_coref.text.english.speaking import is_speech_verb
from fairseq_coref.text.tree import SUBJECTS, Tree

DASHES = "\u2014", "\u2015", "\u2013", "--"
_PAUSES = frozenset([*",?!", "...", "\u2026", *DASHES])
_LONGEST_SUBJECT = 4


def with_dashed_speech(document: Document, marked: tuple[Quotation, ...]) -> tuple[Quotation, ...]:
    """The items of a list have no tags, and do not ask and answer."""
    lines = dashed_lines(document, marked)
    if not lines:
        return marked
    tree = Tree(document)
    tags = [set(_tags(tree, line)) for line in lines]
    words = {tree.lower[i] for line in lines for i in line}
    converses = len(lines) > 1 and "?" in words and not closed.SPEAKING.isdisjoint(words)
    return in_place_of(marked, tree, lines, tags) if converses or any(tags) else marked


def in_place_of(
    marked: tuple[Quotation, ...], tree: Tree, lines: list[range], tags: list[set[int]]
) -> tuple[Quotation, ...]:
    """The lines without their tags, and the marked quotations that lie outside them."""
    found = [
        own for line, told in zip(lines, tags, strict=True) for own in _spoken(tree, line, told)
    ]
    taken = {i for own in found for i in range(own.start, own.end + 1)}
    apart = (own for own in marked if taken.isdisjoint(range(own.start, own.end + 1)))
    return tuple(sorted([*found, *apart], key=lambda own: own.start))


def dashed_lines(document: Document, marked: tuple[Quotation, ...]) -> list[range]:
    """Each runs to the next, or to its paragraph's end, and ends in a mark."""
    text, offsets, paragraphs = document.text, document.offsets, document.paragraph_starts
    if not (text and paragraphs):
        return []
    starts = [
        position
        for position, word in enumerate(document.words[:-1])
        if word.text in DASHES and _opens_sentence(document.words[position + 1].text)
        if not position
        or "\n" in text[offsets[position - 1][1] : offsets[position][0]]
        or paragraphs[bisect_right(paragraphs, position) - 1] == position
    ]
    edges = sorted({*starts, *paragraphs, len(offsets)})
    quoted = {i for own in marked for i in range(own.start + 1, own.end + 1)}
    lines = (range(own, edges[bisect_right(edges, own)]) for own in starts if own not in quoted)
    return [line for line in lines if not normalize(document.words[line[-1]].text)[-1:].isalnum()]


def _opens_sentence(word: str) -> bool:
    return word[:1].isupper() or word[:1] in ("\u00bf", "\u00a1")


def _tags(tree: Tree, line: range) -> Iterator[int]:
    """The positions of its tags, and of the narrator's sentences that follow one."""
    starts, position, is_told = tree.document.sentence_starts, line.start + 2, False
    while position < line.stop:
        stop = min(line.stop, starts[bisect_right(starts, position)])
        if tree.words[position - 1] in _PAUSES and (last := _tag_at(tree, position, stop)):
            end = next((i for i in range(last, stop) if _resumes(tree, i, stop)), stop - 1)
        elif is_told and starts[bisect_left(starts, position)] == position:
            is_told, end = _is_narration(tree, range(position, stop)), stop - 1
            if not is_told:
                position += 1
                continue
        else:
            position += 1
            continue
        yield from range(position - (tree.words[position - 1] in DASHES), end + 1)
        position, is_told = end + 1, True


def _tag_at(tree: Tree, first: int, stop: int) -> int | None:
    """The last of the words "said Fintan" or "the old man said", if they start there."""
    for verb in range(first, min(stop, first + _LONGEST_SUBJECT + 1)):
        if tree.tags[verb][:2] != "VB" and verb > first:
            continue
        if not (tree.words[verb].islower() and is_speech_verb(tree.words[verb])):
            if verb > first or tree.tags[verb][:2] == "VB":
                return None
            continue
        leading = tree.tags[first:verb]
        is_phrase = all(tag.startswith(("NN", "PRP", "DT", "JJ", "POS")) for tag in leading)
        reports = any(own > verb for own in tree.children(verb, "ccomp", "xcomp"))
        is_own = tree.tags[verb] in ("VB", "VBP", "VBG") or tree.at(verb - 1) in people.YOU
        goes_on = leading and reports and tree.at(verb + 1)[-1:].isalnum()
        is_inverted = tree.words[min(verb + 1, stop - 1)][:1].isalpha()
        return verb if is_phrase and not (is_own or goes_on) and (leading or is_inverted) else None
    return None


def _resumes(tree: Tree, position: int, stop: int) -> bool:
    """Whether the tag ends with this mark, since the speaker's own sentence goes on."""
    if tree.words[position] in DASHES:
        return True
    rest = range(position + 1, stop)
    is_told = (
        not rest
        or tree.tags[rest[0]] == "VBG"
        or closed.SPEAKING.isdisjoint(tree.lower[position:stop])
    )
    return tree.words[position] == "," and not is_told


def _is_narration(tree: Tree, sentence: range) -> bool:
    """In the past tense, and of neither "I" nor "you"."""
    verbs = (tree.finite_verb(tree.parents[i]) for i in sentence if tree.relations[i] in SUBJECTS)
    is_past = any(tree.tags[verb] == "VBD" for verb in verbs)
    return is_past and {*closed.SPEAKING, "?", "!"}.isdisjoint(tree.lower[i] for i in sentence)


def _spoken(tree: Tree, line: range, told: set[int]) -> Iterator[Quotation]:
    for is_told, run in groupby(line, told.__contains__):
        positions = list(run)
        words = [i for i in positions if tree.words[i][:1].isalnum()]
        if words and not is_told:
            yield Quotation(line.start if positions[0] == line.start else words[0], positions[-1])
