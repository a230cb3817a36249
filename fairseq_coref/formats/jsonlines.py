"""One JSON object on each line, with `doc_key`, `sentences` and `clusters`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from fairseq_coref.core.cuts import cut_off_words, with_cut_off
from fairseq_coref.core.document import Document, Mention, Word, count_mentions, kind_of
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.formats import character_rows, soft_label_rows
from fairseq_coref.formats.character_rows import are_clusters, is_table, types_of
from fairseq_coref.formats.corpus_file import NO_SPEAKER, CorpusFile, split_key
from fairseq_coref.formats.text_file import ReadOptions

# What `resolve` adds to a row, and what would be stale beside other clusters.
_ABOUT_CLUSTERS = (
    "char_clusters names types aliases quotations confidences resolved_text replacements "
    f"named_once entity_ids {soft_label_rows.FIELD}"
).split()
_ABOUT_WORDS = ("sentences", "speakers", "cut_off_words")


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


def has_tokens(row: dict[str, Any]) -> bool:
    return is_table(row.get("sentences"), str)


def is_marked_by_characters(row: dict[str, Any]) -> bool:
    has_clusters = has_tokens(row) and row["sentences"] and row.get("clusters") is not None
    return isinstance(row.get("text"), str) and "char_clusters" in row and not has_clusters


def read_by_characters(
    file: CorpusFile, index: int, row: dict[str, Any], reading: ReadOptions
) -> Document:
    named = {"doc_key": row.get("id")} | row
    tokens = named if has_tokens(row) else named | {"sentences": [], "speakers": None}
    return character_rows.with_mentions(file, index, row, _words(file, index, tokens), reading)


def _words(file: CorpusFile, index: int, row: dict[str, Any]) -> Document:
    key, part, genre = row.get("doc_key"), row.get("part"), row.get("genre")
    name, part = split_key("" if key is None else str(key), part if type(part) is int else 0)
    sentences = [
        [Word(text, speaker) for text, speaker in zip(texts, speakers, strict=True)]
        for texts, speakers in zip(row["sentences"], _speakers(file, index, row), strict=True)
    ]
    document = file.document(name, range(index, index + 1), sentences, part)
    if is_table([row.get("cut_off_words")], int):
        document = with_cut_off(document, row["cut_off_words"])
    return replace(document, genre=genre if isinstance(genre, str) else None)


def read_row(file: CorpusFile, index: int, row: dict[str, Any]) -> Document:
    if not has_tokens(row):
        raise file.error(
            index, "expected 'sentences', as lists of strings, or else 'text' and 'char_clusters'."
        )
    document = _words(file, index, row)
    clusters = [] if row.get("clusters") is None else row["clusters"]
    if not are_clusters(clusters):
        raise file.error(index, "'clusters' must be lists of [first word, last word] pairs.")
    entities: list[list[Mention]] = []
    for cluster, kind in zip(clusters, types_of(row, len(clusters)), strict=True):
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
    document = file.annotate(
        document, entities, count_mentions(entities) < count_mentions(clusters)
    )
    if row.get("clusters") is not None and not character_rows.agrees(row, document):
        file.warn(
            index,
            "'char_clusters' differs from 'clusters', which is the one that is read. To have "
            "'char_clusters' read, remove 'clusters'.",
        )
    return soft_label_rows.read(file, index, row, document)


def _speakers(file: CorpusFile, index: int, row: dict[str, Any]) -> list[list[str | None]]:
    lengths = [len(sentence) for sentence in row["sentences"]]
    speakers = row.get("speakers") or [[None] * length for length in lengths]
    if not is_table(speakers, str, int, type(None)) or list(map(len, speakers)) != lengths:
        raise file.error(index, "'speakers' must have the shape of 'sentences': one for each word.")
    return [
        [None if speaker is None or speaker in NO_SPEAKER else str(speaker) for speaker in names]
        for names in speakers
    ]


def write(documents: Sequence[Document], omissions: Omissions) -> Iterator[str]:
    for document in documents:
        yield json.dumps(to_row(omissions.keep_plain_spans(document)), ensure_ascii=False)


def to_row(document: Document) -> dict[str, Any]:
    clusters = [[[m.start, m.end] for m in entity] for entity in document.entities]
    row, source = _new_row(document), document.source
    by_characters = character_rows.of_document(document) if source and document.text else None
    if source and document.format == "jsonl":
        saved = json.loads(source.lines[0])
        is_same = (
            saved.get("char_clusters") == by_characters
            if document.text
            else (saved.get("clusters") or []) == clusters
        )
        if not (source.holds_entities and is_same):
            saved = {key: own for key, own in saved.items() if not _is_about_clusters(key, own)}
        if has_tokens(saved) and list(filter(None, saved["sentences"])) == row["sentences"]:
            row = {"doc_key": document.key} | saved
        else:  # its words were cut from its text
            row = row | {key: value for key, value in saved.items() if key not in _ABOUT_WORDS}
    row["clusters"] = clusters
    if by_characters is not None:
        row |= {"text": document.text, "char_clusters": by_characters}
    types = list(map(kind_of, document.entities))
    return row | {"types": types} if any(types) else row


def _is_about_clusters(key: str, value: Any) -> bool:
    """A field `zeros` of another shape than ours is the user's own."""
    if key == "zeros" and isinstance(value, list):
        return all(isinstance(own, dict) and "governor" in own for own in value)
    return key in _ABOUT_CLUSTERS


def _new_row(document: Document) -> dict[str, Any]:
    row: dict[str, Any] = {"doc_key": document.key}
    if document.part:
        row["part"] = document.part
    if document.genre:
        row["genre"] = document.genre
    row["sentences"] = [[word.text for word in sentence] for sentence in document.sentences]
    if any(word.speaker for word in document.words):
        row["speakers"] = [[w.speaker or "-" for w in sentence] for sentence in document.sentences]
    if document.soft_labels:
        row[soft_label_rows.FIELD] = document.soft_labels
    return row | cuts_of(document)


def cuts_of(document: Document) -> dict[str, list[int]]:
    positions = cut_off_words(document)
    return {"cut_off_words": positions} if positions else {}
