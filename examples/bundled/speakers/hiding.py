"""Take tags of speech out of a text, so that each leaves a quotation whose speaker is known.

They go before any model reads, or its links for "I" would give the answer away.
"""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from fairseq_coref.core.document import Document, Mention, Quotation
from fairseq_coref.settling.speech.clauses import Clause, clause_after, phrase
from fairseq_coref.settling.wordings import Span, Wordings
from fairseq_coref.text.english import people
from fairseq_coref.text.quotations import find_quotations

HIDDEN, MADE_PRONOUNS = 0.42, 0.12  # shares of the tags
LONGEST_TAG = 14


class Edit(NamedTuple):
    start_char: int
    end_char: int
    new: str
    speaker: str


def without_tags(document: Document) -> tuple[str, dict[int, str]]:
    """The new text, and the words that named a speaker, by a character of their quotation."""
    text, done, speakers = "", 0, {}
    for start, end, new, speaker in _edits(document):
        if start >= done:
            text += document.text[done:start]
            speakers[len(text) - 3], text, done = speaker, text + new, end
    return text + document.text[done:], speakers


def _edits(document: Document) -> Iterator[Edit]:
    text = Wordings(replace(document, quotations=find_quotations(document)))
    genders, chance = _genders(text), random.Random(document.name)
    for quotation in text.document.quotations:
        clause, drawn = clause_after(text, quotation), chance.random()
        if not clause or not clause.is_tag or clause.subject is None:
            continue
        first, last = phrase(text, clause.subject)
        speaker, wording = " ".join(text.lower[first : last + 1]), text.of(Mention(first, last))
        is_known = wording.name or speaker == "i" or text.lower[first] == "the"
        is_plain = clause.words[0] == quotation.end + 1 == min(first, clause.verb)
        if not (is_known and is_plain and clause.verb in (first - 1, last + 1)):
            continue
        gender = wording.gender or (genders[speaker] if abs(genders[speaker]) > 2 else 0)
        if drawn < HIDDEN and len(clause.words) <= LONGEST_TAG:
            yield Edit(*_hidden(text, quotation, clause), speaker)
        elif drawn > 1 - MADE_PRONOUNS and gender:
            span: Span = clause.words[0], max(last, clause.verb)
            new = f"{'he' if gender > 0 else 'she'} {text.words[clause.verb]}"
            yield Edit(*document.characters(Mention(*span)), new, speaker)


def _hidden(text: Wordings, quotation: Quotation, clause: Clause) -> tuple[int, int, str]:
    """Two quotations with only the tag between them become one."""
    offsets, end, following = text.document.offsets, quotation.end, clause.words.stop
    is_cut = text.at(following) and text.quotation_of[following] is not None
    mark = text.words[end - 1]
    if mark == "," and (not is_cut or text.at(following - 1) == "."):
        mark = "."
    if is_cut and text.paragraph_of[following] == text.paragraph_of[end]:
        return offsets[end - 1][0], offsets[following][1], f"{mark} "
    return offsets[end - 1][0], offsets[following - 1][1], mark + text.document.words[end].text


def _genders(text: Wordings) -> Counter[str]:
    """By the first "his" or "she" that follows a subject in its sentence. Above 0 for a man."""
    votes, starts = Counter[str](), text.document.sentence_starts
    for position, relation in enumerate(text.relations):
        if relation == "nsubj" and text.is_proper(position):
            first, last = phrase(text, position)
            rest = text.lower[last : starts[text.document.sentence_of(position) + 1]]
            signs = ((word in people.HE) - (word in people.SHE) for word in rest)
            votes[" ".join(text.lower[first : last + 1])] += next(filter(None, signs), 0)
    return votes
