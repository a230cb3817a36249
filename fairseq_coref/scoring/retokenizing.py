"""Bring two tokenizations of one text to the same tokens, by cutting wherever either cuts."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise, zip_longest

from fairseq_coref.core.document import Document, Mention, Word
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.heads import head_of
from fairseq_coref.core.omissions import Omissions

_CONTEXT = 30


def on_shared_tokens(
    key: Document, response: Document, omissions: Omissions
) -> tuple[Document, Document]:
    """Two mentions then match if they hold the same characters. White space does not count."""
    key, response = omissions.drop_empty_nodes(key), omissions.drop_empty_nodes(response)
    spelled = [["".join(word.text.split()) for word in own.words] for own in (key, response)]
    text, other = map("".join, spelled)
    if text != other:
        same = next(i for i, (a, b) in enumerate(zip_longest(text, other)) if a != b)
        raise InputError(
            f"document {key.key!r} is another text at {key.place()} and {response.place()}: "
            f"{text[same : same + _CONTEXT]!r} against {other[same : same + _CONTEXT]!r}."
        )
    edges = [list(accumulate(map(len, own), initial=0)) for own in spelled]
    cuts = sorted({*edges[0], *edges[1]})
    return _cut(key, edges[0], cuts, text), _cut(response, edges[1], cuts, text)


def _cut(document: Document, edges: list[int], cuts: list[int], text: str) -> Document:
    """`edges` are where its words start in `text`, and then the end."""
    first = [bisect_left(cuts, edge) for edge in edges]  # of each word's pieces

    def moved(mention: Mention) -> list[Mention]:
        pieces = [i for own in mention.positions for i in range(first[own], first[own + 1])]
        head = head_of(mention, document)
        return [Mention.covering(pieces, None if head is None else first[head])] if pieces else []

    words = [Word(text[start:end]) for start, end in pairwise(cuts)]
    sentences = (words[first[a] : first[b]] for a, b in pairwise(document.sentence_starts))
    recut = replace(document, sentences=tuple(map(tuple, filter(None, sentences))))
    return recut.with_entities(
        [m for own in entity for m in moved(own)] for entity in document.entities
    )


def on_shared_offsets(key: Document, response: Document) -> tuple[Document, Document]:
    """For two that have one `text`, of which each may have read other parts, as with markup."""
    text = key.text or ""
    cuts = sorted({edge for own in (key, response) for place in own.offsets for edge in place})
    pieces = [(start, end) for start, end in pairwise(cuts) if text[start:end].strip()]
    starts, words = [start for start, _ in pieces], tuple(Word(text[a:b]) for a, b in pieces)

    def recut(document: Document) -> Document:
        def moved(mention: Mention) -> Iterator[Mention]:
            bounds = (
                [bisect_left(starts, e) for e in document.characters(r)] for r in mention.runs
            )
            if positions := [position for own in bounds for position in range(*own)]:
                head = head_of(mention, document)
                first = None if head is None else bisect_left(starts, document.offsets[head][0])
                yield Mention.covering(positions, first)

        firsts = [
            bisect_left(starts, document.offsets[i][0]) for i in document.sentence_starts[1:-1]
        ]
        sentences = tuple(words[a:b] for a, b in pairwise([0, *firsts, len(words)]) if a < b)
        entities = ([m for own in entity for m in moved(own)] for entity in document.entities)
        return replace(document, sentences=sentences, offsets=tuple(pieces)).with_entities(entities)

    return recut(key), recut(response)
