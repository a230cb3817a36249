"""Words that are cut where a mention starts or ends inside them, as in "llevar|la"."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from fairseq_coref.core.document import Document, Word


def cut_at(document: Document, edges: Sequence[int]) -> Document:
    """`edges` are sorted places in its text. It must have no entities yet."""
    places = iter(document.offsets)
    pieces = [
        [list(_pieces(document.text or "", word, *next(places), edges)) for word in sentence]
        for sentence in document.sentences
    ]
    firsts = list(accumulate((len(own) for sentence in pieces for own in sentence), initial=0))
    return replace(
        document,
        sentences=tuple(tuple(word for own in sentence for word, _ in own) for sentence in pieces),
        offsets=tuple(place for sentence in pieces for own in sentence for _, place in own),
        paragraph_starts=tuple(firsts[position] for position in document.paragraph_starts),
    )


def _pieces(
    text: str, word: Word, start: int, end: int, edges: Sequence[int]
) -> Iterator[tuple[Word, tuple[int, int]]]:
    inside = edges[bisect_right(edges, start) : bisect_left(edges, end)]
    if not inside:
        yield word, (start, end)
        return
    for first, stop in pairwise([start, *inside, end]):
        if spelled := text[first:stop].strip():
            first = text.index(spelled, first)
            stop = first + len(spelled)
            is_spaced = not text[stop : stop + 1].strip() and (stop < end or word.space_after)
            yield word._replace(text=spelled, space_after=is_spaced), (first, stop)
            word = word._replace(is_cut_off=True)


def cut_off_words(document: Document) -> list[int]:
    return [position for position, word in enumerate(document.words) if word.is_cut_off]


def with_cut_off(document: Document, positions: Iterable[int]) -> Document:
    if not (cut_off := set(positions)):
        return document
    sentences = (
        tuple(word._replace(is_cut_off=i in cut_off) for i, word in enumerate(sentence, start))
        for start, sentence in zip(document.sentence_starts, document.sentences, strict=False)
    )
    return replace(document, sentences=tuple(sentences))


def pieces_of_words(document: Document) -> Iterator[list[list[int]]]:
    """For each sentence, the positions of each whole word's pieces."""
    for start, sentence in zip(document.sentence_starts, document.sentences, strict=False):
        words, overt = list[list[int]](), None
        for position, word in enumerate(sentence, start):
            if word.is_cut_off and overt:
                overt.append(position)
            else:
                words.append([position])
                overt = overt if word.is_empty else words[-1]
        yield words


def whole_words(document: Document) -> Document:
    """As it was before any word was cut, for an encoder to read."""
    if not cut_off_words(document):
        return document
    words, sentences = document.words, list(pieces_of_words(document))
    firsts = [pieces[0] for sentence in sentences for pieces in sentence]

    def joined(pieces: list[int]) -> Word:
        text, last = "".join(words[own].text for own in pieces), words[pieces[-1]]
        return words[pieces[0]]._replace(text=text, space_after=last.space_after, is_cut_off=False)

    return Document(
        document.name,
        tuple(tuple(map(joined, sentence)) for sentence in sentences),
        paragraph_starts=tuple(bisect_left(firsts, own) for own in document.paragraph_starts),
        language=document.language,
    )
