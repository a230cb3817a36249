"""WebAnno TSV 3, which INCEpTION reads and writes: its text and tokens. Offsets are in UTF-16."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from fairseq_coref.core.document import Document, Word
from fairseq_coref.core.files import MAX_FILE_BYTES, bare_lines
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.formats import standoff, webanno_layers
from fairseq_coref.formats.corpus_file import CorpusFile
from fairseq_coref.formats.file_names import document_name
from fairseq_coref.formats.text_file import Input, Inputs, TextFile
from fairseq_coref.formats.webanno_layers import Row, escaped_text, escaped_value, unescaped
from fairseq_coref.text.given import MAX_CHARACTERS
from fairseq_coref.text.plain import BROKEN_WORD

START = re.compile(r"#FORMAT=WebAnno TSV")
_HEADER = (
    "#FORMAT=WebAnno TSV 3.3\n"
    "#T_CH=de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceLink"
    "|referenceRelation|referenceType\n"
)
_TEXT = "#Text="
_UP_TO_LAST_CHARACTER: Any = re.compile(r"(?:.*[^\s\u200e\u200f])?", re.DOTALL)
_ROW = re.compile(r"(\d{1,9}-\d{1,9}(?:\.\d{1,9})?)\t(\d{1,9})-(\d{1,9})\t([^\t]*)\t?(.*)")


class _Sentence(NamedTuple):
    lines: list[str]  # of its text
    rows: list[Row]


def read_webanno(opened: TextFile) -> Inputs:
    lines = list(bare_lines(opened.lines_within(MAX_FILE_BYTES)))
    file = opened.as_corpus(lines, "webanno")
    sentences = _sentences(file)
    text = _text(file, sentences)
    counter = standoff.Utf16(text)
    rows = [
        row._replace(start=counter.characters(row.start), end=counter.characters(row.end))
        for sentence in sentences
        for row in sentence.rows
    ]
    tokens = [row for row in rows if "." not in row.id]
    _check(file, text, rows, tokens)
    words = (
        [_word(text, row) for row in own]
        for _, own in groupby(tokens, key=lambda row: row.id.partition("-")[0])
    )
    document = file.document(document_name(file.path), range(len(lines)), words)
    document = replace(document, text=text, offsets=tuple((row.start, row.end) for row in tokens))
    marks = webanno_layers.read_marks(file, rows)
    yield Input(document.key, standoff.annotated(file, standoff.cut_at(document, marks), marks))


def _sentences(file: CorpusFile) -> list[_Sentence]:
    sentences: list[_Sentence] = []
    has_format = False
    for index, line in enumerate(file.lines):
        if START.match(line):
            if has_format:
                raise file.error(index, "a second document starts. Give each a file of its own.")
            if not line.startswith("#FORMAT=WebAnno TSV 3"):
                raise file.error(index, "only version 3 of WebAnno TSV is read. Export that.")
            has_format = True
        elif line.startswith(_TEXT):
            if not sentences or sentences[-1].rows:
                sentences.append(_Sentence([], []))
            sentences[-1].lines.append(unescaped(line.removeprefix(_TEXT)))
        elif (row := _ROW.fullmatch(line)) and sentences:
            cells = row[5].rstrip(" \t").split("\t")
            sentences[-1].rows.append(Row(row[1], int(row[2]), int(row[3]), row[4], cells, index))
        elif line.strip() and not line.startswith("#"):
            raise file.error(
                index, "expected '#Text=' or, below it, a row that starts like '1-1', '0-3', 'Ana'."
            )
    if sentences and not sentences[-1].rows:
        raise file.error(len(file.lines) - 1, "the last sentence has no tokens. Is the file whole?")
    return sentences


def _text(file: CorpusFile, sentences: Sequence[_Sentence]) -> str:
    """A gap between sentences is not recorded, and is filled as INCEpTION fills it."""
    pieces, length = list[str](), 0
    for lines, (first, *_) in sentences:
        if first.start < length:
            raise file.error(
                first.line, f"the sentence starts before {length}, where the last ends."
            )
        if first.start > 2 * MAX_CHARACTERS:
            raise file.error(first.line, f"one document may have {MAX_CHARACTERS:,} characters.")
        gap = first.start - length
        pieces += [("\n" if pieces and gap else "").ljust(gap), "\n".join(lines)]
        length = first.start + len(pieces[-1].encode("utf-16-le")) // 2
    return "".join(pieces)


def _check(file: CorpusFile, text: str, rows: Sequence[Row], tokens: Sequence[Row]) -> None:
    for row in rows:
        # INCEpTION escapes no token, though its manual says so.
        if (found := text[row.start : row.end]) not in (row.token, unescaped(row.token)):
            raise file.error(
                row.line,
                f"the token is {row.token[:40]!r}, but at its offsets the text has {found[:40]!r}. "
                "Offsets count from the document's start, and an emoji counts as two.",
            )
    for before, row in pairwise(tokens):
        if row.start < before.end:
            raise file.error(row.line, "this token starts before the last one ends.")


def _word(text: str, row: Row) -> Word:
    spelled = text[row.start : row.end]
    if re.search("[\n\r]", spelled):
        spelled = " ".join(BROKEN_WORD.sub("", spelled).split())
    return Word(spelled, line=row.line, space_after=not text[row.end : row.end + 1].strip())


def write(document: Document, omissions: Omissions) -> dict[str, str]:
    """Its file, by extension. The document has its text."""
    lines = _lines(omissions.drop_discontinuous(document), omissions)
    return {".tsv": f"{_HEADER}\n" + "".join(f"{line}\n" for line in lines)}


def _lines(document: Document, omissions: Omissions) -> Iterator[str]:
    text, counter, cells = (
        document.text or "",
        standoff.Utf16(document.text or ""),
        _cells(document),
    )
    sentences = [document.offsets[a:b] for a, b in pairwise(document.sentence_starts)]
    # Only a token can start a sentence, so markup before the first word becomes one.
    before = text[: sentences[0][0][0]] if sentences else text
    if opening := [token.span() for token in re.finditer(r"[^\s\ufeff]+", before)]:
        sentences.insert(0, tuple(opening))
    starts = [*(sentence[0][0] for sentence in sentences), len(text)]
    omissions.counts["white space before a text, but as spaces"] += bool(
        text[: starts[0]].strip(" ")
    )
    for number, (sentence, bounds) in enumerate(zip(sentences, pairwise(starts), strict=True), 1):
        # Each takes in the markup up to the next. INCEpTION refuses one that ends in white space.
        last = sentence[-1][1]
        own = text[bounds[0] : last] + _UP_TO_LAST_CHARACTER.match(text, last, bounds[1])[0]
        yield ""
        yield from (_TEXT + escaped_text(line) for line in own.split("\n"))
        for position, (start, end) in enumerate(sentence, 1):
            links, types = zip(*cells.get(start, [("_", "_")]), strict=True)
            offsets = f"{counter.units(start)}-{counter.units(end)}"
            token = escaped_value(text[start:end])
            yield f"{number}-{position}\t{offsets}\t{token}\t{'|'.join(links)}\t{'|'.join(types)}\t"


def _cells(document: Document) -> dict[int, list[tuple[str, str]]]:
    """The link and the type of each mention on a word, by the word's first character."""
    cells, kinds = defaultdict(list), standoff.kinds_of(document)
    for chain, entity in enumerate(document.entities, 1):
        for link, mention in enumerate(entity, 1):
            kind = escaped_value(kinds[mention] or "") or "*"
            for start, _ in document.offsets[mention.start : mention.end + 1]:
                cells[start].append((f"*->{chain}-{link}", f"{kind}[{chain}]"))
    return cells
