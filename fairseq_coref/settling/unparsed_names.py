"""Names in a language that has no parser here: by capitals, and by the model's own mentions."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, takewhile

from fairseq_coref.core.document import Document, Mention
from fairseq_coref.settling.names import bare
from fairseq_coref.settling.trimming import trimmed
from fairseq_coref.settling.wordings import Wording, Wordings
from fairseq_coref.text.english import closed, titles

_NOUNS_HAVE_CAPITALS = "de", "lb"
_WORDS_BEFORE = 3  # as in "la pauvre mère Chantemesse"
_LONGEST_ARTICLE = 4  # letters
_SHORTEST_STEM, _LONGEST_ENDING = 3, 2
_MOST_FORMS = 60  # of one entity that are compared, so that time stays linear


class UnparsedWordings(Wordings):
    """Slower to see a name than its base, since one that is none would split an entity."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        mentions = [*document.mentions, *document.left_out]
        self._ends: dict[int, list[int]] = defaultdict(list)  # of the mentions that start there
        for mention in mentions:
            self._ends[mention.start].append(mention.end)
        self._capitals = Counter[str]()  # how much more often it has one, inside a sentence
        for position, word in enumerate(self.words):
            if word.islower() or (word[0].isupper() and not self._opens(position)):
                self._capitals[word.lower()] += -1 if word.islower() else 1
        alone = (own.start for own in mentions if own.start == own.end and own.kind == "person")
        self._persons = Counter(self.lower[position] for position in alone)
        has_nouns = document.language in _NOUNS_HAVE_CAPITALS
        self._nouns = set(self._after_articles(mentions) if has_nouns else ())
        self._stems = self._linked_forms()

    def _opens(self, position: int) -> bool:
        before = self.at(position - 1)[-1:]
        return position in self.starts or not (before.isalnum() or before in ",'")

    def _after_articles(self, mentions: list[Mention]) -> Iterator[str]:
        """Where every noun has a capital, an article or an adjective shows that it is no name."""
        for start, end, *_ in mentions:
            for noun in range(start + 1, min(end, start + 2) + 1):
                if not self._belongs_before(noun - 1) and noun not in self._ends:
                    yield self.lower[noun]

    def _is_name(self, position: int) -> bool:
        """A word that only ever opens a sentence must be a person more than once."""
        word, lower = self.words[position], self.lower[position]
        is_undecided = self._capitals[lower] == 0 and self._opens(position)
        is_name = self._persons[lower] > 1 if is_undecided else self._capitals[lower] >= 0
        return word[0].isupper() and is_name and lower not in self._nouns

    def _name_in(self, mention: Mention, head: int, is_person: bool | None) -> Mention | None:
        words = list(trimmed(self, mention, head).positions)
        before = list(takewhile(lambda own: not self._is_name(own), words))
        if len(before) > min(_WORDS_BEFORE, len(words) - 1):
            return None
        name = list(takewhile(self._may_be_inside, words[len(before) :]))
        while not self.words[name[-1]][0].isupper():
            name.pop()
        describes = name[-1] < words[-1] and self.words[name[-1] + 1].isalpha()
        if describes or self._is_anothers(name[0], mention, words[-1]):
            return None
        while (
            before
            and self._belongs_before(before[-1])
            and self.lower[before[-1]] not in self._nouns
        ):
            name.insert(0, before.pop())
        return Mention.covering(name)

    def _is_anothers(self, name: int, mention: Mention, last: int) -> bool:
        """Whether it lies in a smaller mention, as in "la fille de M. Richard"."""
        return any(
            name <= end and (start > mention.start or end < last)
            for start in range(mention.start, name + 1)
            for end in self._ends.get(start, ())
        )

    def _may_be_inside(self, position: int) -> bool:
        word = self.words[position]
        return word[0].isupper() or word in closed.NAME_PARTICLES or word in "-.*"

    def _belongs_before(self, position: int) -> bool:
        """A title, or a given name whose capital might have been only the sentence's."""
        word = self.words[position]
        is_given = word[0].isupper() and self._capitals[word.lower()] >= 0
        may_be_article = self._opens(position) and len(word) <= _LONGEST_ARTICLE
        return bare(word) in titles.TITLES or (is_given and not may_be_article)

    def _linked_forms(self) -> dict[str, str]:
        """Words that differ in their endings are one, but only if the model links them."""
        stems: dict[str, str] = {}
        for entity in self.document.entities:
            names = filter(None, (self._name_in(own, self.head_of(own), None) for own in entity))
            forms = Counter(bare(self.words[i]) for own in names for i in own.positions)
            for one, other in combinations((own for own, _ in forms.most_common(_MOST_FORMS)), 2):
                least = max(_SHORTEST_STEM, min(len(one), len(other)) - _LONGEST_ENDING)
                if one[:least] == other[:least] and stems.get(one) != other:
                    stems.setdefault(other, stems.get(one, one))
        return stems

    def _read(self, mention: Mention) -> Wording:
        wording = super()._read(mention)
        if not (name := wording.name):
            return wording
        stems = tuple(self._stems.get(word, word) for word in name.words)
        return wording._replace(name=name._replace(words=stems))
