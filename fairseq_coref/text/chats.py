"""The end of a chat, in a bounded number of words."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from fairseq_coref.core.errors import InputError
from fairseq_coref.text.given import Messages, Written, are_messages, of_turns, turn_of

MAX_WORDS, MAX_TURNS = 300, 24  # before the last turn
_HEAD, _TAIL = 400, 300  # characters that are read of a long turn
_UNHEARD = "system", "developer", "tool", "function"
_EMPHASIS = re.compile(r"\*\*|`+|^#+ ", re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=\w{3}[.?!])\s+|\n+")


class ChatEnd(NamedTuple):
    transcript: Written
    last_turn: str  # with which the transcript ends


def chat_end(name: str, messages: Messages) -> ChatEnd:
    if not (isinstance(messages, list | tuple) and are_messages(messages[-1:])):
        raise InputError(f"{name}: expected a list of messages, each with 'role' and 'content'.")
    turns, words = [turn_of(f"{name}: message {len(messages)}", messages[-1])], 0
    for index in reversed(range(len(messages) - 1)):
        if words >= MAX_WORDS or len(turns) > MAX_TURNS:
            break
        speaker, text = turn_of(f"{name}: message {index + 1}", messages[index])
        if messages[index].get("role") not in _UNHEARD and text.strip():
            turns.append((speaker, _EMPHASIS.sub("", _shortened(text))))
            words += len(turns[-1][1]) // 6
    return ChatEnd(of_turns(reversed(turns)), turns[0][1])


def chat_in(name: str, row: Mapping[str, Any], text_field: str) -> ChatEnd:
    return chat_end(name, row.get(text_field) or row.get("messages") or ())


def _shortened(text: str) -> str:
    """A long answer names its subject at its start, and is asked about at its end."""
    if len(text) <= _HEAD + _TAIL:
        return text
    head, tail = text[:_HEAD], text[-_TAIL:]
    ends, start = list(_SENTENCE_END.finditer(head)), _SENTENCE_END.search(tail)
    return f"{head[: ends[-1].start()] if ends else head}\n{tail[start.end() :] if start else ''}"
