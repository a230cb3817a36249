"""One JSON object on each line, with `doc_key`, `sentences` and `clusters`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from fairseq_coref.core.document import Document, Mention, Word, count_mentions, kind_of
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.core.placing import placed
from fairseq_coref.formats.corpus_file import NO_SPEAKER, CorpusFile, split_key

# What `resolve` adds to a row, and what would be stale beside other clusters.
_ABOUT_CLUSTERS = (
    "char_clusters names types aliases quotations confidences resolved_text replacements".split()
)


def parse_row(file: CorpusFile, index: int) -> dict[str, Any]:
    try:
        row = json.loads(file.lines[index])
        json.dumps(row, ensure_ascii=False).encode()  # half a surrogate pair could not be written
    except (ValueError, RecursionError) as error:
        raise file.error(
            index, f"not valid JSON ({error}). Each document must be one object on one line."
        ) from None
    if not isinstance(row, dict):
        raise file.error(index, "expected a JSON object.")
    return row


def _is_table(value: Any, *kinds: type) -> bool:
    return isinstance(value, list) and all(
        isinstance(row, list) and all(type(item) in kinds for item in row) for row in value
    )


def _is_span(numbers: list[float]) -> bool:
    """Data frames write whole numbers as 3.0."""
    return len(numbers) == 2 and all(number % 1 == 0 for number in numbers)


def has_tokens(row: dict[str, Any]) -> bool:
    return _is_table(row.get("sentences"), str)


def read_row(file: CorpusFile, index: int, row: dict[str, Any]) -> Document:
    if not has_tokens(row):
        raise file.error(index, "expected 'sentences', as lists of strings.")
    key, part, genre = row.get("doc_key"), row.get("part"), row.get("genre")
    name, part = split_key("" if key is None else str(key), part if type(part) is int else 0)
    sentences = [
        [Word(text, speaker) for text, speaker in zip(texts, speakers, strict=True)]
        for texts, speakers in zip(row["sentences"], _speakers(file, index, row), strict=True)
    ]
    document = file.document(name, range(index, index + 1), sentences, part)
    document = replace(document, genre=genre if isinstance(genre, str) else None)

    clusters = [] if row.get("clusters") is None else row["clusters"]
    if not isinstance(clusters, list) or not all(
        _is_table(cluster, int, float) and all(map(_is_span, cluster)) for cluster in clusters
    ):
        raise file.error(index, "'clusters' must be lists of [first word, last word] pairs.")
    entities: list[list[Mention]] = []
    for cluster, kind in zip(clusters, _types(row, len(clusters)), strict=True):
        entities.append([])
        for start, end in (map(int, span) for span in cluster):
            if 0 <= start <= end < len(document.words):
                entities[-1].append(Mention(start, end, kind=kind))
            else:
                file.reject_mention(
                    index,
                    f"[{start}, {end}] is no span of the document's {len(document.words)} words "
                    "(offsets count from 0, and the last is inclusive)",
                )
    if not _agrees(row, document, entities):
        file.warn(index, "'char_clusters' differs from 'clusters', which is the one that is read.")
    return file.annotate(document, entities, count_mentions(entities) < count_mentions(clusters))


def _agrees(row: dict[str, Any], document: Document, entities: list[list[Mention]]) -> bool:
    """False for a row of `resolve` in which one of the two lists was edited, and not the other."""
    text, given = row.get("text"), row.get("char_clusters")
    if not isinstance(text, str) or not isinstance(given, list):
        return True
    if list(map(len, entities)) != [len(own) if isinstance(own, list) else 0 for own in given]:
        return False
    document = placed(document, text)  # which fails in markup, where the sizes must do
    return document.text != text or given == [
        [[*document.characters(m)] for m in e] for e in entities
    ]


def _types(row: dict[str, Any], clusters: int) -> list[str | None]:
    """A field of that name that does not run parallel to `clusters` is the user's own."""
    types = row.get("types")
    is_parallel = _is_table([types], str, type(None)) and len(row["types"]) == clusters
    return row["types"] if is_parallel else [None] * clusters


def _speakers(file: CorpusFile, index: int, row: dict[str, Any]) -> list[list[str | None]]:
    lengths = [len(sentence) for sentence in row["sentences"]]
    speakers = row.get("speakers") or [[None] * length for length in lengths]
    if not _is_table(speakers, str, int, type(None)) or list(map(len, speakers)) != lengths:
        raise file.error(index, "'speakers' must have the shape of 'sentences': one for each word.")
    return [
        [None if speaker is None or speaker in NO_SPEAKER else str(speaker) for speaker in names]
        for names in speakers
    ]


def write(documents: Sequence[Document], omissions: Omissions) -> Iterator[str]:
    for document in documents:
        yield json.dumps(to_row(omissions.keep_plain_spans(document)), ensure_ascii=False)


def to_row(document: Document) -> dict[str, Any]:
    if document.source and document.format == "jsonl":
        row = {"doc_key": document.key} | json.loads(document.source.lines[0])
        if not document.source.holds_entities:
            row = {key: value for key, value in row.items() if key not in _ABOUT_CLUSTERS}
    else:
        row = _new_row(document)
    row["clusters"] = [[[m.start, m.end] for m in entity] for entity in document.entities]
    types = list(map(kind_of, document.entities))
    return row | {"types": types} if any(types) else row


def _new_row(document: Document) -> dict[str, Any]:
    row: dict[str, Any] = {"doc_key": document.key}
    if document.part:
        row["part"] = document.part
    if document.genre:
        row["genre"] = document.genre
    row["sentences"] = [[word.text for word in sentence] for sentence in document.sentences]
    if any(word.speaker for word in document.words):
        row["speakers"] = [[w.speaker or "-" for w in sentence] for sentence in document.sentences]
    return row
