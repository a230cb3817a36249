"""What a user may hand over as one text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeGuard

from fairseq_coref.core.errors import InputError

MAX_CHARACTERS = 5_000_000
MAX_WORDS = 1_000_000  # punctuation counts
MARKUPS = ("markdown", "html")


class Turn(NamedTuple):
    """Characters, from the start of its label."""

    start_char: int
    end_char: int
    speaker: str


@dataclass(frozen=True)
class Written:
    """Raw text, with what is known of its form."""

    text: str
    markup: str | None = None
    turns: tuple[Turn, ...] | None = None  # each starts "Name: "; None leaves them to a guess


class Tokenized(Written):
    """With a sentence on each line, and white space between all its tokens."""


Messages = Sequence[Mapping[str, Any]]
Text = str | Written | Messages | Sequence[str] | Sequence[Sequence[str]]


def written(text: str, markup: str | None = None, guess_speakers: bool = True) -> str | Written:
    is_ordinary = guess_speakers and not markup
    return text if is_ordinary else Written(text, markup, None if guess_speakers else ())


def check_limit(
    name: str, size: int, limit: int = MAX_CHARACTERS, unit: str = "characters"
) -> None:
    if size > limit:
        raise InputError(
            f"{name}: has {size:,} {unit}, and one document may have {limit:,}. Split it."
        )


def are_messages(given: object) -> TypeGuard[Messages]:
    return isinstance(given, list | tuple) and any(isinstance(own, Mapping) for own in given)


def transcript(name: str, messages: Messages, markup: str | None = None) -> Written:
    """Each has `speaker` and `text` or, as chat services write them, `role` and `content`."""
    numbered = enumerate(messages, 1)
    return of_turns((turn_of(f"{name}: message {n}", message) for n, message in numbered), markup)


def of_turns(said: Iterable[tuple[str | None, str]], markup: str | None = None) -> Written:
    """A line for each, as in "Ana: I sent it.", which is the form that the models learned."""
    lines, turns, start = [], [], 0
    for speaker, text in said:
        lines.append(f"{speaker}: {text}" if speaker else text)
        turns += [Turn(start, start + len(lines[-1]), speaker)] if speaker else []
        start += len(lines[-1]) + 1
    return Written("\n".join(lines), markup, tuple(turns))


def turn_of(place: str, message: object) -> tuple[str | None, str]:
    own: Mapping[str, Any] = message if isinstance(message, Mapping) else {}
    named = [own[key] for key in ("speaker", "name") if own.get(key) not in (None, "")]
    role = own.get("role")
    speaker = named[0] if named else role.capitalize() if isinstance(role, str) else None
    text = own["content"] if "content" in own else own.get("text")
    if isinstance(text, list) and all(isinstance(part, Mapping) for part in text):
        text = "\n".join(part["text"] for part in text if isinstance(part.get("text"), str))
    elif text is None and role and ("content" in own or "tool_calls" in own):
        text = ""
    is_named = type(speaker) in (str, int) or (speaker is None and "speaker" in own)
    if not isinstance(text, str) or not is_named:
        raise InputError(f"{place}: expected 'speaker' and 'text', or 'role' and 'content'.")
    return None if speaker is None else " ".join(str(speaker).split()), text
