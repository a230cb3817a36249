"""Read a benchmark's questions."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from fairseq_coref.core.document import Document, Mention
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import read_lines
from fairseq_coref.formats import jsonlines
from fairseq_coref.formats.corpus_file import CorpusFile
from fairseq_coref.text.intake import take_in
from fairseq_coref.text.raw import TextSplitter

Characters = tuple[int, int]

_GAP_COLUMNS = "Text Pronoun Pronoun-offset A A-offset A-coref B B-offset B-coref".split()
_GENDERS = dict.fromkeys(("she", "her", "hers"), "feminine")
_GENDERS |= dict.fromkeys(("he", "him", "his"), "masculine")
_TRUTH = {"true": True, "false": False}


class Question(NamedTuple):
    first: Characters
    second: Characters
    corefer: bool
    gender: str | None = None  # of GAP's pronoun


class Passage(NamedTuple):
    """In EpecKorrefBin its document holds the two spans as entities. In GAP it holds none."""

    document: Document
    questions: list[Question]


class Benchmark(NamedTuple):
    is_gap: bool
    passages: list[Passage]


def read_benchmark(path: Path, encoding: str) -> Benchmark:
    file = CorpusFile(path, read_lines(path, encoding), "jsonl", False)
    filled = [index for index, line in enumerate(file.lines) if line.strip()]
    is_gap = bool(filled) and not file.lines[filled[0]].lstrip().startswith("{")
    passages = list(_read_gap(file, filled) if is_gap else _read_epec(file, filled))
    if not passages:
        raise InputError(f"{path}: holds no pairs.")
    return Benchmark(is_gap, passages)


def _read_epec(file: CorpusFile, indices: Sequence[int]) -> Iterator[Passage]:
    splitter = TextSplitter("eu")
    for index in indices:
        row = jsonlines.parse_row(file, index)
        text, label, target = row.get("text"), row.get("label"), row.get("target")
        if not isinstance(text, str) or label not in (True, False) or not isinstance(target, dict):
            raise file.error(index, "expected 'text', 'target', and true or false in 'label'.")
        words = text.split()
        spans = [_find_span(file, index, words, target, number) for number in (1, 2)]
        if spans[0] == spans[1]:
            raise file.error(index, "its two spans are the same.")
        document = take_in(f"pair-{index + 1}", words, splitter)
        document = _with_spans_inside_sentences(document, spans)
        entities = [spans] if label else [[span] for span in spans]
        document = document.with_entities(entities)
        first, second = map(document.characters, spans)
        yield Passage(document, [Question(first, second, bool(label))])


def _find_span(
    file: CorpusFile, index: int, words: list[str], target: dict[str, Any], number: int
) -> Mention:
    text, stated = target.get(f"span{number}_text"), target.get(f"span{number}_index")
    if isinstance(text, str) and (own := text.split()) and isinstance(stated, int):
        # As published, the second index is one too high.
        for start in (stated - 1, stated) if number == 2 else (stated,):
            if start >= 0 and words[start : start + len(own)] == own:
                return Mention(start, start + len(own) - 1)
    raise file.error(index, f"'span{number}_text' is not at the word 'span{number}_index'.")


def _with_spans_inside_sentences(document: Document, spans: Sequence[Mention]) -> Document:
    cuts = [c for c in document.sentence_starts if not any(s.start < c <= s.end for s in spans)]
    return replace(document, sentences=tuple(document.words[a:b] for a, b in pairwise(cuts)))


def _read_gap(file: CorpusFile, indices: Sequence[int]) -> Iterator[Passage]:
    header = [name.strip('" ') for name in file.lines[indices[0]].split("\t")]
    if not set(_GAP_COLUMNS) <= set(header):
        raise file.error(
            indices[0], "neither EpecKorrefBin's jsonlines nor GAP's header, separated by tabs."
        )
    splitter = TextSplitter("en")
    for index in indices[1:]:
        # GAP quotes nothing, but a spreadsheet that saves it does. The offsets tell which.
        for quoting in csv.QUOTE_NONE, csv.QUOTE_MINIMAL:
            with suppress(ValueError, KeyError, csv.Error):
                (cells,) = csv.reader([file.lines[index]], delimiter="\t", quoting=quoting)
                row = dict(zip(header, cells, strict=True))
                questions = _gap_questions(row)
                break
        else:
            raise file.error(
                index,
                "expected a cell under each heading, the pronoun and both names at their "
                "offsets, and TRUE or FALSE.",
            )
        yield Passage(take_in(f"{file.path}:{index + 1}", row["Text"], splitter), questions)


def _gap_questions(row: dict[str, str]) -> list[Question]:
    pronoun, gender = _gap_span(row, "Pronoun"), _GENDERS[row["Pronoun"].lower()]
    return [
        Question(pronoun, _gap_span(row, name), _TRUTH[row[f"{name}-coref"].lower()], gender)
        for name in "AB"
    ]


def _gap_span(row: dict[str, str], column: str) -> Characters:
    start = int(row[f"{column}-offset"])
    if start < 0 or not row[column] or not row["Text"].startswith(row[column], start):
        raise ValueError(column)
    return start, start + len(row[column])
