"""CorefUD's `Entity=` notation: brackets with fields, heads and discontinuous parts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from fairseq_coref.core.document import Document, Mention, kind_of, reading_order
from fairseq_coref.core.heads import head_of
from fairseq_coref.core.tags import Bracket, match_brackets, place_brackets
from fairseq_coref.formats.corpus_file import CorpusFile

STANDARD_FIELDS = "eid-etype-head-other"

_BRACKET = re.compile(r"\(([^()]+)(\)?)|([^()]+)\)")
_RESERVED = re.compile(r"[-()\[\]|=%\x00-\x20]")
_PART = re.compile(r"(.+)\[(\d{1,6})/(\d{1,6})\]")


class _Piece(NamedTuple):
    """One unbroken part of a mention: the `number`th of `total`."""

    span: Mention
    number: int
    total: int
    fields: dict[str, str]


def read_entities(
    file: CorpusFile, document: Document, values: Sequence[str], declared_fields: str
) -> Document:
    """Annotate a document from the `Entity=` value of each word."""
    fields = declared_fields.split("-")
    given: dict[tuple[Bracket, int], list[dict[str, str]]] = defaultdict(list)
    brackets: list[list[Bracket]] = [[] for _ in values]
    for position, value in enumerate(values):
        for bracket, own in _parse(file, file.index_of(position, document), value, fields):
            brackets[position].append(bracket)
            given[bracket, position].append(own)
    spans, unmatched = match_brackets(brackets)
    file.reject_unmatched(document, unmatched)

    pieces: dict[str, list[_Piece]] = defaultdict(list)
    for label, found in spans.items():
        part = _PART.fullmatch(label)
        entity, number, total = (part[1], int(part[2]), int(part[3])) if part else (label, 1, 1)
        for span in found:
            # Spans come in the order they closed, so the last opened on a word comes first.
            single = span.start == span.end and given[Bracket(label, True, True), span.start]
            own = (single or given[Bracket(label, True, False), span.start]).pop()
            pieces[entity].append(_Piece(span, number, total, own))
    entities = [list(_join(file, document, label, found)) for label, found in pieces.items()]
    dropped = bool(unmatched) or any(None in entity for entity in entities)
    return file.annotate(document, [filter(None, entity) for entity in entities], dropped)


def _parse(
    file: CorpusFile, index: int, value: str, fields: Sequence[str]
) -> Iterator[tuple[Bracket, dict[str, str]]]:
    id_field = next((i for i, name in enumerate(fields) if name in ("eid", "GRP")), 0)
    offset = 0
    while offset < len(value):
        match = _BRACKET.match(value, offset)
        if not match:
            raise file.error(index, f"Entity={value[:60]} is not a sequence of brackets.")
        opened, also_closed, closed = match.groups()
        cells = (opened or closed).split("-")
        label = cells[id_field] if id_field < len(cells) else cells[0]
        own = dict(zip(fields, cells, strict=False))
        yield Bracket(label, bool(opened), bool(also_closed or closed)), own
        offset = match.end()


def _join(
    file: CorpusFile, document: Document, entity: str, pieces: Sequence[_Piece]
) -> Iterator[Mention | None]:
    """Join an entity's pieces into mentions. None stands for one that `--lenient` dropped."""
    unfinished: list[list[_Piece]] = []
    for piece in sorted(pieces, key=lambda piece: reading_order(piece.span)):
        waiting = (
            parts
            for parts in reversed(unfinished)
            if (parts[-1].number + 1, parts[-1].total) == (piece.number, piece.total)
            and parts[-1].span.end < piece.span.start
        )
        parts = next(waiting, [])
        if not parts:
            unfinished.append(parts)
        parts.append(piece)
        if len(parts) == piece.number == piece.total:
            unfinished.remove(parts)
            yield _mention(file, document, parts)
    for parts in unfinished:
        file.reject_mention(
            file.index_of(parts[0].span.start, document),
            f"a discontinuous mention of entity {entity} lacks some of its {parts[0].total} parts",
        )
        yield None


def _mention(file: CorpusFile, document: Document, parts: Sequence[_Piece]) -> Mention:
    mention = parts[0].span
    if len(parts) > 1:
        mention = Mention.covering([i for part in parts for i in part.span.positions])
    fields = parts[0].fields
    kind = fields.get("etype") or fields.get("entity")  # older GUM calls it the second
    mention = mention._replace(kind=unquote(kind) if kind else None)
    head, positions = fields.get("head"), mention.positions  # it counts the mention's words from 1
    if not head:
        return mention
    if not re.fullmatch(r"\d{1,9}", head) or not 1 <= int(head) <= len(positions):
        raise file.error(
            file.index_of(mention.start, document),
            f"the head is {head[:20]!r}, but must be a number from 1 to {len(positions)}, the "
            "mention's length. Check the bracket against '# global.Entity'.",
        )
    return mention._replace(head=positions[int(head) - 1])


def entity_labels(value: str) -> set[str]:
    """The entities that an `Entity=` value opens, where the id is the first field."""
    return set(re.findall(r"\(([^()\[-]+)", value))


def write_entities(document: Document, first_number: int) -> list[str]:
    """The `Entity=` value of each word, in the standard fields."""
    spans = []
    for number, entity in enumerate(document.entities, first_number):
        kind = _RESERVED.sub(lambda mark: f"%{ord(mark[0]):02X}", kind_of(entity) or "")
        for mention in entity:
            head = head_of(mention, document)
            fields = f"-{kind}-{'' if head is None else mention.positions.index(head) + 1}".rstrip(
                "-"
            )
            runs = mention.runs
            for part, run in enumerate(runs, 1):
                label = f"e{number}" + (f"[{part}/{len(runs)}]" if len(runs) > 1 else "")
                spans.append((run, label + fields, label))
    return ["".join(map(str, on_word)) for on_word in place_brackets(spans, len(document.words))]
