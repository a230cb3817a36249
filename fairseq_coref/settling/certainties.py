"""What is known before any model reads: a cast, who speaks each turn, and a narrator's "I"."""

from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise, takewhile
from typing import NamedTuple

from fairseq_coref.core.document import Document, Mention
from fairseq_coref.settling.cast import Cast, spelling
from fairseq_coref.settling.cast_index import cast_in
from fairseq_coref.settling.identity import Identity
from fairseq_coref.settling.names import given_name_first, parse_label
from fairseq_coref.settling.reading import Reading
from fairseq_coref.settling.spotting import occurrences
from fairseq_coref.settling.wordings import Span, Wordings
from fairseq_coref.text.english import people

_LABEL_WITHIN = 20  # words of a turn's start, which may hold a date and a time
_LONGEST_LABEL = 8
_NARRATOR_RESTS = 3000  # narrated words without "I", after which it may be another's
_ESTABLISHED = 100  # times "I", after which it is the whole book's


class Turn(NamedTuple):
    start: int
    stop: int
    speaker: str


def turns_of(document: Document) -> Iterator[Turn]:
    start = 0
    for speaker, words in groupby(word.speaker for word in document.words):
        stop = start + sum(1 for _ in words)
        if speaker:
            yield Turn(start, stop, speaker)
        start = stop


class Certainties:
    def __init__(self, text: Wordings, cast: Cast) -> None:
        self.text = text
        self.turns = list(turns_of(text.document))
        cast = cast_in(text.document, cast)
        members = {name: identity for row in cast for identity in [_member(row)] for name in row}
        by_spelling = {spelling(name): identity for name, identity in members.items()}
        self.speakers = {
            label: by_spelling.get(spelling(given_name_first(label))) or _speaker(label)
            for label in dict.fromkeys(turn.speaker for turn in self.turns)
        }
        for identity in self.speakers.values():
            identity.is_voice = True
        self.identities = list(dict.fromkeys([*members.values(), *self.speakers.values()]))
        # A name of one word, such as Will, is too often no name.
        spotted = {label: own for label, own in self.speakers.items() if " " in label and own.names}
        spotted |= members
        self.spans = {span: spotted[name] for span, name in occurrences(text, spotted).items()}
        self.spans |= {s: self.speakers[t.speaker] for t in self.turns for s in self._labels(t)}
        self.spans |= dict(self._recipients())
        self.spans |= dict(self._first_persons())

    def _labels(self, turn: Turn) -> Iterator[Span]:
        """Of "Ana:" or "<ana>" at the start of a turn, and of any line in it."""
        text, wanted = self.text, spelling(turn.speaker)
        opened = turn.start
        for start in range(turn.start, turn.stop):
            if text.paragraph_of[start] != text.paragraph_of[opened]:
                opened = start
            if start - opened > _LABEL_WITHIN or wanted[:1] != spelling(text.words[start][:1]):
                continue
            for end in range(start, min(turn.stop, start + _LONGEST_LABEL)):
                is_closed = (
                    text.at(end + 1) in (":", ">", "(", "[", "<") or text.at(end + 1)[:1].isdigit()
                )
                if is_closed and spelling("".join(text.words[start : end + 1])) == wanted:
                    yield start, end
                    break

    def _recipients(self) -> Iterator[tuple[Span, Identity]]:
        """Of "To: Oakes, Ben", which a model reads as two people."""
        document, known = self.text.document, {own.label: own for own in self.identities}
        for start, stop in pairwise(document.paragraph_starts if self.turns else ()):
            if self.text.words[start : start + 2] == ["To", ":"]:
                words = takewhile(lambda i: self.text.words[i] != ";", range(start + 2, stop))
                span = [i for i in words if self.text.words[i] != '"'] or [start]
                written = document.text_of(Mention(span[0], span[-1]))
                if (label := given_name_first(written)) != written:
                    if label not in known:
                        self.identities.append(known.setdefault(label, _speaker(label)))
                    yield (span[0], span[-1]), known[label]

    def _first_persons(self) -> Iterator[tuple[Span, Identity]]:
        """With no parser, only the model tells a pronoun from a word that is spelled like one."""
        text = self.text
        if text.is_parsed:
            found = {i for i, word in enumerate(text.lower) if word in people.ME}
        else:
            found = {own.start for own in text.document.mentions if own.start == own.end}
        for turn in self.turns:
            for i in filter(found.__contains__, range(turn.start, turn.stop)):
                if text.quotation_of[i] is None and text.person_of(text.of(Mention(i, i))) == "I":
                    yield (i, i), self.speakers[turn.speaker]

    def second_persons(self) -> Iterator[Span]:
        """Only in raw text, as a corpus has its own rules for a general "you"."""
        for turn in self.turns if self.text.document.paragraph_starts else ():
            yield from (
                (i, i) for i in range(turn.start, turn.stop) if self.text.lower[i] in people.YOU
            )

    def by_mention(self, reading: Reading) -> dict[int, Identity]:
        found = {n: own for span, own in self.spans.items() for n in reading.named_by.get(span, ())}
        # A chat writes names in lower case, and only the model tells "will" from Will.
        named = {spelling(label): own for label, own in self.speakers.items() if own.names}
        for (start, end), numbers in reading.named_by.items() if named else ():
            if start == end and (own := named.get(spelling(self.text.words[start].lstrip("@")))):
                found |= {number: own for number in numbers if number not in found}
        return found


def narrators(reading: Reading) -> dict[int, Identity]:
    """The "I" outside the quotations of a story."""
    found, last, count, narrator = {}, 0, 0, Identity(is_voice=True)
    told = list(accumulate(own is None for own in reading.text.quotation_of))
    for number, (mention, wording) in enumerate(
        zip(reading.mentions, reading.wordings, strict=True)
    ):
        is_told = reading.quotation_of(number) is None and reading.speaker_of(number) is None
        if reading.text.person_of(wording) == "I" and is_told:
            if told[mention.start] - last > _NARRATOR_RESTS and count < _ESTABLISHED:
                narrator, count = Identity(is_voice=True), 0
            found[number], last, count = narrator, told[mention.start], count + 1
    return found


def _member(row: tuple[str, ...]) -> Identity:
    return Identity(list(filter(None, map(parse_label, row))), row[0], is_cast=True)


def _speaker(label: str) -> Identity:
    name = parse_label(label)
    is_role = not name or name.words[0].rstrip("#0123456789") in people.ROLE_LABELS
    return Identity([] if is_role or not name else [name], given_name_first(label))
