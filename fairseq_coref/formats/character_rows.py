"""The `char_clusters` of a jsonlines row: mentions as characters of its `text`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from fairseq_coref.core.document import Document, Mention
from fairseq_coref.core.placing import placed
from fairseq_coref.formats import standoff
from fairseq_coref.formats.corpus_file import CorpusFile
from fairseq_coref.formats.standoff import Mark
from fairseq_coref.formats.text_file import ReadOptions

Entities = Iterable[Iterable[Mention]]


def is_table(value: Any, *kinds: type) -> bool:
    return isinstance(value, list) and all(
        isinstance(row, list) and all(type(item) in kinds for item in row) for row in value
    )


def are_clusters(value: Any) -> bool:
    """Data frames write whole numbers as 3.0."""
    return isinstance(value, list) and all(
        is_table(cluster, int, float)
        and all(len(span) == 2 and all(edge % 1 == 0 for edge in span) for span in cluster)
        for cluster in value
    )


def types_of(row: dict[str, Any], clusters: int) -> list[str | None]:
    """A field of that name that does not run parallel to the clusters is the user's own."""
    types = row.get("types")
    is_parallel = is_table([types], str, type(None)) and len(row["types"]) == clusters
    return row["types"] if is_parallel else [None] * clusters


def with_mentions(
    file: CorpusFile, index: int, row: dict[str, Any], document: Document, reading: ReadOptions
) -> Document:
    """In the row's own words, if it has any and its text holds them."""
    text, clusters = row["text"], [] if row["char_clusters"] is None else row["char_clusters"]
    if not are_clusters(clusters):
        raise file.error(index, "'char_clusters' must be lists of [start, end] pairs.")
    if is_table([row.get("types")], str, type(None)) and len(row["types"]) != len(clusters):
        file.warn(index, "'types' is not read, as it has not one for each of 'char_clusters'.")
    marks = list(_marks(file, index, text, clusters, types_of(row, len(clusters))))
    found = placed(document, text)
    if not document.words or found.text != text:
        found = standoff.in_words(document, reading.marked(text), reading.language, marks)
    # Nothing else would show offsets that are inclusive, or that count bytes or UTF-16.
    if inside := [text[slice(*own.pieces[0])] for own in standoff.inside_words(found, marks)]:
        file.warn(
            index,
            f"the mention {inside[0][:40]!r} starts or ends inside a word ({len(inside)} in this "
            "row), which is cut there. Offsets count characters from 0, and the last is exclusive.",
        )
    dropped = len(marks) < sum(map(len, clusters))
    return standoff.annotated(file, standoff.cut_at(found, marks), marks, dropped)


def _marks(
    file: CorpusFile, index: int, text: str, clusters: list[Any], kinds: Sequence[str | None]
) -> Iterator[Mark]:
    for entity, cluster in enumerate(clusters):
        for start, end in (map(int, span) for span in cluster):
            if 0 <= start < end <= len(text):
                yield Mark(((start, end),), entity, kinds[entity], index)
            else:
                file.reject_mention(
                    index,
                    f"[{start}, {end}] is no span of the text's {len(text)} characters "
                    "(offsets count from 0, and the last is exclusive)",
                )


def of_document(document: Document) -> list[list[list[int]]]:
    return [[[*document.characters(m)] for m in entity] for entity in document.entities]


def agrees(row: dict[str, Any], document: Document) -> bool:
    """False for a row of `resolve` in which one of the two lists was edited, and not the other."""
    text, given = row.get("text"), row.get("char_clusters")
    if not isinstance(text, str) or not isinstance(given, list):
        return True
    if not are_clusters(given):
        return False
    given = sorted(sorted(cluster) for cluster in given if cluster)
    found = placed(document, text)
    if found.text == text:
        return given == sorted(map(sorted, of_document(found)))
    # In markup the words have no known place, so a mention's outer letters must do.
    entities = sorted(sorted((m.start, m.end) for m in entity) for entity in document.entities)
    return list(map(len, given)) == list(map(len, entities)) and all(
        _has_edges(text[int(start) : int(end)], document.words[i].text, document.words[j].text)
        for cluster, entity in zip(given, entities, strict=True)
        for (start, end), (i, j) in zip(cluster, entity, strict=True)
    )


def _has_edges(covered: str, first_word: str, last_word: str) -> bool:
    """Markup may spell anything but a plain letter or digit in another way."""
    pairs = (covered[:1], first_word[:1]), (covered[-1:], last_word[-1:])
    return all(seen == own for seen, own in pairs if own.isascii() and own.isalnum())
