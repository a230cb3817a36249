"""What the formats that mark mentions by characters share: from characters to words."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from fairseq_coref.core import cuts
from fairseq_coref.core.document import Document, Mention, Word, kind_of
from fairseq_coref.formats.corpus_file import CorpusFile
from fairseq_coref.text.given import Tokenized
from fairseq_coref.text.intake import take_in
from fairseq_coref.text.raw import splitter_of

# Neither tool has a fixed name for the relation, so it is known by the names that people give it.
NOT_IDENTITY = re.compile(r"bridg|split|near|part|set|member|^no[nt]", re.IGNORECASE)
_IDENTITY = re.compile(
    r"co[-_]?ref|anaph|cataphor|anteced|ident|equiv|same|alias|refer", re.IGNORECASE
)


class Mark(NamedTuple):
    """A mention, by characters."""

    pieces: tuple[tuple[int, int], ...]  # [start, end); several if it is discontinuous
    entity: Hashable
    kind: str | None
    line: int  # index into the file's lines


def in_words(
    empty: Document, text: str | Tokenized, language: str, marks: Iterable[Mark] = ()
) -> Document:
    """`empty` with the words and sentences that `resolve` gives to `text`."""
    splitter = splitter_of(language).for_text(text if isinstance(text, str) else text.text)
    document = take_in(empty.place(), text, splitter)
    if isinstance(text, str) and not all(
        _touched(document, mark) for mark in marks
    ):  # as in a mail's header
        sentences = splitter.split(text)
        document = Document(
            "",
            tuple(tuple(Word(token.text) for token in own) for own in sentences),
            text=text,
            offsets=tuple(token[1:] for own in sentences for token in own),
            language=splitter.language,
        )
    named = {"name": empty.name, "part": empty.part, "genre": empty.genre}
    return replace(document, source=empty.source, may_be_cut=False, **named)  # type: ignore[arg-type]


def cut_at(document: Document, marks: Iterable[Mark]) -> Document:
    """Cut each word in which a mention starts or ends, so that mentions keep their characters."""
    return cuts.cut_at(document, sorted({e for mark in marks for own in mark.pieces for e in own}))


def annotated(
    file: CorpusFile, document: Document, marks: Sequence[Mark], dropped: bool = False
) -> Document:
    """A mention takes each word that it touches. `dropped`: the file listed more."""
    entities = defaultdict(list)
    for mark in marks:
        if touched := _touched(document, mark):
            if len(touched) == 1:
                mention = Mention(touched[0].start, touched[0].stop - 1)
            else:
                mention = Mention.covering([position for own in touched for position in own])
            entities[mark.entity].append(mention._replace(kind=mark.kind))
        else:
            file.reject_mention(mark.line, "a mention holds no word")
            dropped = True
    return file.annotate(document, entities.values(), dropped)


def inside_words(document: Document, marks: Iterable[Mark]) -> Iterator[Mark]:
    """Those that start or end inside a word."""
    for mark in marks:
        for own in _touched(document, mark):
            start, end = document.characters(Mention(own.start, own.stop - 1))
            if start < mark.pieces[0][0] or end > mark.pieces[-1][1]:
                yield mark
                break


def _touched(document: Document, mark: Mark) -> list[range]:
    """The words of each piece that has any."""
    offsets = document.offsets
    ranges = (
        range(
            bisect_right(offsets, start, key=lambda own: own[1]),
            bisect_left(offsets, end, key=lambda own: own[0]),
        )
        for start, end in mark.pieces
        if start < end
    )
    return list(filter(None, ranges))


def is_coreference(relation: str) -> bool:
    return bool(_IDENTITY.search(relation) and not NOT_IDENTITY.search(relation))


def warn_of_unread(file: CorpusFile, unread: Mapping[str, int]) -> None:
    if unread:
        counts = ", ".join(f"{kind} ({count})" for kind, count in list(unread.items())[:10])
        file.warnings.add(file.path, f"not read, as they are not coreference: {counts}.")


def linked(
    file: CorpusFile, marks: Mapping[str, Mark], links: Iterable[tuple[int, Sequence[str]]]
) -> list[Mark]:
    """The marks, in one entity wherever links join their ids. Each link comes with its line."""
    from scipy.cluster.hierarchy import DisjointSet

    entities = DisjointSet(marks)
    for line, ids in links:
        for unknown in (own for own in ids if own not in marks):
            file.reject_mention(line, f"this link names {unknown[:20]}, which is no mention")
        for pair in pairwise(own for own in ids if own in marks):
            entities.merge(*pair)
    return [mark._replace(entity=entities[own]) for own, mark in marks.items()]


def kinds_of(document: Document) -> dict[Mention, str | None]:
    """An annotator's type for each mention stays. A model's is that of the whole entity."""
    is_given = document.source is not None and document.source.holds_entities
    return {
        mention: mention.kind if is_given else kind
        for entity, kind in zip(document.entities, map(kind_of, document.entities), strict=True)
        for mention in entity
    }


class Utf16:
    """Between offsets in characters and in UTF-16, where an emoji counts as two."""

    def __init__(self, text: str) -> None:
        self._wide = [own.start() for own in re.finditer("[\U00010000-\U0010ffff]", text)]
        self._wide_units = [offset + before for before, offset in enumerate(self._wide)]

    def units(self, characters: int) -> int:
        return characters + bisect_left(self._wide, characters)

    def characters(self, units: int) -> int:
        return units - bisect_left(self._wide_units, units)


def from_utf16(text: str, marks: Iterable[Mark]) -> list[Mark]:
    at = Utf16(text).characters
    return [mark._replace(pieces=tuple((at(a), at(b)) for a, b in mark.pieces)) for mark in marks]
