"""What the words of a mention say by themselves: a name, a pronoun, a gender, an address."""

from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from fairseq_coref.core.document import Document, Mention
from fairseq_coref.settling.names import FEMALE, MALE, Name, bare, parse
from fairseq_coref.settling.naming import Namer
from fairseq_coref.settling.trimming import trimmed
from fairseq_coref.text.english import closed, people, titles
from fairseq_coref.text.quotations import inner_runs

Span = tuple[int, int]  # first and last positions

_BEFORE_A_NAME = titles.ENDEARMENTS | {"the", "this", "_", "@"}
_OPENINGS = frozenset("neither even only but and when had".split())  # swept into a mention
_BREAKS = frozenset([*",.!?;:\"'`\u2014\u2013-", "--", "...", ""])
_NO_NAMES = people.NO_NAMES | closed.PRONOUNS
_LEAST_ENGLISH = 0.03  # prose has about 0.15


class Wording(NamedTuple):
    pronoun: str = ""  # in lower case
    name: Name | None = None
    core: Span | None = None  # of its name, or of all that is left without asides
    gender: int = 0
    has_article: bool = False


class Wordings:
    def __init__(self, document: Document) -> None:
        self.document, self._namer = document, Namer(document)
        self.words = self._namer.words
        self.lower = [word.lower() for word in self.words]
        self.starts = {*document.sentence_starts}
        self._known: dict[Span, Wording] = {}

    @cached_property
    def is_english(self) -> bool:
        """A corpus says nothing of its language, so its words must."""
        found = sum(word in people.ENGLISH for word in self.lower)
        return found + 1 >= _LEAST_ENGLISH * len(self.lower)  # a line or two gets the benefit

    @cached_property
    def quotation_of(self) -> list[int | None]:
        """For each word, the number of the quotation that holds it."""
        numbers: list[int | None] = [None] * len(self.words)
        for number, (start, end, _) in enumerate(self.document.quotations):
            numbers[start : end + 1] = [number] * (end + 1 - start)
        return numbers

    @cached_property
    def quoted_twice(self) -> set[int]:
        return {i for first, last in inner_runs(self.document) for i in range(first, last + 1)}

    @cached_property
    def paragraph_of(self) -> list[int]:
        """All 0 in a corpus."""
        starts = set(self.document.paragraph_starts)
        return list(accumulate(position in starts for position in range(len(self.words))))

    def at(self, position: int) -> str:
        """In lower case, and empty outside the text."""
        return self.lower[position] if 0 <= position < len(self.lower) else ""

    def of(self, mention: Mention) -> Wording:
        span = mention.start, mention.end
        if span not in self._known:
            self._known[span] = self._read(mention)
        return self._known[span]

    def _read(self, mention: Mention) -> Wording:
        if self.words[mention.start : mention.end + 1] == ["I."]:  # taken for an initial
            return Wording("i")
        if self._namer.is_pronoun(mention):
            word = self.lower[mention.start]
            is_numeral = word == "i" and self.at(mention.start - 1) in people.NUMBERED
            gender = (word in people.HE) - (word in people.SHE)
            return Wording() if is_numeral else Wording(word, gender=gender)
        positions = list(trimmed(self.document, mention).positions)
        has_article = self.lower[positions[0]] in ("the", "this")
        named = positions[:]
        while len(named) > 1 and self._is_before_a_name(named[0]):
            del named[0]
        name = parse([self.words[position] for position in named])
        if name and (name.title or name.is_full or self.is_proper(named[0])):
            return Wording("", name, (named[0], named[-1]), name.gender, has_article)
        return Wording("", None, (positions[0], positions[-1]), self._gender_of(positions))

    def _is_before_a_name(self, position: int) -> bool:
        """The "little" of "Little Rock" is the name's own."""
        word = self.lower[position]
        is_own = word in (
            "little",
            "old",
            "young",
            "good",
            "sweet",
        ) and self._namer.is_capital_inside(position)
        is_opening = word in _OPENINGS and not self._namer.is_capital_inside(position)
        return is_opening or (word in _BEFORE_A_NAME and not is_own)

    def is_proper(self, position: int) -> bool:
        word = self.words[position]
        is_plain = word.lower() in _NO_NAMES or self._namer.is_common(word)
        return word[:1].isupper() and not is_plain

    def _gender_of(self, positions: list[int]) -> int:
        """Of "her old uncle", but not of "a friend of her uncle"."""
        *before, head = (self.lower[position] for position in positions)
        if len(before) > 3 or not closed.PREPOSITIONS.isdisjoint(before) or "and" in before:
            return 0
        return MALE if head in people.MEN else FEMALE if head in people.WOMEN else 0

    def is_introduced(self, mention: Mention) -> bool:
        """As in "I am Ana" and "call me Ana"."""
        return self.at(mention.start - 1) in ("am", "'m", "is", "'s", "was", "me")

    def is_called(self, mention: Mention) -> bool:
        return self.quotation_of[mention.start] is not None and self.is_address(mention)

    def is_address(self, mention: Mention, is_name: bool = False) -> bool:
        """Whether it is set off as a vocative is: "Come, Ana, sit down"."""
        wording = self.of(mention)
        if wording.pronoun or wording.has_article:
            return False
        first, last = self.lower[mention.start], bare(self.lower[mention.end])
        is_short = first == "my" or first in titles.ENDEARMENTS or mention.start == mention.end
        if not (is_name or wording.name or (is_short and last in people.FORMS_OF_ADDRESS)):
            return False
        before, after = self.at(mention.start - 1), self.at(mention.end + 1)
        if "@" in (before, first[0]):
            return True
        opens = before in _BREAKS or before in people.GREETINGS or mention.start in self.starts
        closes = after in _BREAKS or mention.end + 1 in self.starts
        is_listed = before == "," and self.is_proper(mention.start - 2) and after == ","
        has_aside = after == "," and self.at(mention.end + 2) in ("who", "whose", "a", "an")
        is_whole = wording.core is not None and wording.core[1] == mention.end
        return opens and closes and is_whole and not (is_listed or has_aside or after == "'")
