"""Speech and its tags in a language that has no parser here, by marks and the model's mentions."""

from collections.abc import Iterator

from fairseq_coref.core.document import Document, Mention, Quotation
from fairseq_coref.settling.speech.clauses import Clause, last_mark, opens_in_lower_case
from fairseq_coref.settling.speech.dashes import DASHES, dashed_lines, in_place_of
from fairseq_coref.settling.speech.tags import Speech
from fairseq_coref.settling.unparsed_names import UnparsedWordings
from fairseq_coref.settling.wordings import Wordings

_ENDS = frozenset(".,?!\u2026\u3002\uff0c\uff1f\uff01")
_PAUSES = frozenset([*",?!\u2026", "..."])
_COLONS = ":", "\uff1a"
_SPEAKERS = "person", "organization", None
_WORDS_OF_A_VERB = 4  # as in "demanda - t - elle"
_LONGEST_PREPOSITION = 2  # letters, as in "dijo a Pedro"
_MARKS_AFTER_A_TAG = 2


def with_dashed_speech(document: Document, marked: tuple[Quotation, ...]) -> tuple[Quotation, ...]:
    """The items of a list have no tags, and do not ask."""
    if not (lines := dashed_lines(document, marked)):
        return marked
    tags = _Tags(UnparsedWordings(document))
    told = [tags.between_dashes(line) or tags.unmarked_words(line) for line in lines]
    converses = len(lines) > 1 and any(tags.text.words[i] == "?" for own in lines for i in own)
    return in_place_of(marked, tags.text, lines, told) if converses or any(told) else marked


def find_speech(text: Wordings) -> Iterator[Speech]:
    """A title or a term has no tag, and does not end as a sentence does."""
    tags, quotations, after = _Tags(text), text.document.quotations, None
    stops = [*(own.start for own in quotations[1:]), len(text.words)]
    for quotation, stop in zip(quotations, stops, strict=False):
        before = after if after and _resumes(text, after, quotation) else tags.before(quotation)
        inside = tags.unmarked(range(quotation.start, quotation.end + 1))
        after = next(inside, None) or tags.after(quotation, stop)
        is_spoken = (
            after or last_mark(text, quotation) in _ENDS or text.at(quotation.start) in DASHES
        )
        if before or (is_spoken and not opens_in_lower_case(text, quotation)):
            yield Speech(quotation, before, after)


def _resumes(text: Wordings, tag: Clause, quotation: Quotation) -> bool:
    is_next = 0 <= quotation.start - tag.words.stop <= _MARKS_AFTER_A_TAG
    return is_next and text.paragraph_of[tag.words[-1]] == text.paragraph_of[quotation.start]


class _Tags:
    def __init__(self, text: Wordings) -> None:
        self.text = text
        self._mentions = {own.start: own for own in reversed(text.document.mentions)}

    def _speaker_at(self, position: int) -> Mention | None:
        mention = self._mentions.get(position)
        return mention if mention and mention.kind in _SPEAKERS else None

    def _tag(self, words: range, speaker: Mention | None) -> Clause:
        subject = self.text.of(speaker).head if speaker else None
        return Clause(words, None, subject, is_attached=True, is_tag=True)

    def after(self, quotation: Quotation, stop: int) -> Clause | None:
        """As "sagte Jonas". Its subject follows the verb, or is dropped."""
        text, document, end = self.text, self.text.document, quotation.end
        first = end + 1 + (text.at(end + 1) == ",")
        first += text.at(first) in DASHES
        is_set_off = first > end + 1 or last_mark(text, quotation) in _ENDS
        is_near = first < stop and text.paragraph_of[first] == text.paragraph_of[end]
        if not (is_set_off and is_near and text.words[first].islower()):
            return None
        words = range(first, min(stop, document.sentence_starts[document.sentence_of(first) + 1]))
        return self._tag(words, self._after_verb(words))

    def _after_verb(self, words: range) -> Mention | None:
        for position in words[1 : 1 + _WORDS_OF_A_VERB]:
            before, word = self.text.words[position - 1 : position + 1]
            if speaker := self._speaker_at(position):
                is_short = before.isalpha() and len(before) <= _LONGEST_PREPOSITION
                return None if is_short and position > words[1] else speaker
            if not (word.isalpha() or word == "-"):
                break
        return None

    def before(self, quotation: Quotation) -> Clause | None:
        """As "Ana dijo:", whose subject is the first person that it mentions."""
        text, colon = self.text, quotation.start - 1
        if text.at(colon) not in _COLONS:
            return None
        words = range(text.document.sentence_starts[text.document.sentence_of(colon)], colon + 1)
        speakers = (self._speaker_at(own) for own in words if text.quotation_of[own] is None)
        return self._tag(words, next(filter(None, speakers), None))

    def unmarked(self, words: range) -> Iterator[Clause]:
        """Those that no mark sets off, as in French: after a pause, a verb and then a person."""
        text = self.text
        for first in (own for own in words[1:] if text.words[own - 1] in _PAUSES):
            verb, is_inverted = text.words[first], text.at(first + 1) == "-"
            place = first + 1 + is_inverted + 2 * (text.lower[first + 1 : first + 4] == [*"-t-"])
            may_be_verb = verb.islower() and len(verb) > _LONGEST_PREPOSITION
            speaker = self._speaker_at(place) if first not in self._mentions else None
            if not (may_be_verb and speaker) or text.person_of(wording := text.of(speaker)):
                continue
            if is_inverted or wording.name or text.at(speaker.end + 1) in _ENDS:
                ends = (i for i in range(speaker.end, words.stop) if text.at(i) in _ENDS)
                yield self._tag(range(first, next(ends, words[-1]) + 1), speaker)

    def unmarked_words(self, line: range) -> set[int]:
        return {position for tag in self.unmarked(line) for position in tag.words}

    def between_dashes(self, line: range) -> set[int]:
        """The narrator's words in a line, from a dash before a small letter to the next dash."""
        words, told, is_told = self.text.words, set[int](), False
        for position in line[1:]:
            was_told = is_told
            if words[position] in DASHES and position < line[-1]:
                is_told = not is_told and words[position + 1].islower()
            told |= {position} if is_told or was_told else set()
        return told
