"""The narrator's clauses on either side of a quotation, such as "said Orla", by their trees."""

from typing import NamedTuple

from fairseq_coref.core.document import Quotation
from fairseq_coref.settling.wordings import Span, Wordings
from fairseq_coref.text.english import closed
from fairseq_coref.text.english.speaking import is_speech_verb
from fairseq_coref.text.tree import SUBJECTS

_MARKS = frozenset("\"'`_")
_STOPS = frozenset(".!?\u2026")
_OPEN = frozenset(",!?-\u2014")
_FINITE = "VBD", "VBZ", "VBP"
_BEFORE_A_NOUN = "det", "amod", "compound", "nmod:poss", "nmod:desc", "flat", "nummod"


class Clause(NamedTuple):
    words: range
    verb: int | None
    subject: int | None
    is_attached: bool  # one sentence with the quotation
    is_tag: bool  # it says who speaks


def last_mark(text: Wordings, quotation: Quotation) -> str:
    """The last character inside its quotation marks."""
    words = text.lower[max(quotation.start, quotation.end - 3) : quotation.end + 1]
    return next((word for word in reversed(words) if word not in _MARKS), "")[-1:]


def opens_in_lower_case(text: Wordings, quotation: Quotation) -> bool:
    return "".join(text.words[quotation.start : quotation.start + 2]).lstrip("\"'")[:1].islower()


def clause_after(text: Wordings, quotation: Quotation) -> Clause | None:
    words = _narration(text, quotation.end, 1)
    if not words or text.paragraph_of[words[0]] != text.paragraph_of[quotation.end]:
        return None
    last, between = last_mark(text, quotation), text.words[quotation.end + 1 : words[0]]
    is_open = text.words[words[0]].islower() or last == "," or "," in between
    verb, subject = _opening(text, words)
    if verb is None or subject is None or text.tags[words[0]] in ("CC", "IN", "WRB"):
        is_tag = False
    elif is_speech_verb(text.lower[verb]):
        is_tag = is_open or "." not in (last, *between)
    else:  # any verb of action will do, where the sentence must go on
        is_action = text.tags[verb] in _FINITE
        is_tag = is_open and last in _OPEN and not between and (is_action or verb < subject)
        is_tag &= text.lower[verb] not in closed.AUXILIARIES
    if is_open or is_tag:
        return Clause(words, verb, subject, True, is_tag)
    return Clause(words, *_main(text, words), False, False)


def clause_before(text: Wordings, quotation: Quotation) -> Clause | None:
    words = _narration(text, quotation.start, -1)
    if not words:
        return None
    marks = "".join(text.words[words[-1] : quotation.start])
    if not _STOPS.isdisjoint(marks[-2:]):
        is_near = text.paragraph_of[words[-1]] == text.paragraph_of[quotation.start]
        return Clause(words, *_main(text, words), False, False) if is_near else None
    if marks[-1].isalnum() and text.paragraph_of[words[-1]] != text.paragraph_of[quotation.start]:
        return None  # a heading
    verbs = [i for i in words if text.tags[i][:2] == "VB" and is_speech_verb(text.lower[i])]
    governors = {text.parents[i] for i in range(quotation.start, quotation.end + 1)}
    # A verb with a clause of its own, as in "thought that it rained", says something else.
    free = [i for i in verbs if i in governors or not any(own in words for own in _said(text, i))]
    if not free:
        return Clause(words, *_main(text, words), True, False)
    verb = max(free, key=lambda i: (i in governors, i))
    subject = _subject_of(text, verb, words)
    return Clause(words, verb, _opening(text, words)[1] if subject is None else subject, True, True)


def addressee(text: Wordings, clause: Clause) -> int | None:
    """The word for who is "told", "said to" or "turned to"."""
    if clause.verb is None or not clause.is_attached:
        return None
    joined = [text.parents[clause.verb], *text.children(clause.verb, "advcl", "conj")]
    told = text.children(clause.verb, "iobj", "obj") if clause.is_tag else []
    for verb in clause.verb, clause.subject or clause.verb, *joined:
        for own in text.children(verb, "obl", "nmod"):
            told += [own for case in text.children(own, "case") if text.lower[case] == "to"]
    return next((own for own in told if own in clause.words and own != clause.subject), None)


def phrase(text: Wordings, head: int) -> Span:
    """A noun with the words that lead up to it, or a whole name."""
    parts = [i for own in text.children(head, *_BEFORE_A_NOUN) for i in text.below(own)]
    parts = [i for i in [head, *parts] if text.quotation_of[i] is None and _is_word(text.at(i))]
    return min(parts, default=head), max(parts, default=head)


def _said(text: Wordings, verb: int) -> list[int]:
    return text.children(verb, "ccomp", "xcomp")


def _narration(text: Wordings, edge: int, step: int) -> range:
    """The words next to a quotation, as far as their sentence goes and no quotation starts."""
    first, starts = edge + step, text.document.sentence_starts
    while text.at(first) and text.quotation_of[first] is None and not _is_word(text.at(first)):
        first += step
    if not text.at(first) or text.quotation_of[first] is not None:
        return range(0)
    sentence, last = text.document.sentence_of(first), first
    while starts[sentence] <= last + step < starts[sentence + 1]:
        if text.quotation_of[last + step] is not None:
            break
        last += step
    return range(min(first, last), max(first, last) + 1)


def _is_word(word: str) -> bool:
    return any(map(str.isalnum, word))


def _opening(text: Wordings, words: range) -> tuple[int | None, int | None]:
    """The verb and subject that the words start with, in either order.

    A parser often takes the Orla of "said Orla" for an object, so order counts for more.
    """
    verb = None
    for position in words:
        tag = text.tags[position]
        is_first = position == words[0] and text.words[position].islower()
        # With no subject before it, the verb may be tagged as anything.
        is_verb = is_first and tag not in ("VBG", "RB") and is_speech_verb(text.words[position])
        if verb is None and (tag in _FINITE or is_verb or (is_first and tag in ("VB", "VBN"))):
            verb = position
        elif tag.startswith(("NN", "PRP")) or text.relations[position] in SUBJECTS:
            head = _phrase_head(text, position, words)
            if verb is not None:
                return verb, head
            later = (i for i in words if i > head and text.tags[i] in (*_FINITE, "VBN"))
            is_subject = text.relations[head] in SUBJECTS and text.parents[head] in words
            if is_subject or not text.children(head, "case"):
                return text.parents[head] if is_subject else next(later, None), head
    return verb, None


def _phrase_head(text: Wordings, word: int, words: range) -> int:
    while text.relations[word] in _BEFORE_A_NOUN and word != text.parents[word] in words:
        word = text.parents[word]
    return word


def _main(text: Wordings, words: range) -> tuple[int | None, int | None]:
    tops = (i for i in words if text.parents[i] == i or text.parents[i] not in words)
    found = ((top, _subject_of(text, top, words)) for top in tops)
    return next((own for own in found if own[1] is not None), None) or _opening(text, words)


def _subject_of(text: Wordings, verb: int, words: range) -> int | None:
    """Its own, or that of the verb which it is joined to."""
    while True:
        if subjects := [own for own in text.children(verb, *SUBJECTS) if own in words]:
            return subjects[0]
        if text.parents[verb] == verb or text.parents[verb] not in words:
            return None
        is_described, verb = text.relations[verb].startswith("acl"), text.parents[verb]
        if is_described:
            return verb
