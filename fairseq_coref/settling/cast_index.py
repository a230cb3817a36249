"""Look names up in a text, in a time that does not grow with their number."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from fairseq_coref.core.document import Document
from fairseq_coref.settling.cast import Cast, spelling
from fairseq_coref.settling.names import bare, parse_label, variants


class Spellings:
    def __init__(self, names: Iterable[str]) -> None:
        self.names = {spelling(name): name for name in names}
        self._openings = {own[:length] for own in self.names for length in range(1, len(own) + 1)}

    def starting_at(self, spelled: Sequence[str], start: int) -> Iterator[tuple[int, str]]:
        """Each name that the words spell from there on, shortest first, with its last word."""
        joined = ""
        for end in range(start, len(spelled)):
            joined += spelled[end]
            if joined not in self._openings:
                return
            if joined in self.names and spelled[end]:
                yield end, self.names[joined]


def spelled_words(words: Sequence[str]) -> list[str]:
    distinct = {word: spelling(word) for word in set(words)}
    return [distinct[word] for word in words]


def cast_in(document: Document, cast: Cast) -> Cast:
    """The characters that a document may name: in full, by part of a name, or by a nickname."""
    if not cast:
        return cast
    spellings, row_of, rows_with = _index(cast)
    speakers = {word.speaker for word in document.words if word.speaker}
    words = [*(word.text for word in document.words), *speakers]
    spelled = spelled_words(words)
    named = (name for i in range(len(words)) for _, name in spellings.starting_at(spelled, i))
    parts = {bare(word) for word in set(words) if not word.islower()}
    parts |= {part for name in map(parse_label, speakers) if name for part in name.words}
    parts |= {variant for part in parts for variant in variants(part)}
    rows = {row_of[name] for name in named}.union(*(rows_with.get(part, ()) for part in parts))
    return tuple(cast[row] for row in sorted(rows))


@lru_cache(maxsize=4)
def _index(cast: Cast) -> tuple[Spellings, dict[str, int], dict[str, set[int]]]:
    row_of = {name: number for number, row in enumerate(cast) for name in row}
    rows_with = defaultdict(set)
    for label, number in row_of.items():
        if name := parse_label(label):
            rows_with[name.words[0]].add(number)
            rows_with[name.words[-1]].add(number)
    return Spellings(row_of), row_of, rows_with
