"""WebVTT and SRT, as a transcript. The times of the cues go in a field of their own."""

import io
import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from fairseq_coref.core.errors import InputError
from fairseq_coref.formats.text_file import Inputs, TextFile
from fairseq_coref.text.given import Turn, Written

_TIME = r"(?:\d{1,4}:)?\d\d?:\d\d[.,]\d{1,3}"
_TIMING = re.compile(rf"\s*({_TIME}) *--> *({_TIME})")
START = re.compile(rf"WEBVTT(?!\S)|\d+[ \t]*[\r\n]+{_TIME} *-->")
_NO_CUE = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)(?!\S)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,99})?\s([^<>]{1,200})>")
_TAG = re.compile(
    r"</?(?:[bciuv]|font|lang|ruby|rt|\d[\d:.]+)\b[^<>]{0,200}>|\{\\[^{}]{0,99}\}", re.I
)
_NEW_SPEAKER = re.compile(r"\s*(?:-+|>>+)\s*")


class _Cue(NamedTuple):
    start: str
    end: str
    lines: list[str]


def read_subtitles(file: TextFile) -> Inputs:
    pieces, turns, cues, size = list[str](), list[Turn](), [], 0
    for cue in _cues(file):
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
    cue, is_note, starts_block = None, False, True
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        is_note = bool(_NO_CUE.match(line)) if starts_block else is_note
        is_id = "-->" in following and (starts_block or line.strip().isdecimal())
        if timing := _TIMING.match(line):
            yield from [cue] if cue else []
            cue, is_note = _Cue(timing[1], timing[2], []), False
        elif line.strip() and not is_note and not is_id:
            if cue is None or re.match(r"[\d\s:.,]+-+>", line):
                raise InputError(
                    f"{file.path}:{number}: expected a cue's times, as 01:02.000 --> 01:04.500."
                )
            cue.lines.append(line)
        starts_block = not line.strip()
    yield from [cue] if cue else []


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
