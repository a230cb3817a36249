"""brat standoff: a text in NAME.txt, and its annotations in NAME.ann."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from fairseq_coref.core.document import Document, Mention, reading_order
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import MAX_FILE_BYTES, bare_lines
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.formats import standoff
from fairseq_coref.formats.corpus_file import CorpusFile
from fairseq_coref.formats.file_names import document_name
from fairseq_coref.formats.standoff import Mark
from fairseq_coref.formats.text_file import Input, Inputs, TextFile, open_text

CONFIGURATION = "annotation.conf"
_SETTINGS = frozenset({CONFIGURATION, "visual.conf", "tools.conf", "kb_shortcuts.conf"})
_NO_TYPE = "Mention"
_TEXT_BOUND = re.compile(
    r"(T\S+)\s+(\S+) (\d{1,9} \d{1,9}(?:; ?\d{1,9} \d{1,9})*) *(?:\t(.*))?", re.DOTALL
)
_RELATION = re.compile(r"R\S+\s+(\S+) +\S+:(\S+) +\S+:(\S+)(?:\s*|\t.*)")
_EQUIVALENCE = re.compile(r"\*\s+\S+ +([^\t]+).*")
_EVENT = re.compile(r"(E\S+)\s+\S+:(\S+).*")
_OTHER = re.compile(r"([AMN#])\S*\t.*")
_RECORD = re.compile(r"(?:[TREAMN]\w*\d|#\w*|\*)(?:\t| +\S+ \d+ \d)")
_ENTITY_LABEL = re.compile(r".+-\d+")
_OTHER_NAMES = {"A": "attributes", "M": "attributes", "N": "normalizations", "#": "notes"}
# Within what Python takes for a line, as brat's own reader does.
_ON_ONE_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")


def is_annotation(path: Path) -> bool:
    return path.suffix.lower() == ".ann"


def text_beside(annotation: Path) -> Path:
    return annotation.with_suffix(".txt")


def without_companions(files: Sequence[Path]) -> list[Path]:
    """Less the texts that their annotations bring with them, and brat's settings."""
    texts = {text_beside(file) for file in files if is_annotation(file)}
    return [file for file in files if not (file in texts or (texts and file.name in _SETTINGS))]


def read_brat(opened: TextFile) -> Inputs:
    lines = list(bare_lines(opened.lines_within(MAX_FILE_BYTES)))
    file = opened.as_corpus(lines, "brat")
    if not text_beside(file.path).is_file():
        raise InputError(f"{file.path}: its text, {text_beside(file.path).name}, is not beside it.")
    with open_text(text_beside(file.path), opened.reading) as beside:
        saved = beside.whole()
    listed, quoted = _parse(file)
    text, marks = _fitted(file, saved, listed, quoted)
    empty = file.document(document_name(file.path), range(len(lines)), ())
    reading = opened.reading
    document = standoff.in_words(empty, reading.marked(text), reading.language, marks)
    document = standoff.cut_at(document, marks)
    yield Input(document.key, standoff.annotated(file, document, marks, len(marks) < len(listed)))


def _parse(file: CorpusFile) -> tuple[list[Mark], list[str]]:
    """The mentions, and the text that the file quotes for each."""
    marks: dict[str, Mark] = {}
    quoted, triggers, unread = [], {}, Counter[str]()
    links: list[tuple[int, Sequence[str]]] = []
    for index, line in _records(file.lines):
        if bound := _TEXT_BOUND.fullmatch(line):
            if bound[1] in marks:
                raise file.error(index, f"the id {bound[1]} is used twice. Rename one.")
            marks[bound[1]] = Mark(_offsets(bound[3]), bound[1], _kind(bound[2]), index)
            quoted.append(bound[4] or "")
        elif equivalence := _EQUIVALENCE.fullmatch(line):
            links.append((index, equivalence[1].split()))
        elif relation := _RELATION.fullmatch(line):
            if standoff.is_coreference(relation[1]):
                links.append((index, relation.groups()[1:]))
            else:
                unread[f"{relation[1][:40]!r} relations"] += 1
        elif event := _EVENT.fullmatch(line):
            triggers[event[1]] = event[2]
        elif other := _OTHER.fullmatch(line):
            unread[_OTHER_NAMES[other[1]]] += 1
        elif line.strip():
            raise file.error(
                index, "not brat standoff. A mention is 'T1', a tab, 'TYPE 0 3', a tab, its text."
            )
    standoff.warn_of_unread(file, unread)
    if not links:
        return _by_label(file, list(marks.values()), quoted)
    links = [(index, [triggers.get(own, own) for own in ids]) for index, ids in links]
    return standoff.linked(file, marks, links), quoted


def _records(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """A mention whose quoted text runs over a line's end takes the lines that it needs."""
    index = 0
    while index < len(lines):
        first, bound = index, _TEXT_BOUND.fullmatch(lines[index])
        lacking = 0
        if bound and bound[4] is not None:
            lacking = sum(end - start for start, end in _offsets(bound[3])) - len(bound[4])
        index += 1
        while lacking > 0 and index < len(lines) and not _RECORD.match(lines[index]):
            lacking -= len(lines[index]) + 1
            index += 1
        yield first, "\n".join(lines[first:index])


def _offsets(listed: str) -> tuple[tuple[int, int], ...]:
    edges = list(map(int, re.findall(r"\d+", listed)))
    return tuple(zip(edges[::2], edges[1::2], strict=True))


def _by_label(
    file: CorpusFile, marks: list[Mark], quoted: list[str]
) -> tuple[list[Mark], list[str]]:
    """With no links, a label such as `Orla-0` names an entity, as in LitBank.

    Another mark on the same characters gives its type.
    """
    names = [mark for mark in marks if _ENTITY_LABEL.fullmatch(file.lines[mark.line].split()[1])]
    named, lines = {mark.pieces for mark in names}, {mark.line for mark in names}
    kinds = {mark.pieces: mark.kind for mark in marks if mark.line not in lines}
    if not names and len(marks) > 1 and len({mark.pieces for mark in marks}) <= len(marks) / 2:
        raise InputError(
            f"{file.path}: no link was found, and its mentions have two labels each. Link them "
            "with a Coreference relation, or end each entity's label in a number, as in Orla-0."
        )
    kept = [n for n, mark in enumerate(marks) if mark.line in lines or mark.pieces not in named]
    for number, mark in enumerate(marks):
        if mark.line in lines:
            marks[number] = mark._replace(entity=mark.kind, kind=kinds.get(mark.pieces))
    return [marks[n] for n in kept], [quoted[n] for n in kept]


def _fitted(
    file: CorpusFile, saved: str, marks: Sequence[Mark], quoted: Sequence[str]
) -> tuple[str, list[Mark]]:
    """The text as it was when it was marked, which the quoted mentions tell.

    Editors and git add a byte-order mark or carriage returns, and some tools count as Java does.
    """
    unmarked = saved.removeprefix("\ufeff")
    versions = dict.fromkeys([saved, unmarked, unmarked.replace("\r\n", "\n")])
    readings = [
        (text, own) for text in versions for own in (marks, standoff.from_utf16(text, marks))
    ]
    fits = [list(map(_fits, [text] * len(own), own, quoted)) for text, own in readings]
    (text, marks), fit = max(zip(readings, fits, strict=True), key=lambda pair: sum(pair[1]))
    for mark, quote, is_fit in zip(marks, quoted, fit, strict=True):
        if not is_fit:
            file.reject_mention(
                mark.line,
                f"the mention is {quote[:40]!r}, but at its offsets the text has "
                f"{_covered(text, mark.pieces)[:40]!r}",
            )
    return text, [_joined(text, mark) for mark, is_fit in zip(marks, fit, strict=True) if is_fit]


def _covered(text: str, pieces: Iterable[tuple[int, int]]) -> str:
    return " ".join(text[start:end] for start, end in pieces)


def _fits(text: str, mark: Mark, quoted: str) -> bool:
    if not all(start <= end <= len(text) for start, end in mark.pieces):
        return False
    return "".join(quoted.split()) in ("", "".join(_covered(text, mark.pieces).split()))


def _joined(text: str, mark: Mark) -> Mark:
    """brat also parts a mention at each line break."""
    first, *rest = sorted(mark.pieces)
    pieces = [first]
    for start, end in rest:
        if text[pieces[-1][1] : start].strip():
            pieces.append((start, end))
        else:
            pieces[-1] = pieces[-1][0], max(end, pieces[-1][1])
    return mark._replace(pieces=tuple(pieces))


def _kind(label: str) -> str | None:
    if label.lower() in (_NO_TYPE.lower(), "markable"):
        return None
    return re.sub(
        r"_x((?:10|[0-9A-F])?(?!D[89A-F])[0-9A-F]{4})_", lambda m: chr(int(m[1], 16)), label
    )


def _label(kind: str | None) -> str:
    """brat takes only ASCII letters, digits, - and _ in a type."""
    unsafe = r"[^a-zA-Z0-9_-]|_(?=x[0-9A-F]{4})|^-|-(?=\d+$)|^(?=(?i:mention|markable)$)."
    return re.sub(unsafe, lambda m: f"_x{ord(m[0]):04X}_", kind) if kind else _NO_TYPE


def write(document: Document, omissions: Omissions) -> dict[str, str]:
    """Its two files, by extension. The document has its text."""
    text, kinds = document.text or "", standoff.kinds_of(document)
    ids = {m: f"T{n}" for n, m in enumerate(sorted(kinds, key=reading_order), 1)}
    lines = []
    for mention, own in ids.items():
        # A mention of white space alone is written too, and refused when it is read.
        pieces = list(_pieces(document, mention)) or [(document.characters(mention)[0],) * 2]
        offsets = ";".join(f"{start} {end}" for start, end in pieces)
        lines.append(f"{own}\t{_label(kinds[mention])} {offsets}\t{_covered(text, pieces)}\n")
    for entity in document.entities:
        if len(entity) > 1:
            lines.append(f"*\tCoreference {' '.join(ids[mention] for mention in entity)}\n")
    return {".txt": text, ".ann": "".join(lines)}


def _pieces(document: Document, mention: Mention) -> Iterator[tuple[int, int]]:
    for run in mention.runs:
        found = _ON_ONE_LINE.finditer(document.text or "", *document.characters(run))
        yield from (piece.span() for piece in found)


def labels_in(annotations: str) -> set[str]:
    return set(re.findall(r"^T\d+\t(\S+)", annotations, re.MULTILINE))


def configuration(labels: Iterable[str]) -> str:
    """brat lets a user choose only the types and links that are declared here."""
    entities = "\n".join([_NO_TYPE, *sorted(set(labels) - {_NO_TYPE})])
    return (
        f"[entities]\n{entities}\n\n[relations]\n"
        "Coreference\tArg1:<ENTITY>, Arg2:<ENTITY>, <REL-TYPE>:symmetric-transitive\n"
        "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\n\n"
        "[events]\n\n[attributes]\n"
    )
