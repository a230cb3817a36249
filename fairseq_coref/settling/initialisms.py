"""Find "the Coastal Pilots Union" for a later "the CPU"."""

from collections.abc import Iterator

from fairseq_coref.settling.wordings import Span, Wordings

_LINKS = frozenset("of and for on the & - 's".split())
_SHORTEST, _LONGEST = 3, 7  # letters. Two are alike too often by chance.


def initialisms(text: Wordings) -> Iterator[tuple[Span, Span]]:
    """A name, and a later word of its initials, each with its article."""
    short = [i for i in range(len(text.words)) if _is_initialism(text, i)]
    first_spelled: dict[str, Span] = {}
    for start, end in _long_names(text) if short else ():
        words = text.words[start : end + 1]
        for kept in [word for word in words if word.istitle()], words:
            first_spelled.setdefault("".join(word[0] for word in kept).upper(), (start, end))
    for position in short:
        if (long := first_spelled.get(text.words[position])) and long[1] < position:
            yield _with_article(text, *long), _with_article(text, position, position)


def _is_initialism(text: Wordings, position: int) -> bool:
    """Not a shouted word, nor a part of a longer name."""
    word = text.words[position]
    if not (_SHORTEST <= len(word) <= _LONGEST and word.isupper() and text.is_proper(position)):
        return False
    beside = (i for i in (position - 1, position + 1) if text.at(i) and i not in text.starts)
    return not any(map(text.is_proper, beside))


def _long_names(text: Wordings) -> Iterator[Span]:
    parts: list[int] = []
    for position, word in enumerate([*text.words, ""]):
        is_part = word.istitle() and word.lower() not in _LINKS
        if parts and (position in text.starts or not (is_part or word in _LINKS)):
            yield parts[0], parts[-1]
            parts = []
        parts += [position] * is_part


def _with_article(text: Wordings, start: int, end: int) -> Span:
    return start - (text.at(start - 1) == "the"), end
