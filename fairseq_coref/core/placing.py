"""Give a document its text, and each word its place in that text."""

from dataclasses import replace

from fairseq_coref.core.document import Document


def placed(document: Document, text: str | None = None) -> Document:
    """In `text` if it holds the words in order, and else in the words joined by spaces."""
    if text is not None and (found := _find_words(document, text)) is not None:
        return replace(document, text=text, offsets=tuple(found))
    offsets, start = [], 0
    for word in document.words:
        offsets.append((start, start + len(word.text)))
        start += len(word.text) + 1
    joined = " ".join(word.text for word in document.words)
    return replace(document, text=joined, offsets=tuple(offsets))


def _find_words(document: Document, text: str) -> list[tuple[int, int]] | None:
    offsets, end = [], 0
    for word in document.words:
        start = text.find(word.text, end)
        if start < 0 or any(map(str.isalnum, text[end:start])):
            return None
        end = start + len(word.text)
        offsets.append((start, end))
    return offsets
