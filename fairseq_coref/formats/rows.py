"""Rows of JSON: one on each line, an array of them, or one alone."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import bare_lines
from fairseq_coref.formats import jsonlines
from fairseq_coref.formats.corpus_file import CorpusFile
from fairseq_coref.formats.text_file import MAX_ROW_CHARACTERS, Input, Inputs, ReadOptions, TextFile
from fairseq_coref.formats.window_rows import is_window, read_window
from fairseq_coref.text.given import MAX_WORDS, Text, are_messages, check_limit, transcript
from fairseq_coref.text.language import AUTO

STARTS_ROWS = re.compile(r'\{\s*("|$)')
STARTS_ARRAY = re.compile(r'\[\s*(\[\s*)?\{\s*"')
SPREAD_OUT = re.compile(r'\{(".*[,\[{])?[ \t]*\r?\n([ \t]+["\[{]|")')  # over several lines
_MAX_STRINGS = 5 * MAX_WORDS // 2  # a speaker for each word, and some more
_MAX_FAILURES_AT_START = 1000


def row_input(
    row: dict[str, Any],
    name: str,
    *,
    text_field: str = "text",
    markup: str | None = None,
    guess_speakers: bool = True,
) -> Input:
    """A row that came from no file. `name` is for messages, and for a row with no `id`."""
    reading = ReadOptions(text_field=text_field, markup=markup, guess_speakers=guess_speakers)
    return _loose_input(row, name, reading)


def _loose_input(row: dict[str, Any], place: str, reading: ReadOptions) -> Input:
    """Of a row that has no line of its own. It is written on one, to be checked as any other."""
    try:
        line = json.dumps(row)
    except RecursionError:
        raise InputError(f"{place}: is nested too deeply.") from None
    file = _LooseRow(Path(place), [line], "jsonl", reading.lenient, warnings=reading.warnings)
    return _input(file, place, reading)


class _LooseRow(CorpusFile):
    def place(self, index: int) -> str:
        return str(self.path)

    def default_name(self) -> str:
        return str(self.path)


def _input(file: CorpusFile, place: str, reading: ReadOptions) -> Input:
    line = file.lines[0]
    if len(line) > _MAX_STRINGS and not reading.corpus_only:  # before each becomes an object
        check_limit(place, (line.count('"') - line.count('\\"')) // 2, _MAX_STRINGS, "strings")
    row = jsonlines.parse_row(file, 0)
    if reading.corpus_only and is_window(row):
        window = read_window(file, 0, row)
        return Input(window.key, window)
    if (reading.corpus_only or reading.needs_mentions) and jsonlines.is_marked_by_characters(row):
        language = Input(place, "", row, reading.language).own_language(AUTO)
        document = jsonlines.read_by_characters(file, 0, row, replace(reading, language=language))
        return Input(document.key, document, row)
    is_tokens = jsonlines.has_tokens(row) and (row["sentences"] or not row.get("text"))
    if reading.corpus_only or (is_tokens and reading.text_field == "text"):
        if not reading.corpus_only:
            check_limit(place, sum(map(len, row["sentences"])), MAX_WORDS, "words")
        document = jsonlines.read_row(file, 0, row)
        return Input(document.key, document, row)
    return text_input(row, place, reading)


def text_input(row: dict[str, Any], place: str, reading: ReadOptions) -> Input:
    key = next((row[name] for name in ("doc_key", "id") if row.get(name) not in (None, "")), None)
    named = place if key is None else f"{place}: document {key!r}"
    given = row.get(reading.text_field)
    if given is None and reading.text_field == "text":
        given = row.get("messages")
    content: Text
    if isinstance(given, str):
        check_limit(named, len(given))
        content = reading.written(given)
    elif given == [] or are_messages(given):
        content = transcript(named, given, None if reading.markup == "plain" else reading.markup)
    else:
        raise InputError(f"{named}: {_lack(row, reading.text_field)}")
    if "text" in row and row["text"] not in (given, None):  # the output's `text` is what was read
        row = row | {"source_text": row["text"]}
    return Input(place if key is None else str(key), content, row)


def _lack(row: dict[str, Any], field: str) -> str:
    others = ", 'messages', or tokens in 'sentences'" if field == "text" else ""
    strings = [repr(name) for name, value in row.items() if isinstance(value, str)][:10]
    advice = f" Name its field with --text-field: it has {', '.join(strings)}."
    return f"expected a string in {field!r}{others}." + advice * (
        field not in row and bool(strings)
    )


def read_jsonlines(file: TextFile) -> Inputs:
    if SPREAD_OUT.match(file.head):
        raise InputError(
            f"{file.path}:1: not valid JSON on one line, as it is pretty-printed. jsonlines has "
            "one object on each line: `jq -c .` writes that."
        )
    return said_once(_lines(file))


def _lines(file: TextFile) -> Inputs:
    rows = file.as_corpus([], "jsonl")
    for number, line in enumerate(bare_lines(file.lines())):
        rows.lines, rows.lines_before = [line.removesuffix("\r")], number
        try:
            if line and not line.isspace():
                file.checked(line, number)
                yield _input(rows, f"{file.name}:{number + 1}", file.reading)
        except InputError as error:
            yield error


def said_once(inputs: Inputs) -> Inputs:
    """Where every row fails, the cause is the file's, and one message tells it."""
    failures: list[InputError] = []
    for item in inputs:
        if not isinstance(item, InputError):
            yield from failures
            yield item
            yield from inputs
            return
        failures.append(item)
        if len(failures) > _MAX_FAILURES_AT_START:
            raise InputError(
                f"{failures[0]} So many rows fail after it that the rest are not read."
            )
    if len(failures) > 2:
        raise InputError(f"{failures[0]} The other {len(failures) - 1} rows fail too.")
    yield from failures


def read_json(file: TextFile) -> Inputs:
    """An array of rows or of strings, an array of messages, which is one text, or one row."""
    text = file.whole(MAX_ROW_CHARACTERS).removeprefix("\ufeff")
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        several = getattr(error, "msg", "") == "Extra data"
        raise InputError(
            f"{file.path}:{getattr(error, 'lineno', 1)}: not valid JSON ({error})."
            + " Pretty-printed rows must be in one array, or else one on each line." * several
        ) from None
    if not isinstance(value, list | dict):
        raise InputError(f"{file.path}: expected a JSON object, or an array of them.")
    if isinstance(value, dict) or (file.reading.text_field == "text" and _is_conversation(value)):
        return _items(file, [(file.name, value)])
    return said_once(_items(file, [(f"{file.name}:{n}", row) for n, row in enumerate(value, 1)]))


def _is_conversation(values: list[Any]) -> bool:
    return bool(values) and all(
        isinstance(own, dict) and (own.keys() >= {"role", "content"} or "speaker" in own)
        for own in values
    )


def _items(file: TextFile, items: list[tuple[str, Any]]) -> Inputs:
    for place, value in items:
        key = "messages" if isinstance(value, list) else file.reading.text_field
        row = value if isinstance(value, dict) else {key: value}
        try:
            yield _loose_input(row, place, file.reading)
        except InputError as error:
            yield error
