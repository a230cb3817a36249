"""A LangChain document transformer, from whole documents to chunks that stand alone."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import groupby
from typing import Any, Protocol

from langchain_core.documents import BaseDocumentTransformer, Document

from fairseq_coref.core.errors import InputError
from fairseq_coref.resolving import results
from fairseq_coref.resolving.resolver import Resolver
from fairseq_coref.text.language import code_or_auto
from fairseq_coref.writing.chunks.cutting import Span
from fairseq_coref.writing.chunks.fields import long_fields
from fairseq_coref.writing.chunks.passages import MAX_WORDS


class Splitter(Protocol):
    def split_text(self, text: str) -> list[str]: ...


class CorefChunker(BaseDocumentTransformer):
    """Use it in a text splitter's place, or give it the splitter whose cuts it should keep.

    `wording` is passed on to `Document.chunks`: names, min_confidence, first_person, annotate.
    """

    def __init__(
        self,
        resolver: Resolver | None = None,
        *,
        max_words: int = MAX_WORDS,
        splitter: Splitter | None = None,
        markup: str | None = None,
        **wording: Any,
    ) -> None:
        self._resolver = resolver or Resolver.load()
        self._max_words, self._splitter = max_words, splitter
        self._markup, self._wording = markup, wording

    def transform_documents(self, documents: Sequence[Document], **_: Any) -> list[Document]:
        documents, chunks = list(documents), []
        for source, result in zip(documents, self._resolve(documents), strict=True):
            text, splitter = result.text, self._splitter
            spans = None if splitter is None else _spans(text, splitter.split_text(text))
            long = {name: source.metadata[name] for name in long_fields(source.metadata)}
            short = {name: own for name, own in source.metadata.items() if name not in long}
            for chunk in result.chunks(self._max_words, spans=spans, **self._wording):
                added = {
                    "start_index": chunk.start_char,
                    "end_index": chunk.end_char,
                    "entities": [entity.name for entity in chunk.entities],
                    "entity_ids": [entity.id for entity in chunk.entities],
                }
                chunks.append(Document(chunk.text, metadata=deepcopy(short) | long | added))
        return chunks

    def _resolve(self, documents: Sequence[Document]) -> Iterator[results.Document]:
        for language, alike in groupby(documents, _language):
            texts = (own.page_content for own in alike)
            yield from self._resolver.pipe(texts, markup=self._markup, language=language)


def _language(document: Document) -> str | None:
    """Loaders fill this field in too, with such values as `js`, so only a real code counts."""
    try:
        return code_or_auto(document.metadata.get("language", ""))
    except InputError:
        return None


def _spans(text: str, pieces: Sequence[str]) -> Iterator[Span]:
    """Pieces may overlap, but each starts and ends after the one before."""
    start, end = -1, 0
    for piece in pieces:
        follows = end + len(text[end : end + 100]) - len(text[end : end + 100].lstrip())
        if text.startswith(piece, follows):  # a text may repeat itself
            start = follows
        else:
            start = text.find(piece, max(start + 1, end - len(piece)))
        if start < 0:
            raise InputError(f"the splitter changed the text: {piece[:40]!r} is not in it.")
        end = start + len(piece)
        yield start, end
