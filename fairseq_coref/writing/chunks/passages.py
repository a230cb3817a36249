"""Passages for retrieval, each of which names what it speaks of."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.writing.chunks.cutting import Span, shown
from fairseq_coref.writing.resolved.editing import apply
from fairseq_coref.writing.resolved.rewriting import Rewriter

MAX_WORDS = 200


@dataclass(frozen=True)
class ChunkEntity:
    id: int  # its index in the document's entities
    name: str
    type: str | None


@dataclass(frozen=True)
class Chunk:
    """`text` is made from `document.text[start_char:end_char]`."""

    text: str
    start_char: int
    end_char: int
    entities: tuple[ChunkEntity, ...]  # all that it mentions, in the order in which it does

    def to_dict(self) -> dict[str, Any]:
        entities = [dict(vars(entity)) for entity in self.entities]
        return {"text": self.text, "span": [self.start_char, self.end_char], "entities": entities}


def chunks_of(
    document: Document, spans: Iterable[Span], entities: Sequence[ChunkEntity], rewriter: Rewriter
) -> Iterator[Chunk]:
    text = document.text or ""
    mentions = sorted(
        (m.start, -m.end, n) for n, entity in enumerate(document.entities) for m in entity
    )
    for span in spans:
        start, end = _checked(span, len(text))
        first = bisect_left(document.offsets, start, key=lambda own: own[0])
        last = bisect_right(document.offsets, end, key=lambda own: own[1]) - 1
        inside = mentions[bisect_left(mentions, (first,)) : bisect_left(mentions, (last + 1,))]
        numbers = dict.fromkeys(number for _, stop, number in inside if -stop <= last)
        own = apply(text, rewriter.introductions(first, last), start, end)
        yield Chunk(shown(own, document.markup), start, end, tuple(entities[n] for n in numbers))


def _checked(span: Span, length: int) -> Span:
    match span:
        case (int(start), int(end)) if 0 <= start <= end <= length:
            return start, end
    raise InputError(f"the span {span!r} is no (start, end) within the text's {length} characters.")
