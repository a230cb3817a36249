"""Where the text itself says that two names are one: a renaming, or a defined term."""

from collections.abc import Iterable, Iterator

from fairseq_coref.core.document import Mention
from fairseq_coref.settling.names import Name, parse
from fairseq_coref.settling.reading import Reading
from fairseq_coref.settling.wordings import Span, Wordings
from fairseq_coref.text.english import people

_RENAMINGS = [phrase.split() for phrase in people.RENAMINGS]
_OPENINGS = {phrase[0] for phrase in _RENAMINGS}
_BEFORE_A_TERM = frozenset(
    "the this hereinafter hereafter herein referred to as called together collectively ,".split()
)
_OF_MANY = frozenset({"together", "collectively"})
_LONGEST = 8  # words of a term, and words before it


def stated_names(reading: Reading) -> Iterator[tuple[int, Name]]:
    """Mentions, each with another name that it is given."""
    for (_, end), numbers in reading.named_by.items():
        if reading.wordings[numbers[0]].name and (name := _renaming(reading.text, end + 1)):
            yield numbers[0], name
    yield from _defined_terms(reading)


def stated_spans(text: Wordings, runs: Iterable[Span]) -> Iterator[Span]:
    """The names that these are of, for a model that saw no mention in them."""
    yield from (span for span in runs if _renaming(text, span[1] + 1))


def _renaming(text: Wordings, position: int) -> Name | None:
    position += text.at(position) in (",", "(")
    position += text.at(position) == "who"
    if text.at(position) not in _OPENINGS:
        return None
    for phrase in _RENAMINGS:
        if text.lower[position : position + len(phrase)] == phrase:
            start = end = position + len(phrase) + (text.at(position + len(phrase)) == '"')
            while text.at(end) and end - start < _LONGEST and text.words[end][:1].isupper():
                end += 1
            is_date = text.at(start) in people.MONTHS or text.at(end)[:1].isdigit()
            if end > start and not is_date and text.at(end) != "'s":
                return text.of(Mention(start, end - 1)).name
    return None


def _defined_terms(reading: Reading) -> Iterator[tuple[int, Name]]:
    """As in: Norte Ltd, a carrier (the "Seller")."""
    text = reading.text
    ending_at: dict[int, list[int]] = {}
    for number, mention in enumerate(reading.mentions):
        ending_at.setdefault(mention.end, []).append(number)
    last_term = -1
    for start, end, *_ in reading.document.quotations:
        bracket = start - 1
        while text.at(bracket) in _BEFORE_A_TERM and start - bracket < _LONGEST:
            bracket -= 1
        if text.at(bracket) != "(" or text.at(end + 1) != ")":
            continue
        term = parse(text.words[start + 1 : end])
        is_of_many = not _OF_MANY.isdisjoint(text.lower[bracket:start])
        ends = end + 1, end, bracket - 1, bracket - 1 - (text.at(bracket - 1) in ",.")
        defined = [
            number
            for own in ends
            for number in ending_at.get(own, ())
            if (is_of_many or last_term < reading.mentions[number].start)
            and reading.mentions[number].start < bracket
        ]
        if term and defined:
            yield min(defined), term
        last_term = end
