"""Find where a proper name starts and ends inside a mention."""

import regex

from fairseq_coref.core.document import Mention
from fairseq_coref.settling.names import Name
from fairseq_coref.settling.trimming import (
    is_suffix,
    plain_positions,
    with_symbols,
    without_loose_quotes,
)
from fairseq_coref.text.english import closed, titles
from fairseq_coref.text.tree import Tree

_INITIALS = regex.compile(r"(\p{Lu}\.)+")
_IN_A_PERSONS_NAME = closed.NAME_PARTICLES | {*"-_\"'"}
_IN_ANY_NAME = _IN_A_PERSONS_NAME | closed.NAME_LINKS | {*"&/\u2013", "'s"}
_NAMED_KINDS = "organization", "place"


def proper_name(tree: Tree, mention: Mention, head: int, is_person: bool | None) -> Mention | None:
    """The name that it is, or that it has in apposition: "Tom", of "my brother Tom"."""
    inside = plain_positions(tree, mention)
    if head not in inside or mention.kind == "time":
        return None
    if not tree.is_proper(head) or (is_person and not tree.children(head, "flat")):
        beside = (own for own in tree.children(head, "appos", "flat") if own in inside)
        head = next(filter(tree.is_proper, beside), head)
    is_office = is_person and inside[0] < head and head + 1 in inside and _is_title(tree, head)
    if is_office and head + 1 in tree.children(head, "flat") and _ends_an_office(tree, head):
        head += 1  # the parser lets a title head the name after it
    # The tagger takes the "Motors" of "General Motors" for a common noun.
    is_typed = mention.kind in _NAMED_KINDS and tree.is_noun(head) and _has_own_capital(tree, head)
    determiners = [i for i in tree.children(head, "det", "nmod:poss") if i in inside]
    is_one_of_many = not is_person and any(
        tree.lower[i] != "the" and not tree.is_proper(i) for i in determiners
    )
    if not (tree.is_proper(head) or is_typed) or is_one_of_many:
        return None
    has_surname = bool(tree.children(head, "flat"))
    is_personal = is_person or (
        is_person is None and has_surname and "&" not in _words(tree, inside)
    )
    before, after = inside[: inside.index(head)][::-1], inside[inside.index(head) + 1 :]
    links = _IN_A_PERSONS_NAME if is_personal and has_surname else _IN_ANY_NAME
    links = links if is_person is False else links - {"and", "'s"}
    first = _titles(tree, head, before) if is_personal else _run(tree, before, links - {"the"})
    last = _run(tree, after, links)
    rest = _words(tree, after[last:])
    if _is_one_of_a_list(tree, head, before[first:], after[last:]):
        return None  # several, each with a name of its own
    last += last > 0 and is_suffix(tree, after[last - 1]) and rest[:1] == ["."]
    named = [*before[:first][::-1], head, *after[:last]]
    return Mention.covering(without_loose_quotes(tree, with_symbols(tree, named, inside), head))


def _is_one_of_a_list(tree: Tree, head: int, before: list[int], after: list[int]) -> bool:
    """As in "Mr and Mrs Orr" and "Ivo, 31, and his wife", and not "Ivo, founder and head"."""
    joints = [own for own in [*before[:1], *after] if tree.lower[own] in ("and", "or")]
    has_conjunct = not set(after).isdisjoint(tree.children(head, "conj"))
    return any(
        has_conjunct or own in (*before[:1], *after[:1]) or tree.at(own - 1) == ","
        for own in joints
    )


def _words(tree: Tree, positions: list[int]) -> list[str]:
    return [tree.lower[position] for position in positions]


def _has_own_capital(tree: Tree, word: int) -> bool:
    """One that neither the start of a sentence nor shouting explains."""
    opens = tree.document.sentence_starts[tree.document.sentence_of(word)] == word
    before = "" if opens else tree.words[word - 1]
    is_inside = before == "," or (before[-1:].isalnum() and not before.isupper())
    return tree.words[word][:1].isupper() and is_inside


def _run(tree: Tree, words: list[int], links: frozenset[str]) -> int:
    """How many of these, from the head outwards, belong to the name."""
    size = 0
    for number, word in enumerate(words, 1):
        text, is_next = tree.words[word], number == size + 1
        # A first capital may be only the sentence's: "State-owned Norneft", but "Digital Domain".
        is_modifier = tree.tags[word][:2] in ("VB", "RB", "DT", "CC", "PR") or (
            tree.tags[word] == "JJ" and "-" in text
        )
        is_capital = text[:1].isupper() and (not is_modifier or _has_own_capital(tree, word))
        is_number = text[:1].isdigit() and (is_next or tree.words[words[number - 2]] == "-")
        is_part = is_suffix(tree, word) or tree.is_proper(word)
        if is_part or is_number or is_capital:
            size = number
        elif text not in links and not (text == "," and _precedes_suffix(tree, words[number:])):
            break
    return size


def _precedes_suffix(tree: Tree, following: list[int]) -> bool:
    return bool(following) and is_suffix(tree, following[0])


def _titles(tree: Tree, head: int, words: list[int]) -> int:
    """Before a person's name, titles and initials stay. "Striker Nayeli Huanca" loses a word."""
    has_surname = bool(tree.children(head, "flat"))
    for size, word in enumerate(words):
        is_titled = size > 0 and _is_title(tree, words[size - 1])
        if _is_title(tree, word) and tree.is_proper(word):
            continue
        is_part = tree.is_proper(word) and tree.relations[word] != "nmod:desc"
        is_given = is_part and not has_surname
        if is_titled and _ends_an_office(tree, words[size - 1]):
            return sum(not _is_title(tree, own) for own in words[:size])
        if is_titled or not (is_given or _INITIALS.fullmatch(tree.words[word])):
            return size
    return len(words)


def _is_title(tree: Tree, word: int) -> bool:
    return tree.lower[word].rstrip(".") in titles.TITLES


def _ends_an_office(tree: Tree, title: int) -> bool:
    """An Attorney General is no General. A title that shows a gender holds by itself."""
    is_gendered = Name(tree.lower[title].rstrip("."), ()).gender
    is_fond = tree.lower[title - 1] in titles.ENDEARMENTS
    is_capital = tree.is_proper(title - 1) or _has_own_capital(tree, title - 1)
    return is_capital and not (is_gendered or is_fond)
