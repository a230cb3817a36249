"""CoNLL-U: words, empty nodes, trees and comments. `corefud` handles the entities."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from fairseq_coref.core.document import ROOT, Document, EmptyNode, Word
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.formats import corefud
from fairseq_coref.formats.columns import cell, is_blank
from fairseq_coref.formats.corpus_file import NO_SPEAKER, CorpusFile, DocumentReaders, split_key

WIDTH = 10
NODE_ID = re.compile(r"\d+(?:[-.]\d+)?")

_ID, _FORM, _HEAD, _DEPREL, _DEPS, _MISC = 0, 1, 6, 7, 8, 9
_NEWDOC = re.compile(r"#\s*newdoc(?:\s+id\s*=(.*)|\s*)$")
_WORD_ROW = re.compile(r"[\d.]+\t")
_FIELDS = "global.Entity"
_STANDARD_DECLARATION = f"# {_FIELDS} = {corefud.STANDARD_FIELDS}"
_HEADS_BY_RULE = "# meta::heads = rules"
_CUT_OFF = "CutOff=Yes"
# Bridging and split antecedents name entities, so they go when the entities are replaced.
_ENTITY_ATTRIBUTES = ("Entity=", "Bridge=", "SplitAnte=", "Split=")


def readers(file: CorpusFile) -> DocumentReaders:
    fields = None
    for lines in _document_ranges(file.lines):
        comments = _comments(file.lines[lines.start : lines.stop])
        fields = comments.get(_FIELDS, fields)
        yield partial(_read_document, file, lines, comments, fields)


def _document_ranges(lines: Sequence[str]) -> Iterator[range]:
    start, comments_start, started = 0, 0, False
    for index, line in enumerate(lines):
        if _NEWDOC.match(line):
            if started:
                # Comments just above `# newdoc` are in its sentence, and so in its document.
                yield range(start, comments_start)
                start = comments_start
            started, comments_start = True, index + 1
        elif not line.startswith("#"):
            started, comments_start = started or not is_blank(line), index + 1
    yield range(start, len(lines))


def _comment(line: str) -> tuple[str, str]:
    key, _, value = line[1:].partition("=") if line.startswith("#") else ("", "", "")
    return " ".join(key.split()), value.strip(" \t")


def _comments(lines: Iterable[str]) -> dict[str, str]:
    return dict(_comment(line) for line in lines if line.startswith("#"))


def _row(line: str) -> list[str]:
    return line.rstrip(" \t").split("\t")


def _entity_value(misc: str) -> str:
    if "Entity=" not in misc:
        return ""
    return "".join(item[7:] for item in misc.split("|") if item.startswith("Entity="))


def _read_document(
    file: CorpusFile, lines: range, comments: dict[str, str], fields: str | None
) -> Document:
    sentences, values = [], list[str]()
    rows: dict[int, list[str]] = {}
    speaker = None
    for index in [*lines, lines.stop]:
        line = file.lines[index] if index < lines.stop else ""
        if is_blank(line):
            sentences.append(_read_sentence(file, rows, speaker, len(values), lines.start))
            values += [_entity_value(row[_MISC]) for row in rows.values()]
            rows, speaker = {}, None
        elif line.startswith("#"):
            key, value = _comment(line)
            speaker = value if key == "speaker" and value not in NO_SPEAKER else speaker
        else:
            row = _row(line)
            if len(row) != WIDTH or not NODE_ID.fullmatch(row[_ID]):
                raise file.error(
                    index,
                    f"a CoNLL-U row is an id and 9 more columns between tabs; found {len(row)} "
                    f"column(s), the first {row[_ID][:20]!r}.",
                )
            if "-" not in row[_ID]:
                rows[index] = row
            elif _entity_value(row[_MISC]):
                raise file.error(index, "Entity= is on a multiword token. Move it to its words.")

    part = comments.get("meta::part", "")
    name, number = split_key(comments.get("newdoc id", ""), int(part) if part.isdecimal() else 0)
    document = file.document(name, lines, sentences, number)
    document = replace(
        document,
        genre=comments.get("meta::genre"),
        heads_by_rule=comments.get("meta::heads") == "rules",
    )
    # Only a declaration says that a field is the head.
    return corefud.read_entities(file, document, values, fields or "eid")


def _read_sentence(
    file: CorpusFile, rows: dict[int, list[str]], speaker: str | None, offset: int, first_line: int
) -> list[Word]:
    positions = {"0": ROOT}
    for position, (index, row) in enumerate(rows.items(), offset):
        if positions.setdefault(row[_ID], position) != position:
            raise file.error(
                index, f"word id {row[_ID]} is 0 or repeated. Is a blank line missing above?"
            )
    words = []
    for index, row in rows.items():
        if row[_HEAD] != "_" and row[_HEAD] not in positions:
            raise file.error(index, f"HEAD is {row[_HEAD][:20]!r}, which is not in the sentence.")
        parent = positions.get(row[_HEAD])
        word = Word(row[_FORM], speaker, "." in row[_ID], parent, index - first_line)
        words.append(word._replace(is_cut_off=True) if _CUT_OFF in row[_MISC] else word)
    return words


def dependencies_of(document: Document, position: int) -> set[tuple[str, str]]:
    """A word's DEPS: the id of each governor in its sentence, with the relation."""
    if nodes := document.empty_nodes:
        start = document.sentence_starts[document.sentence_of(position)]
        own = nodes[bisect_left(nodes, (position,)) : bisect_left(nodes, (position + 1,))]
        return {
            (str(len(_overt(document.words[start : n.governor + 1], 0))), n.relation) for n in own
        }
    if not document.source or document.format != "conllu":
        return set()
    given = _row(document.source.lines[document.words[position].line or 0])[_DEPS]
    return set(re.findall(r"([\d.]+):([^|]+)", given))


def sentence_texts(document: Document) -> list[str]:
    """Its `# text` comments."""
    lines = document.source.lines if document.source and document.format == "conllu" else ()
    return [value for key, value in map(_comment, lines) if key == "text"]


def empty_nodes_of(document: Document) -> tuple[EmptyNode, ...]:
    """Those that depend on an overt word, each with the first such dependency that it has."""
    if document.empty_nodes or document.format != "conllu":
        return document.empty_nodes
    nodes = []
    for start, sentence in zip(document.sentence_starts, document.sentences, strict=False):
        if any(word.is_empty for word in sentence):
            overt = {str(n): i for n, i in enumerate(_overt(sentence, start), 1)}
            for position in (i for i, word in enumerate(sentence, start) if word.is_empty):
                known = sorted(
                    own for own in dependencies_of(document, position) if own[0] in overt
                )
                nodes += [EmptyNode(position, overt[word], name) for word, name in known[:1]]
    return tuple(nodes)


def _overt(sentence: Sequence[Word], start: int) -> list[int]:
    return [position for position, word in enumerate(sentence, start) if not word.is_empty]


def write(
    documents: Sequence[Document],
    omissions: Omissions,
    entities_before: int = 0,
    with_zeros: bool = False,
) -> Iterator[str]:
    """`entities_before` counts those of the file's earlier documents, to keep ids apart.

    `with_zeros`: some document of the file may have proposed nodes.
    """
    verbatim = _can_copy(documents)
    next_entity = entities_before + 1
    for original in documents:
        document = omissions.drop_interleaved(original)
        if document.source and document.format == "conllu":
            lines = list(_with_proposed_nodes(document.source.lines, document))
            if not verbatim and document.source.holds_entities and document.entities:
                omissions.counts["the other fields and links of renumbered entities"] += len(
                    document.entities
                )
        else:
            lines = list(_new_lines(document, omissions))
        rows = [index for index, line in enumerate(lines) if _WORD_ROW.match(line)]
        for position, governor, relation in document.empty_nodes:
            row = _row(lines[rows[position]])
            row[_DEPS] = f"{_row(lines[rows[governor]])[_ID]}:{relation}"
            lines[rows[position]] = "\t".join(row)
        for index in rows if with_zeros or document.empty_nodes else ():
            lines[index] = _with_graph(lines[index])
        if not verbatim:
            values = corefud.write_entities(document, next_entity)
            next_entity += len(document.entities)  # CorefUD's ids are unique in a whole file
            for index, value in zip(rows, values, strict=True):
                lines[index] = _with_entities(lines[index], value)
            lines = _declare_standard_fields(lines)
            if document.heads_by_rule and _HEADS_BY_RULE not in lines:
                lines.insert(lines.index(_STANDARD_DECLARATION) + 1, _HEADS_BY_RULE)
        if not any(map(_NEWDOC.match, lines)):
            yield f"# newdoc id = {cell(document.key, document)}"
        while lines and is_blank(lines[-1]):
            lines.pop()
        yield from lines
        yield ""


def _with_proposed_nodes(lines: Sequence[str], document: Document) -> Iterator[str]:
    """Such a node has no line yet, and follows its governor."""
    following = Counter(document.words[node.governor].line for node in document.empty_nodes)
    for index, line in enumerate(lines):
        yield line
        for number in range(1, following[index] + 1):
            yield "\t".join([f"{_row(line)[_ID]}.{number}", *"_" * (WIDTH - 1)])


def _with_graph(line: str) -> str:
    """An empty node hangs in DEPS, and UD wants that column for all words of a file or for none."""
    row = _row(line)
    if row[_DEPS] != "_" or "_" in (row[_HEAD], row[_DEPREL]):
        return line
    return "\t".join([*row[:_DEPS], f"{row[_HEAD]}:{row[_DEPREL]}", row[_MISC]])


def _can_copy(documents: Sequence[Document]) -> bool:
    """Whether the documents' own lines, one after another, are a valid file of their entities."""
    fields, labels = None, set[str]()
    for number, document in enumerate(documents):
        source = document.source
        if not source or source.format != "conllu" or not source.holds_entities:
            return False
        declared = _comments(source.lines).get(_FIELDS, fields)
        if number and declared != fields:
            return False
        fields = declared
        if fields and "GRP" not in fields:  # GRP ids start again in each document
            rows = (_row(source.lines[word.line or 0]) for word in document.words)
            used = corefud.entity_labels("".join(_entity_value(row[_MISC]) for row in rows))
            if used & labels:
                return False
            labels |= used
    return fields is not None


def _with_entities(line: str, value: str) -> str:
    row = _row(line)
    items = [] if row[_MISC] == "_" else row[_MISC].split("|")
    items = [item for item in items if not item.startswith(_ENTITY_ATTRIBUTES)]
    if value:
        place = next((i for i, item in enumerate(items) if item > "Entity="), len(items))
        items.insert(place, f"Entity={value}")
    return "\t".join([*row[:_MISC], "|".join(items) or "_"])


def _declare_standard_fields(lines: Sequence[str]) -> list[str]:
    declared = [_STANDARD_DECLARATION if _comment(own)[0] == _FIELDS else own for own in lines]
    if _STANDARD_DECLARATION not in declared:
        place = next((i + 1 for i, line in enumerate(lines) if _NEWDOC.match(line)), 0)
        declared.insert(place, _STANDARD_DECLARATION)
    return declared


def _new_lines(document: Document, omissions: Omissions) -> Iterator[str]:
    yield f"# newdoc id = {cell(document.key, document)}"
    if document.part:
        yield f"# meta::part = {document.part}"
    if document.genre:
        yield f"# meta::genre = {cell(document.genre, document)}"
    prefix = re.sub(r"[\s/]", "_", document.key)  # a sentence id has no space, and / marks a zone
    for number, sentence in enumerate(document.sentences, 1):
        speaker = sentence[0].speaker
        omissions.counts["changes of speaker inside a sentence"] += any(
            word.speaker != speaker for word in sentence
        )
        yield f"# sent_id = {prefix}-{number}"
        if speaker:
            yield f"# speaker = {cell(speaker, document)}"
        spaced = (cell(w.text, document) + " " * w.space_after for w in sentence if not w.is_empty)
        yield "# text = " + "".join(spaced).removesuffix(" ")
        overt = empty = 0
        for word in sentence:
            overt, empty = (overt, empty + 1) if word.is_empty else (overt + 1, 0)
            notes = [_CUT_OFF] * word.is_cut_off + ["SpaceAfter=No"] * (not word.space_after)
            misc = "|".join(notes) or "_"
            yield "\t".join(
                [f"{overt}.{empty}" if empty else str(overt), word.text, *"_______", misc]
            )
        yield ""
