"""Cut a mention down to the words that can stand for it elsewhere, by its tree."""

import re
from collections.abc import Container
from itertools import takewhile

from fairseq_coref.core.document import Mention
from fairseq_coref.settling.names import NUMERAL
from fairseq_coref.settling.spelling import is_spaced
from fairseq_coref.text.cues import DECORATION
from fairseq_coref.text.english import closed
from fairseq_coref.text.tree import Tree

Span = tuple[int, int]  # first and last positions

_PART_OF_A_PHRASE = (
    "flat",
    "compound",
    "nummod",
    "conj",
    "nmod",
    "fixed",
    "nmod:desc",
    "nmod:unmarked",
)
_SWEPT_IN = "cc", "case", "mark", "advmod", "discourse", "punct"  # the "Even" of "Even Tom"
_SETS_OFF = frozenset([*",;:(\u2014\u2013", "--"])
_LOOSE_ENDS = ".", "-", "'s"
_JOINT = re.compile(r"[^\W_]_[^\W_]")
_LONGEST_DATE = 7  # words
_QUOTES = "\"'"


def trimmed(tree: Tree, mention: Mention, head: int) -> Mention:
    """Without brackets, asides, relative clauses, a term's quotation marks or a closing 's.

    What is left may have gaps, as "Ivo, 31, and Ana" has.
    """
    inside = set(plain_positions(tree, mention))
    if mention.kind == "time" and len(inside) <= _LONGEST_DATE and head in inside:
        return Mention.covering(list(inside))
    if not tree.is_parsed:
        return _by_punctuation(tree, mention, sorted(inside) or list(mention.positions))
    before = sorted(i for i in inside if i < head)
    while before and tree.relations[before[0]] in _SWEPT_IN and _is_loose(tree, before[0], head):
        del before[0]
    others = [top for top in tree.tops(mention) if top > head]
    kept = sorted({*before, *_with_parts(tree, head, others, inside)})
    while kept[-1] != head and (tree.tags[kept[-1]] == "POS" or tree.words[kept[-1]] in ",;:-"):
        kept.pop()
    return Mention.covering(without_loose_quotes(tree, with_symbols(tree, kept, inside), head))


def _by_punctuation(tree: Tree, mention: Mention, inside: list[int]) -> Mention:
    """With no tree: up to the first aside, which lies after the head if that is known."""
    head = max(inside[0], mention.head or 0)
    kept = list(takewhile(lambda i: i <= head or not _sets_off(tree, i, mention.end), inside))
    while kept[1:] and tree.words[kept[-1]] in _LOOSE_ENDS and not _is_shortened(tree, kept[-2]):
        kept.pop()
    return Mention.covering(without_loose_quotes(tree, kept, kept[len(kept) // 2]))


def _sets_off(tree: Tree, mark: int, end: int) -> bool:
    """Not the marks in "Pell, S.A.", "10:30" and "Rhein-Main", whose hyphen a corpus spaces."""
    word, document = tree.words[mark], tree.document
    if word == ",":
        return not (mark < end and is_suffix(tree, mark + 1))
    if word in (":", "-", "\u2013"):
        return is_spaced(document, mark) and (word != "-" or bool(document.paragraph_starts))
    return word in _SETS_OFF


def _is_shortened(tree: Tree, word: int) -> bool:
    return tree.at(word + 1) == "." and (len(tree.words[word]) == 1 or is_suffix(tree, word))


def plain_positions(tree: Tree, mention: Mention) -> list[int]:
    kept, depth = [], 0
    for position in mention.positions:
        word = tree.words[position]
        depth += word in ("(", "[")
        if not depth and word not in (")", "]") and not _is_decoration(tree, position):
            kept.append(position)
        depth = max(0, depth - (word in (")", "]")))
    return kept


def _is_decoration(tree: Tree, position: int) -> bool:
    """The underscore of "user_id" is none."""
    if not DECORATION.fullmatch(tree.words[position]):
        return False
    written = tree.at(position - 1)[-1:] + tree.at(position) + tree.at(position + 1)[:1]
    is_joint = _JOINT.fullmatch(written)
    return not is_joint or any(is_spaced(tree.document, i) for i in (position - 1, position))


def _is_loose(tree: Tree, word: int, head: int) -> bool:
    return not word < tree.parents[word] < head and tree.words[word] not in _QUOTES


def _with_parts(tree: Tree, word: int, others: list[int], inside: set[int]) -> list[int]:
    """The word, and those after it that belong to its phrase. `others` hang from outside it."""
    kept = [word]
    for child in sorted({*tree.children(word), *others} & inside):
        if child < word:
            continue
        opening = sorted(
            {i for own in tree.children(child) if own < child for i in tree.below(own)} & inside
        )
        relation = tree.relations[child]
        first = tree.lower[min([*opening, child])]
        is_aside = first in _SETS_OFF and relation != "conj"
        is_part = relation in _PART_OF_A_PHRASE or (
            relation == "obl" and (child in others or first == "of")
        )
        if tree.words[child] in _QUOTES or tree.tags[child] == "POS":
            kept.append(child)
        elif (is_part and not is_aside) or is_suffix(tree, child):
            is_pair = relation == "conj" and len(tree.children(word, "conj")) == 1
            kept += [i for i in opening if not (is_pair and tree.words[i] == ",")]
            kept += _with_parts(tree, child, [], inside)
    return kept


def with_symbols(tree: Tree, kept: list[int], inside: Container[int]) -> list[int]:
    """On to the end of "C++" or "build_all", which the tokenizer cuts up."""
    last = kept[-1]
    while last + 1 in inside and not is_spaced(tree.document, last):
        if tree.words[last + 1] not in ("+", "#", "_") and tree.words[last] != "_":
            break
        last += 1
    return [*kept, *range(kept[-1] + 1, last + 1)]


def without_loose_quotes(tree: Tree, kept: list[int], head: int) -> list[int]:
    """A pair stays round a nickname, or round a title after its noun."""
    marks = [i for i in kept if tree.words[i] in _QUOTES and tree.tags[i] != "POS" and i != head]
    is_whole = marks and marks[-1] == kept[-1] and marks[0] < head
    return [i for i in kept if i not in marks] if is_whole or len(marks) % 2 else kept


def is_suffix(tree: Tree, position: int) -> bool:
    is_numeral = position > 0 and NUMERAL.fullmatch(tree.words[position])
    if is_numeral and tree.is_proper(position - 1):
        return True
    return tree.lower[position].rstrip(".") in closed.NAME_SUFFIXES
