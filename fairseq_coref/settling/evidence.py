"""What a whole text shows of each of its names: whose it is, and which others it goes with."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from fairseq_coref.settling import names
from fairseq_coref.settling.names import Name
from fairseq_coref.settling.persons import personhood
from fairseq_coref.settling.reading import Reading
from fairseq_coref.text.english import people, titles

OUT_OF_SIGHT = 2500  # words: more than the texts that a model learns from
_SIDE_BY_SIDE = 12  # words
_PERSONAL_SHARE = 0.15  # the least sign of a person, such as a "she", for each mention of a name
_SAME_START = 3  # letters, as of Sid and Siddy
_SURE = 0.9
_ENOUGH_TO_TELL = 25  # mentions


class Evidence:
    def __init__(
        self, reading: Reading, name_of: Mapping[int, Name], apart: Iterable[tuple[int, int]]
    ) -> None:
        self.counts = Counter(name_of.values())
        self._is_english = reading.text.is_parsed
        self.beside: dict[Name, Counter[Name]] = defaultdict(Counter)
        self.neighbours: list[tuple[int, int]] = []  # by mention
        self._genders: dict[tuple[str, ...], list[float]] = defaultdict(lambda: [0.0, 0.0])
        self._people: dict[Name, float] = defaultdict(float)
        self._reach: dict[Name, list[int]] = defaultdict(list)
        for number in sorted(name_of):
            self._reach[name_of[number]].append(reading.mentions[number].start)
        self._count_pronouns(reading, name_of)
        self._find_neighbours(reading, name_of)
        for pair in [*self.neighbours, *apart]:
            if all(number in name_of for number in pair):
                one, other = (name_of[number] for number in pair)
                self.beside[one][other] += 1
                self.beside[other][one] += 1
        self._kin = set(_owners_and_owned(reading, name_of))
        people = [name for name in self.counts if self.is_person(name)]
        self._full = {(name.words[0], name.words[-1]) for name in self.counts if name.is_full}
        self._given = {
            n.words[0] for n in people if n.is_full or n.title in titles.BEFORE_GIVEN_NAMES
        }
        self._surnames = {n.words[-1] for n in people if n.is_full or names.takes_surname(n)}

    def _count_pronouns(self, reading: Reading, name_of: Mapping[int, Name]) -> None:
        for number, wording in enumerate(reading.wordings):
            if name := name_of.get(number):
                self._people[name] += 2 * personhood(reading.text, reading.mentions[number])
            is_thing = wording.pronoun in people.IT
            if is_thing or (wording.pronoun and wording.gender):
                for earlier, share in reading.antecedents[number]:
                    if name := name_of.get(earlier):
                        self._people[name] += -share if is_thing else share
                        if not is_thing and not name.gender:
                            self._genders[name.words][wording.gender > 0] += share

    def _find_neighbours(self, reading: Reading, name_of: Mapping[int, Name]) -> None:
        """One voice seldom calls one person by two names in one breath."""
        numbers, sentence_of = sorted(name_of), reading.document.sentence_of
        for index, number in enumerate(numbers):
            mention = reading.mentions[number]
            for earlier in numbers[max(0, index - 3) : index]:
                before = reading.mentions[earlier]
                if (
                    0 < mention.start - before.end <= _SIDE_BY_SIDE
                    and sentence_of(before.start) == sentence_of(mention.start)
                    and reading.quotation_of(earlier) == reading.quotation_of(number)
                    and dict(reading.antecedents[number]).get(earlier, 0) < 0.3
                ):
                    self.neighbours.append((earlier, number))

    def is_person(self, name: Name) -> bool:
        return self._people[name] > 0.3 + _PERSONAL_SHARE * self.counts[name]

    def is_widespread(self, name: Name) -> bool:
        places = self._reach[name]
        return bool(places) and places[-1] - places[0] > OUT_OF_SIGHT

    def is_thing(self, name: Name) -> bool:
        return not self.is_person(name) if self.is_frequent(name) else self._people[name] < -0.3

    def is_frequent(self, name: Name) -> bool:
        return self.counts[name] >= _ENOUGH_TO_TELL

    def gender(self, name: Name) -> int:
        """By its title, else by the pronouns that point to it or to its given name."""
        if name.gender:
            return name.gender
        spellings = {name.words, name.words[:1]}
        female, male = (sum(self._genders[own][side] for own in spellings) for side in (0, 1))
        return (male > 0.5 + 2 * female) - (female > 0.5 + 2 * male)

    def is_given(self, name: Name) -> bool:
        word = name.words[0]
        return not names.takes_surname(name) and word in self._given and word not in self._surnames

    def is_surname(self, name: Name) -> bool:
        word = name.words[-1]
        return names.takes_surname(name) or (word in self._surnames and word not in self._given)

    def _make_a_name(self, one: Name, other: Name) -> bool:
        return not self._full.isdisjoint([one.words + other.words, other.words + one.words])

    def conflict(self, one: Name, other: Name) -> bool:
        if names.conflict(one, other) or frozenset((one, other)) in self._kin:
            return True
        if one.words != other.words and self.gender(one) * self.gender(other) < 0:
            return True
        if one.words == other.words and bool(one.title) != bool(other.title):
            return self.gender(one) * self.gender(other) < 0
        people = self.is_person(one), self.is_person(other)
        if (people[0] and self.is_thing(other)) or (people[1] and self.is_thing(one)):
            return set(one.words).isdisjoint(other.words)
        if not (any(people) or self._is_english):
            return names.are_unlike(one, other) and not self._make_a_name(one, other)
        if not any(people) or not set(one.words).isdisjoint(other.words) or names.agree(one, other):
            return all(people) and one.is_full and other.is_full and not _overlap(one, other)
        if (
            all(people)
            and bool(one.title) == bool(other.title)
            and not (one.is_full or other.is_full)
        ):
            # Keiko is not Bruno, but Ivo may be Brandt.
            is_pet_name = one.words[0][:_SAME_START] == other.words[0][:_SAME_START]
            return not (is_pet_name or self._make_a_name(one, other))
        return any(
            all(name.is_full or is_part(name) for name in (one, other))
            for is_part in (self.is_given, self.is_surname)
        )


def _owners_and_owned(reading: Reading, name_of: Mapping[int, Name]) -> Iterator[frozenset[Name]]:
    """Nobody is "his brother John Orr" to himself, however alike the two names are."""
    latest: dict[int, Name] = {}  # by mention: the name that the model's entity last had
    for entity in reading.entities:
        name = None
        for number in entity:
            if name := name_of.get(number, name):
                latest[number] = name
    for owned, owner in reading.possessors():
        is_sure = (reading.mentions[owner].confidence or 0) > _SURE
        if is_sure and owned in name_of and latest.get(owner, name_of[owned]) != name_of[owned]:
            yield frozenset((latest[owner], name_of[owned]))


def _overlap(one: Name, other: Name) -> bool:
    short, long = sorted((set(one.words), set(other.words)), key=len)
    return short <= long or names.agree(one, other)
