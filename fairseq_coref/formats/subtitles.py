"""WebVTT and SRT, as a transcript. The times of the cues go in a field of their own."""

import io
import re
from collections.abc import Iterator
from html import unescape
from itertools import pairwise, takewhile
from typing import NamedTuple

from fairseq_coref.core.errors import InputError
from fairseq_coref.formats.text_file import Inputs, TextFile
from fairseq_coref.text.given import Turn, Written

_TIME = r"(?:\d{1,4}:)?\d\d?:\d\d?(?:[.,]\d{1,9})?"
_TIMING = re.compile(rf"\s*({_TIME})[ \t]*-->[ \t]*({_TIME})")
_BROKEN_TIMING = re.compile(r"\s*\d+:[\d\s:.,]+-+>")
START = re.compile(rf"WEBVTT(?!\S)|\d+[ \t]*[\r\n]+{_TIME}[ \t]*-->")
_NO_CUE = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)(?!\S)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,99})?\s([^<>]{1,200})>")
_TAG = re.compile(
    r"<rt\b[^<>]{0,99}>[^<]{0,200}"  # the reading of ruby
    r"|</?(?:(?:[bcisuv]|lang|ruby|rt|font)(?:\.[^\s<>]{1,99})?|\d[\d:.]+)>"
    r"|<(?:font|lang) [^<>]{0,200}>|\{\\[^{}]{0,99}\}",
    re.IGNORECASE,
)
_WORD_TIME = re.compile(rf"<{_TIME}>")
_NEW_SPEAKER = re.compile(r"\s*(?:-+(?!\.?\d)|>>+)\s*")  # and no minus sign
_ROLLS_WITHIN = 0.5  # seconds


class _Cue(NamedTuple):
    start: str
    end: str
    lines: list[str]


def read_subtitles(file: TextFile) -> Inputs:
    pieces, turns, cues, size = list[str](), list[Turn](), [], 0
    for cue in _unrolled(list(_cues(file))):
        first = None
        for voice, words, is_new in _said(cue.lines):
            takes_turn = voice and not (turns and turns[-1].speaker == voice)
            # A sentence runs on from cue to cue, and a line break is kept only where it ends.
            breaks = takes_turn or is_new or (pieces and pieces[-1].endswith((".", "?", "!")))
            pieces += ["\n" if breaks else " "] if pieces else []
            start = size + bool(pieces)
            pieces.append(f"{voice}: {words}" if takes_turn else words)
            size, first = start + len(pieces[-1]), start if first is None else first
            if voice and takes_turn:
                turns.append(Turn(start, size, voice))
            elif turns:
                turns[-1] = turns[-1]._replace(end_char=size)
        if first is not None:
            cues.append({"span": [first, size], "start": cue.start, "end": cue.end})
    known = tuple(turns) if turns or not file.reading.guess_speakers else None
    yield file.as_input(Written("".join(pieces), turns=known), cues=cues)


def _cues(file: TextFile) -> Iterator[_Cue]:
    lines = io.StringIO(file.whole().removeprefix("\ufeff"), newline=None).read().split("\n")
    has_notes = not file.head[:1].isdigit()  # SRT has none
    cue, is_note, starts_block = None, False, True
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        is_note = has_notes and bool(_NO_CUE.match(line)) if starts_block else is_note
        is_id = bool(_TIMING.match(following)) and (starts_block or line.strip().isdecimal())
        if timing := _TIMING.match(line):
            yield from [cue] if cue else []
            cue, is_note = _Cue(timing[1], timing[2], []), False
        elif line.strip() and not is_note and not is_id:
            if cue is None or _BROKEN_TIMING.match(line):
                raise InputError(
                    f"{file.path}:{number}: expected a cue's times, as 01:02.000 --> 01:04.500."
                )
            cue.lines.append(line)
        # YouTube starts a cue with a line that holds one space.
        starts_block = not line or bool(line.isspace() and (cue is None or cue.lines))
    yield from [cue] if cue else []


def _unrolled(cues: list[_Cue]) -> list[_Cue]:
    """Captions that roll up show each line again above the next. Then it counts once."""
    carried = [0, *(_carried(*pair) for pair in pairwise(cues))]
    rolls = any(0 < count < len(cue.lines) for cue, count in zip(cues, carried, strict=False))
    rolls |= any(_WORD_TIME.search(line) for cue in cues for line in cue.lines)
    if not rolls or 3 * sum(map(bool, carried)) < len(cues):
        return cues
    return [cue._replace(lines=cue.lines[n:]) for cue, n in zip(cues, carried, strict=True)]


def _carried(before: _Cue, cue: _Cue) -> int:
    """How many of its first lines were the last of the cue before. Timed words are new."""
    if _seconds(cue.start) - _seconds(before.end) > _ROLLS_WITHIN:
        return 0
    shown = [_TAG.sub("", line).split() for line in before.lines[-4:]]
    old = takewhile(lambda line: not _WORD_TIME.search(line), cue.lines[:4])
    own = [_TAG.sub("", line).split() for line in old]
    return max((n for n in range(1, len(own) + 1) if own[:n] == shown[-n:]), default=0)


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return sum(float(part) * 60**place for place, part in enumerate(parts))


def _said(lines: list[str]) -> Iterator[tuple[str | None, str, bool]]:
    """Each stretch of words, with the voice that it names, and whether it marks a new speaker."""
    voice = None
    for line in lines:
        for index, part in enumerate(_VOICE.split(line)):
            words = " ".join(unescape(_TAG.sub("", part)).split())
            if index % 2:
                voice = words
                continue
            dash = _NEW_SPEAKER.match(words)
            words = words[dash.end() :] if dash else words
            if words:
                yield voice, words, bool(dash or re.match(r"[^:,]{1,60}:( |$)", words))
