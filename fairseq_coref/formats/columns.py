"""What the formats with one word on each line share: headers, tags and safe cells."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from fairseq_coref.core.document import Document, Mention
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.tags import match_brackets, parse_tag
from fairseq_coref.formats.corpus_file import CorpusFile

BEGIN = re.compile(r"[ \t]*#?[ \t]*begin[ \t]+document(?![^ \t(])(.*)", re.IGNORECASE)
_END = re.compile(r"[ \t]*#?[ \t]*end[ \t]+document(?![^ \t])", re.IGNORECASE)
# PCC and CLIN26 repeat an entity's number on the words inside its mention: (4, 4, 4).
_INNER_NUMBER = re.compile(r"(?:^|\|)\d+(?=\||$)")
_PART = re.compile(r";\s*part\s+(\d{1,9})$")


class Block(NamedTuple):
    """The lines of one document, header included, and those between its header and its end."""

    name: str
    part: int
    lines: range
    body: range


def is_blank(line: str) -> bool:
    return not line.strip(" \t")


def split_row(line: str) -> list[str]:
    """Cells are split at tabs or, in a row that has none, at spaces."""
    if "\t" in line.strip(" \t"):
        return [cell.strip(" ") for cell in line.split("\t")] if " " in line else line.split("\t")
    return [cell for cell in line.strip(" \t").split(" ") if cell]


def find_blocks(file: CorpusFile) -> Iterator[Block]:
    """Split a file at `begin document`. A file with no such line is one document."""
    begins = [index for index, line in enumerate(file.lines) if BEGIN.match(line)]
    if not begins:
        whole = range(len(file.lines))
        yield Block("", 0, whole, whole)
        return
    _check_outside(file, range(begins[0]))
    for begin, stop in zip(begins, [*begins[1:], len(file.lines)], strict=True):
        end = next((i for i in range(begin, stop) if _END.match(file.lines[i])), stop)
        _check_outside(file, range(end + 1, stop))
        name, part = _parse_header(file.lines[begin])
        yield Block(name, part, range(begin, min(end + 1, stop)), range(begin + 1, end))


def _parse_header(line: str) -> tuple[str, int]:
    match = BEGIN.match(line)
    assert match
    title = match[1].strip()
    part = _PART.search(title)
    if part:
        title = title[: part.start()].rstrip()
    if title.startswith("(") and title.removesuffix(";").endswith(")"):
        title = title.removesuffix(";")[1:-1]
    return title, int(part[1]) if part else 0


def _check_outside(file: CorpusFile, lines: range) -> None:
    for index in lines:
        line = file.lines[index]
        if is_blank(line) or line.startswith("#"):
            continue
        if len(split_row(line)) > 1:
            raise file.error(index, "this row is in no document. Put 'begin document' before it.")
        file.warn(index, f"the stray line {line[:40]!r} is in no document, and is skipped.")


def read_entities(file: CorpusFile, document: Document, tags: Sequence[str]) -> Document:
    brackets = []
    for position, tag in enumerate(tags):
        try:
            brackets.append(parse_tag(_INNER_NUMBER.sub("", tag).strip("|")))
        except ValueError:
            raise file.error(
                file.index_of(position, document),
                f"the last column holds {tag[:40]!r}, which is not a coreference tag "
                "such as (1, 1), (1)|(2 or -.",
            ) from None
    mentions, unmatched = match_brackets(brackets)
    file.reject_unmatched(document, unmatched)
    _check_inner_numbers(file, document, tags, mentions)
    return file.annotate(document, mentions.values(), dropped=bool(unmatched))


def _check_inner_numbers(
    file: CorpusFile,
    document: Document,
    tags: Sequence[str],
    mentions: Mapping[str, Sequence[Mention]],
) -> None:
    """One outside any mention would be lost in silence."""
    inside = cache(lambda label: {at for own in mentions.get(label, ()) for at in own.positions})
    for position, tag in enumerate(tags):
        for label in (number.lstrip("|") for number in _INNER_NUMBER.findall(tag)):
            if position not in inside(label):
                cause = f"the bare number {label} is not a coreference tag, as it is in no mention"
                file.reject_mention(file.index_of(position, document), cause)


def cell(text: str, document: Document) -> str:
    """`text` unchanged, or an error if a reader would not get it back from a column."""
    if not text or text != text.strip(" ") or re.search(r"[\t\n\r]", text):
        raise InputError(
            f"{document.place()}: {text[:40]!r} cannot be written in a column, as it is empty or "
            "holds a tab, a line break or an outer space. Write .jsonl instead."
        )
    return text
