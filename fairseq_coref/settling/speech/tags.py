"""Tell speech from titles and scare quotes, and find the "said Orla" beside it."""

from collections.abc import Iterator

from fairseq_coref.core.document import Quotation
from fairseq_coref.settling.wordings import Span, Wordings
from fairseq_coref.text.english import people

PAUSES = frozenset([*",:;\u2014\u2013-", "--"])
STOPS = frozenset([*".!?\u2026", "...", "i."])
_MARKS = frozenset("\"'`_")
_VERB_WITHIN = 12  # words before a quotation
_LONGEST_SUBJECT = 6


def last_word(text: Wordings, quotation: Quotation) -> str:
    words = text.lower[max(quotation.start, quotation.end - 3) : quotation.end + 1]
    return next((word for word in reversed(words) if word not in _MARKS), "")


def is_speech(text: Wordings, quotation: Quotation) -> bool:
    start, end = quotation[:2]
    words = [word for word in text.words[start + 1 : end + 1] if word[:1].isalnum()]
    if not words:
        return False
    before, last = text.at(start - 1), last_word(text, quotation)
    is_set_off = start in text.starts or not before[-1:].isalnum()
    is_ended = not last[-1:].isalnum() or last.endswith((".", "-")) or text.at(end) not in _MARKS
    verb_before = text.at(start - 2) if before == "," else before
    if verb_before in people.SPEECH_VERBS - {"called", "put"} or before == ":":
        return is_ended or len(words) > 3 or words[0].istitle()
    if is_set_off and (verb := tag_after(text, quotation)) is not None:
        return is_ended or text.at(end + 1) == "," or verb <= end + 2
    is_personal = any(word.lower() in people.ME | people.YOU for word in words)
    capitals = sum(word[0].isupper() and word != "I" for word in words)
    is_title = capitals > 1 and all(word[0].isupper() or len(word) < 4 for word in words)
    if is_set_off and before != "(":
        return is_ended and not (is_title and before == "," and last not in "!?")
    return is_personal and len(words) > 3 and not is_title


def after(text: Wordings, quotation: Quotation) -> int | None:
    """Where its sentence goes on after it, if that does."""
    position = quotation.end + 1
    position += text.at(position) in PAUSES
    if not text.at(position)[:1].isalnum() or text.quotation_of[position] is not None:
        return None
    is_ended = last_word(text, quotation) == "." and not text.words[position].islower()
    is_apart = text.paragraph_of[position] != text.paragraph_of[quotation.end]
    return None if is_ended or is_apart else position


def tag_after(text: Wordings, quotation: Quotation) -> int | None:
    """The position of the verb. Any will do in the past tense, where the sentence must go on."""
    first = after(text, quotation)
    if first is None:
        return None
    is_open = text.words[first].islower() or last_word(text, quotation) == ","
    past = None
    for position in range(first, min(len(text.words), first + _LONGEST_SUBJECT + 2)):
        word = text.words[position]
        if word in STOPS or text.quotation_of[position] is not None:
            break
        if word in people.SPEECH_VERBS:
            return position if past is None else past
        if is_open and position < first + 3 and word.endswith("ed") and word.islower():
            is_modifier = text.tags[position - 1] in ("DT", "PRP$")
            past = past if past is not None or is_modifier else position
    return past


def tag_before(text: Wordings, quotation: Quotation) -> int | None:
    for position in range(quotation.start - 1, max(-1, quotation.start - _VERB_WITHIN), -1):
        if text.lower[position] in STOPS or text.quotation_of[position] is not None:
            break
        if text.lower[position] in people.SPEECH_VERBS:
            return position
    return None


def tagged_speakers(text: Wordings, runs: list[Span], speech: list[Quotation]) -> Iterator[Span]:
    """The words on one side of a tag's verb, for a model that leaves out singletons."""
    ends, starts = dict(runs), {end: start for start, end in runs}
    for quotation in speech:
        if (lead := tag_before(text, quotation)) and lead - 1 in starts:
            yield starts[lead - 1], lead - 1
        first, verb = after(text, quotation), tag_after(text, quotation)
        if first is None or verb is None:
            continue
        start = verb + 1 if verb == first else first
        if start in ends:
            span = start, ends[start]
        elif text.at(start) in ("he", "she", "i"):
            span = start, start
        elif text.at(start + 1).isalpha() and text.tags[start] in ("DT", "PRP$"):
            span = start, start + 1
        else:
            continue
        follows = text.at(span[1] + 1)
        is_whole = span[1] + 1 == verb or follows in STOPS | PAUSES or follows.endswith("ly")
        if is_whole:
            yield span
