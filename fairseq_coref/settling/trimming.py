"""Cut a mention down to the words that can stand for it elsewhere, by its tree."""

from itertools import takewhile

from fairseq_coref.core.document import Mention
from fairseq_coref.settling.names import NUMERAL
from fairseq_coref.text.cues import DECORATION
from fairseq_coref.text.english import closed, titles
from fairseq_coref.text.tree import Tree

Span = tuple[int, int]  # first and last positions

_PART_OF_A_PHRASE = "flat", "compound", "nummod", "conj", "nmod", "fixed", "nmod:desc"
_SWEPT_IN = "cc", "case", "mark", "advmod", "discourse", "punct"  # the "Even" of "Even Tom"
_SETS_OFF = frozenset([*",;:(\u2014\u2013", "--"])
_QUOTES = "\"'"


def trimmed(tree: Tree, mention: Mention, head: int) -> Mention:
    """Without brackets, asides, relative clauses, a term's quotation marks or a closing 's.

    What is left may have gaps, as "Ivo, 31, and Ana" has.
    """
    inside = set(_plain_positions(tree, mention))
    if not tree.is_parsed:
        words = takewhile(lambda i: tree.words[i] not in _SETS_OFF, sorted(inside))
        return Mention.covering(list(words) or [mention.start])
    before = sorted(i for i in inside if i < head)
    while before and tree.relations[before[0]] in _SWEPT_IN and _is_loose(tree, before[0], head):
        del before[0]
    others = [top for top in tree.tops(mention) if top > head]
    kept = sorted({*before, *_with_parts(tree, head, others, inside)})
    while kept[-1] != head and (tree.tags[kept[-1]] == "POS" or tree.words[kept[-1]] in ",;:-"):
        kept.pop()
    return Mention.covering(_without_loose_quotes(tree, kept, head))


def _plain_positions(tree: Tree, mention: Mention) -> list[int]:
    kept, depth = [], 0
    for position in mention.positions:
        word = tree.words[position]
        depth += word in ("(", "[")
        if not depth and word not in (")", "]") and not DECORATION.fullmatch(word):
            kept.append(position)
        depth = max(0, depth - (word in (")", "]")))
    return kept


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
        is_aside = tree.words[min([*opening, child])] in _SETS_OFF and relation != "conj"
        is_part = relation in _PART_OF_A_PHRASE or (child in others and relation == "obl")
        if tree.words[child] in _QUOTES or tree.tags[child] == "POS":
            kept.append(child)
        elif (is_part and not is_aside) or _is_suffix(tree, child):
            is_pair = relation == "conj" and len(tree.children(word, "conj")) == 1
            kept += [i for i in opening if not (is_pair and tree.words[i] == ",")]
            kept += _with_parts(tree, child, [], inside)
    return kept


def _without_loose_quotes(tree: Tree, kept: list[int], head: int) -> list[int]:
    """A pair stays round a nickname, or round a title after its noun."""
    marks = [i for i in kept if tree.words[i] in _QUOTES and tree.tags[i] != "POS" and i != head]
    is_whole = marks and marks[-1] == kept[-1] and marks[0] < head
    return [i for i in kept if i not in marks] if is_whole or len(marks) % 2 else kept


def _is_suffix(tree: Tree, position: int) -> bool:
    is_numeral = NUMERAL.fullmatch(tree.words[position]) and tree.is_proper(position - 1)
    return bool(is_numeral) or tree.lower[position].rstrip(".") in closed.NAME_SUFFIXES


def proper_name(tree: Tree, mention: Mention, head: int, is_person: bool | None) -> Mention | None:
    """The name that it is, or that it has in apposition: "Tom", of "my brother Tom".

    A person keeps a title, and loses what else stands round the name.
    """
    inside = _plain_positions(tree, mention)
    if head not in inside:
        return None
    if not tree.is_proper(head) or (is_person and not tree.children(head, "flat")):
        beside = (own for own in tree.children(head, "appos", "flat") if own in inside)
        head = next(filter(tree.is_proper, beside), head)
    determiners = [i for i in tree.children(head, "det", "nmod:poss", "nummod") if i < head]
    is_one_of_many = not is_person and any(
        tree.lower[i] != "the" and not tree.is_proper(i) for i in determiners if i in inside
    )
    if not tree.is_proper(head) or is_one_of_many:
        return None
    conjuncts = [own for own in tree.children(head, "conj") if own in inside]
    if conjuncts := [own for own in conjuncts if not _is_suffix(tree, own)]:
        is_firm = is_person is False or "&" in tree.words[mention.start : mention.end]
        is_one = is_firm and all(map(tree.is_proper, conjuncts))  # Marks and Spencer
        return trimmed(tree, mention, head) if is_one else None
    if is_person is not False and any(_joins(tree, i, mention) for i in tree.tops(mention)):
        return None
    has_surname = bool(tree.children(head, "flat")) and is_person is not False
    index = inside.index(head)
    first = last = index
    while first and _leads(tree, inside[first - 1], inside[first], has_surname):
        first -= 1
    while step := _follows(tree, head, inside[last : last + 4], has_surname):
        last += step
    last += _is_suffix(tree, inside[last]) and [tree.words[i] for i in inside[last + 1 :][:2]] == [
        ".",
        ",",
    ]
    return Mention.covering(_without_loose_quotes(tree, inside[first : last + 1], head))


def _joins(tree: Tree, word: int, mention: Mention) -> bool:
    return any(own > mention.start for own in tree.children(word, "cc"))


def _leads(tree: Tree, word: int, following: int, has_surname: bool) -> bool:
    if tree.lower[word].rstrip(".") in titles.TITLES and tree.is_proper(word):
        return True
    is_titled = tree.lower[following].rstrip(".") in titles.ONLY_TITLES
    if has_surname or is_titled or tree.relations[word] == "nmod:desc":
        return False
    joins = tree.words[word] in ("-", "&", "and", "'s", "'") and word and tree.is_proper(word - 1)
    # An adjective's capital counts only inside a sentence: "African Americans".
    is_inside = tree.at(word - 1)[-1:].isalnum() or tree.at(word - 1) == ","
    parts = ("compound", "nummod", "amod") if is_inside else ("compound", "nummod")
    is_capital = tree.words[word].istitle() and tree.relations[word] in parts
    return bool(tree.is_proper(word) or joins or is_capital)


def _follows(tree: Tree, head: int, words: list[int], has_surname: bool) -> int:
    """How many words after the first of these go on with the name."""
    for step, word in enumerate(words[1:], 1):
        is_number = tree.tags[word] == "CD" and tree.parents[word] in (head, words[0])
        is_part = tree.relations[word] == "flat" and tree.words[word][0].isupper()
        if _is_suffix(tree, word) or (step == 1 and (is_number or is_part)):
            return step
        if tree.is_proper(word):
            between = {tree.lower[i] for i in words[1:step]}
            links = (
                closed.NAME_PARTICLES | {*"-&\"'"} | (set() if has_surname else closed.NAME_LINKS)
            )
            return step if between <= links else 0
    return 0
