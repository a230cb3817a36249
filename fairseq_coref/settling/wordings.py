"""What the words of a mention say by themselves: a name, a pronoun, a gender, an address."""

from collections import Counter, defaultdict
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from fairseq_coref.core.document import Document, Mention
from fairseq_coref.settling.names import FEMALE, MALE, Name, parse
from fairseq_coref.settling.proper_names import proper_name
from fairseq_coref.settling.trimming import Span, trimmed
from fairseq_coref.text.english import closed, people
from fairseq_coref.text.pronouns import Pronouns
from fairseq_coref.text.quotations import inner_runs
from fairseq_coref.text.tree import SUBJECTS, Tree

_BREAKS = frozenset([*',.!?;:"\u2014\u2013-', "--", "...", ""])


class Wording(NamedTuple):
    head: int
    short: Mention  # the words that can stand for it elsewhere
    core: Span  # of its name, or else of `short`
    pronoun: str = ""  # in lower case
    name: Name | None = None
    gender: int = 0
    has_article: bool = False


class Wordings(Tree):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.starts = {*document.sentence_starts}
        self.pronouns = Pronouns(document.language or "en")
        self._known: dict[tuple[int, int, tuple[int, ...]], Wording] = {}

    @cached_property
    def quotation_of(self) -> list[int | None]:
        """For each word, the number of the quotation that holds it."""
        numbers: list[int | None] = [None] * len(self.words)
        for number, (start, end, *_) in enumerate(self.document.quotations):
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

    @cached_property
    def _cases(self) -> dict[str, int]:
        """Of each word, how much more often it has a capital than none, inside a sentence."""
        counts = Counter[str]()
        for position, word in enumerate(self.words):
            if word.islower():
                counts[word] -= 1
            elif word.istitle() and position not in self.starts:
                counts[word.lower()] += self.words[position - 1][-1:].isalnum()
        return counts

    @cached_property
    def _adjectives(self) -> set[str]:
        return {word for word, tag in zip(self.words, self.tags, strict=True) if tag[:2] == "JJ"}

    def is_proper(self, position: int) -> bool:
        """By its tag, unless the rest of the text writes it otherwise. Or by its capital alone."""
        word, usual = self.words[position], self._cases.get(self.lower[position], 0)
        if not self.is_parsed:
            return word[:1].isupper() and usual >= 0
        if super().is_proper(position):
            is_common = usual < 0 and self._may_be_common(position)
            return word[0].isalnum() and not is_common
        if word.isupper() and len(word) > 1 and self.tags[position] == "NN":
            return self.words[position - 1].islower() or position in self.starts  # "the CPU"
        return word.istitle() and usual > 0 and self.tags[position] in ("NN", "UH", "JJ")

    def _may_be_common(self, position: int) -> bool:
        """Of a word that the text mostly has in lower case: "Dearest Lizzy", "Rain fell"."""
        if self.words[position].islower():
            return any(own[0].isupper() for own in self.words[max(0, position - 1) : position + 2])
        is_opening = position in self.starts or not self.at(position - 1)[-1:].isalnum()
        is_alone = not self.tag_at(position + 1).startswith("NNP")
        return is_opening and (is_alone or self.lower[position] in self._adjectives)

    @cached_property
    def _personal(self) -> dict[str, int]:
        """For a word, how much more often the model typed a name that ends in it as a person."""
        votes: dict[str, int] = defaultdict(int)
        for own in (*self.document.mentions, *self.document.left_out):
            if own.kind and self.is_proper(head := self.head_of(own)):
                votes[self._last_of_name(head)] += 1 if own.kind == "person" else -1
        return votes

    def _last_of_name(self, head: int) -> str:
        return self.lower[max([head, *self.children(head, "flat")])]

    def of(self, mention: Mention) -> Wording:
        span = mention.span
        if span not in self._known:
            self._known[span] = self._read(mention)
        return self._known[span]

    def _read(self, mention: Mention) -> Wording:
        head, word = self.head_of(mention), self.lower[mention.start]
        if mention.start == mention.end and self._is_pronoun(head):
            word = word.rstrip(".")
            gender = (word in people.HE) - (word in people.SHE)
            return Wording(head, Mention(head, head), (head, head), word, gender=gender)
        vote = self._personal.get(self._last_of_name(head), 0)
        is_person = vote > 0 if vote else mention.kind == "person" if mention.kind else None
        if named := self._name_in(mention, head, is_person):
            words = [self.words[position] for position in named.positions]
            if name := parse(words, is_person=is_person is not False):
                article = named.start - 1 - (self.at(named.start - 1) == '"')
                has_article = article >= mention.start and self.lower[article] == "the"
                short = Mention.covering([article, *named.positions]) if has_article else named
                return Wording(head, short, named[:2], "", name, name.gender, has_article)
        short, noun = trimmed(self, mention, head), self.lower[head]
        gender = MALE if noun in people.MEN else FEMALE if noun in people.WOMEN else 0
        return Wording(head, short, short[:2], gender=gender * (not self.children(head, "conj")))

    def _is_pronoun(self, position: int) -> bool:
        word, lower = self.words[position], self.lower[position].rstrip(".")
        if not self.is_parsed:
            is_third = self.pronouns.is_third_person(lower, self.is_proper(position))
            return is_third or self.pronouns.is_speaker_or_hearer(lower)
        is_numeral = word == "I" and self.tags[position] != "PRP"
        is_acronym = word in ("US", "IT") and self.is_noun(position)
        return lower in closed.PRONOUNS and not (is_numeral or is_acronym)

    def _name_in(self, mention: Mention, head: int, is_person: bool | None) -> Mention | None:
        if self.is_parsed:
            return proper_name(self, mention, head, is_person)
        short = trimmed(self, mention, head)
        parts = [i for i in short.positions if self.words[i][:1].isalpha()]
        parts = [i for i in parts if self.words[i] not in closed.NAME_PARTICLES | closed.NAME_LINKS]
        is_name = all(self.words[i][0].isupper() for i in parts) and any(map(self.is_proper, parts))
        return short if is_name else None

    def person_of(self, wording: Wording) -> str | None:
        """For a pronoun of either person, in any form and language: "I" or "you"."""
        if not self.is_parsed:
            return self.pronouns.person_of(wording.pronoun)
        is_me, is_you = wording.pronoun in people.ME, wording.pronoun in people.YOU
        return "I" if is_me else "you" if is_you else None

    def is_plural(self, wording: Wording, kind: str | None) -> bool:
        """As its own verb takes it, where that shows: "the couple have", "Pellam Foods is"."""
        head, last = wording.head, wording.core[1]
        if self.relations[head] in SUBJECTS:
            verb = self.finite_verb(self.parents[head])
            if self.tags[verb] == "VBZ" or self.lower[verb] == "was":
                return False
            if (self.tags[verb] == "VBP" or self.lower[verb] == "were") and not wording.name:
                return True
        if any(
            own.rstrip(".") in {"&", *closed.NAME_SUFFIXES}
            for own in self.lower[head + 1 : last + 1]
        ):
            return False
        if any(own <= last for own in self.children(head, "conj")):
            return True
        is_firm = wording.name and kind == "organization" and not wording.has_article
        return (
            self.tags[head] in ("NNS", "NNPS") and not is_firm and not self.children(head, "flat")
        )

    def is_introduced(self, mention: Mention) -> bool:
        """As in "I am Ana" and "call me Ana"."""
        head = self.of(mention).head
        return bool(self.children(head, "cop")) or self.relations[head] == "xcomp"

    def is_address(self, mention: Mention) -> bool:
        """A vocative. The parser misses a fifth, so a short name that is set off counts too."""
        head, _, core, pronoun, name, _, has_article = self.of(mention)
        if "@" in (self.at(mention.start - 1), self.lower[mention.start][0]):
            return True
        if pronoun or self.relations[head] == "vocative":
            return not pronoun
        if not name or name.is_full or has_article or mention.kind not in (None, "person"):
            return False
        opens = mention.start in self.starts or self.at(mention.start - 1) in _BREAKS
        closes = mention.end + 1 in self.starts or self.at(mention.end + 1) in _BREAKS
        is_listed = self.relations[head] == "conj" or self.children(
            head, "conj", "appos", "acl:relcl"
        )
        return opens and closes and core[1] == mention.end and not is_listed
