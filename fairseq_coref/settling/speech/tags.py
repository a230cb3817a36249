"""Tell speech from titles and scare quotes, and find who a tag says is speaking."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fairseq_coref.core.document import Mention, Quotation
from fairseq_coref.settling.persons import personhood
from fairseq_coref.settling.speech.clauses import (
    Clause,
    clause_after,
    clause_before,
    last_mark,
    opens_in_lower_case,
    phrase,
)
from fairseq_coref.settling.wordings import Span, Wordings
from fairseq_coref.text.english import closed, people
from fairseq_coref.text.english.speaking import is_thing
from fairseq_coref.text.tree import SUBJECTS

_DASHES = "--", "\u2014"


class Speech(NamedTuple):
    quotation: Quotation
    before: Clause | None
    after: Clause | None

    @property
    def tag(self) -> Clause | None:
        return next((own for own in (self.before, self.after) if own and own.is_tag), None)


def find_speech(text: Wordings) -> Iterator[Speech]:
    after = None
    for quotation in text.document.quotations:
        before = clause_before(text, quotation)
        if before and after and after.is_tag and after.words.stop == quotation.start:
            # Its tag parts one speech in two, unless a new one leads straight to this quotation.
            is_new = before.is_tag and before.verb in before.words[-4:]
            is_new &= not opens_in_lower_case(text, quotation)
            before = after if before.is_attached and not is_new else before
        resumes = after and after.is_attached and after.words.stop == quotation.start
        after = clause_after(text, quotation)
        speech = Speech(quotation, before, after)
        if (resumes and text.at(quotation.start - 1) in _DASHES) or _is_spoken(text, speech):
            yield speech
        else:
            after = None


def _is_spoken(text: Wordings, speech: Speech) -> bool:
    (start, end, *_), before, after = speech
    words = [i for i in range(start, end + 1) if any(map(str.isalnum, text.words[i]))]
    last = last_mark(text, speech.quotation)
    is_ended = not last.isalnum() or text.at(end) not in "\"'" or text.at(end)[-1:] == "."
    is_title = len(words) > 1 and all(text.words[i][0].isupper() for i in words if text.is_noun(i))
    is_title &= not any(text.words[i].islower() and len(text.words[i]) > 3 for i in words)
    is_clause = any(text.relations[i] in SUBJECTS or text.tags[i] in ("VB", "UH") for i in words)
    if not words or text.at(start - 1) == "(":
        return False
    if after and after.is_tag and last in ",!?" and text.words[words[0]][0].isupper():
        return True
    if not (before and before.is_attached):
        is_broken_off = text.at(end + 1) in _DASHES or is_clause
        return is_ended or speech.tag is not None or (is_broken_off and not is_title)
    if not text.at(start - 1)[-1:].isalnum():
        return speech.tag is not None or last in "!?" or (is_clause and not is_title)
    if before.is_tag and before.verb == start - 1 and (is_clause or last in "!?"):
        return not is_title or last in "!?."
    is_personal = any(text.lower[i] in closed.SPEAKING for i in words)
    return (is_personal or last in "!?") and is_clause and not is_title


def may_speak(text: Wordings, mention: Mention) -> bool:
    """Of the subject of a tag: a person, or a body such as a ministry, but no sign or song."""
    wording = text.of(mention)
    if personhood(text, mention) > 0 or mention.kind == "organization":
        return True
    is_ordinary = text.is_noun(wording.head) and is_thing(text.words[wording.head])
    return not is_ordinary and wording.pronoun not in people.IT | closed.VAGUE


def unmarked_speakers(text: Wordings, speech: Iterable[Speech]) -> Iterator[Span]:
    """The subjects of tags that are no mention, as under a scheme with no singletons."""
    mentions = text.document.mentions
    wordings = list(map(text.of, mentions))
    marked = {own.head for own in wordings}
    marked.update(i for own in wordings if own.name for i in range(own.core[0], own.core[1] + 1))
    starts = {own.end: own.start for own in reversed(mentions)}
    ends = {own.start: own.end for own in reversed(mentions)}
    for subject in {own.tag.subject for own in speech if own.tag} - marked:
        if subject is not None:
            first, last = span = phrase(text, subject)
            words = range(first, last + 1)
            crosses = any(starts.get(i, i) < first for i in words[:-1]) or any(
                ends.get(i, i) > last for i in words[1:]
            )
            if not crosses and may_speak(text, Mention(*span)):
                yield span
