"""Cut a mention down to the words that can stand for it elsewhere."""

from collections.abc import Iterator, Mapping

import regex

from fairseq_coref.core.document import Document, Mention
from fairseq_coref.settling.spelling import is_spaced
from fairseq_coref.text.cues import normalize
from fairseq_coref.text.english import closed

_Words = Mapping[int, str]  # by position
_PICTURE = regex.compile(r"\p{Extended_Pictographic}|\p{Regional_Indicator}")
_DASHES = frozenset("- -- --- \u2013 \u2014 \u2015".split())
# A model may take "Here Anne" for a name, as both have a capital.
_SENTENCE_OPENERS = frozenset("Here There Then Now Thus But And Yet Yes Well Meanwhile".split())
_BREAKS = _DASHES | closed.RELATIVES | {";", ":"}
_LOOSE_ENDS = _DASHES | frozenset(", : ; ( [ 's".split())


def trimmed(document: Document, mention: Mention) -> Mention:
    """Without brackets, appositions, ages, relative clauses, a term's quotes or a closing 's.

    What is left may have gaps, as "Ivo, 31, and Ana" has. Of "the driver, Milo" it is the name.
    """
    if mention.start == mention.end:
        return Mention(mention.start, mention.end)
    words = {i: normalize(document.words[i].text) for i in mention.positions}
    kept = [i for i in _outside_brackets(words) if not _PICTURE.match(words[i])] or list(words)
    if len(kept) > 1 and words[kept[0]] in _SENTENCE_OPENERS and words[kept[1]][:1].isupper():
        kept = kept[1:]
    kept = _without_asides(words, _before_a_break(document, words, kept))
    while len(kept) > 1 and _is_loose(words[kept[-2]], words[kept[-1]]):
        kept.pop()
    return Mention.covering(_without_role(words, _without_quotes(words, kept) or kept))


def _is_loose(before: str, last: str) -> bool:
    ends_sentence = last == "." and len(before) > 1 and before.lower() not in closed.NAME_SUFFIXES
    return ends_sentence or last in _LOOSE_ENDS


def _outside_brackets(words: _Words) -> Iterator[int]:
    depth = 0
    for position, word in words.items():
        depth += word in ("(", "[")
        if not depth and word not in (")", "]"):
            yield position
        depth = max(0, depth - (word in (")", "]")))


def _before_a_break(document: Document, words: _Words, kept: list[int]) -> list[int]:
    """Up to a dash, a colon, or a relative clause with no comma."""
    for index, position in enumerate(kept[1:], 1):
        word, before = words[position], words[kept[index - 1]].lower()
        if word not in _BREAKS:
            continue
        is_free = is_spaced(document, position) and is_spaced(document, position - 1)
        # A corpus spaces the hyphen of "well - known" too.
        is_dash = word in _DASHES and (
            word not in "-\u2013" or (is_free and (word != "-" or bool(document.paragraph_starts)))
        )
        is_clause = word in closed.RELATIVES and before not in closed.DETERMINERS | {"of", ","}
        if is_dash or is_clause or word == ";" or (word == ":" and not before.isdigit()):
            return kept[: index - (index > 1 and is_clause and before in closed.PREPOSITIONS)]
    return kept


def _without_asides(words: _Words, kept: list[int]) -> list[int]:
    """Commas stay in a list, between adjectives, in a date, and before "Inc."."""
    parts: list[list[int]] = [[]]
    for position in kept:
        if words[position] == "," and parts[-1]:
            parts.append([])
        parts[-1].append(position)
    result, *rest = parts
    rest = [part for part in rest if len(part) > 1]
    joined = [n for n, part in enumerate(rest) if any(words[i] in ("and", "or") for i in part)]
    for number, part in enumerate(rest):
        last, first = words[result[-1]], words[part[1]]
        is_listed = bool(joined) and number <= joined[-1]
        if first in ("and", "or"):
            result += part if any(words[i] == "," for i in result) else part[1:]
        elif (
            _continues(last, first)
            or (is_listed and _is_like(words[result[0]], last, first))
            or _are_adjectives([words[i] for i in result], [words[i] for i in part[1:]])
        ):
            result += part
        elif last.islower() and _is_name(words, part[1:]):
            result = part[1:]
        elif not is_listed:
            break
    return result


def _continues(last: str, first: str) -> bool:
    is_year = last.isdigit() and len(last) <= 2 and first.isdigit() and len(first) == 4
    return is_year or first.lower().rstrip(".") in closed.NAME_SUFFIXES


def _are_adjectives(before: list[str], after: list[str]) -> bool:
    """As in "a stiff, plain girl", and not in "the firm, founded in May"."""
    is_start = len(before) <= 2 or before[-2] in (",", "very", "'s")
    around = [before[-1], *after[:2]]
    is_open = all(word.islower() and word not in closed.CLOSED | closed.ADVERBS for word in around)
    is_noun = before[-1] in closed.ROLES or regex.search("[^su]s$", before[-1])
    return is_start and is_open and not is_noun and not after[0].endswith("ly")


def _is_like(opening: str, last: str, first: str) -> bool:
    """Whether a part that starts with `first` is a list's next item, rather than an aside."""
    if first in closed.POSSESSIVE_DETERMINERS:
        return True
    if last[:1].isupper():
        return first[:1].isupper() or first == opening.lower() == "the"
    is_aside = first in closed.RELATIVES | closed.PREPOSITIONS or first.endswith(("ing", "ed"))
    return first.islower() and not is_aside


def _is_name(words: _Words, positions: list[int]) -> bool:
    own = [words[i] for i in positions if words[i] not in closed.NAME_PARTICLES | {"'s", '"'}]
    return bool(own) and all(word[:1].isupper() for word in own) and own != ["I"]


def _without_quotes(words: _Words, kept: list[int]) -> list[int]:
    """A pair of marks stays round a nickname, or round a title after its noun."""
    if words[kept[-1]] == "'" and sum(words[i] == "'" for i in kept) == 1:
        return kept[:-1]
    for mark in "\"'":
        marks = [index for index, position in enumerate(kept) if words[position] == mark]
        opens = marks and all(words[i].lower() in closed.DETERMINERS for i in kept[: marks[0]])
        is_whole = opens and marks[1:] in ([], [len(kept) - 1])
        if is_whole or (mark == '"' and len(marks) == 1):
            kept = [position for position in kept if words[position] != mark]
    while len(kept) > 1 and words[kept[-1]] == ",":
        kept = kept[:-1]
    return kept


def _without_role(words: _Words, kept: list[int]) -> list[int]:
    """The name alone, of "her brother Tom" and "the company's spokesman Ivo Brandt"."""
    roles = [index for index, position in enumerate(kept) if words[position] in closed.ROLES]
    if not roles or any(words[i] in closed.PREPOSITIONS | {"and", "or"} for i in kept):
        return kept
    name = kept[roles[-1] + 1 :]
    return name if _is_name(words, name) and words[name[0]][:1].isupper() else kept
