"""Small collections in which real people, bodies and places of the news bear made-up names.

Namesakes are too rare in any labelled corpus to learn from. So two entities are given one name, and
keep all else that their documents say. How often that happens is our guess, as are the forms.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from fairseq_coref.settling.across.forms import form_of
from fairseq_coref.settling.across.lexicon import Lexicon, Sense
from fairseq_coref.settling.across.sightings import Sighting

Labelled = list[tuple[Sighting, str]]

OF_A_PERSON = {"{} {}": 55, "Mr. {1}": 15, "{1}": 10, "{0[0]}. {1}": 8, "{} Q. {}": 4, "{}": 5}
OF_A_BODY = {"{} {}": 60, "{}": 30, "{} {} Ltd": 10}
OF_A_LONG_NAME = {"{} {} {}": 50, "{0[0]}{1[0]}{2[0]}": 50}
TRADES = "Bank Energy Foods Group Logistics Motors Systems University".split()
# A person's stories in the news are much alike. In an office's files they are less so.
UNRELATED = 0.35


class Namesakes:
    def __init__(self, sightings: list[Sighting], lexicon: Lexicon) -> None:
        self.lexicon, self._random = replace(lexicon, senses=dict(lexicon.senses)), Random(1)
        found: dict[str | None, dict[str, list[Sighting]]] = defaultdict(lambda: defaultdict(list))
        for own in sightings:
            form = form_of(own.names[0], own.type, lexicon)
            is_sure = form.meaning in lexicon.clues if own.type == "place" else len(form.words) > 1
            if is_sure and not form.is_ordinary and not form.sense.namesakes:
                company = tuple(name for name in own.company if name != form.meaning)
                found[own.type][form.meaning].append(own._replace(company=company, gender=0))
        self._recurring = {
            kind: {name: own for name, own in named.items() if len({s.document for s in own}) > 1}
            for kind, named in found.items()
        }
        common = sorted(lexicon.bearers, key=lambda word: -lexicon.bearers[word])
        self._given = [word for word in common if lexicon.genders.get(word) == 1]
        self._surnames = [word for word in common if word not in lexicon.genders]

    def people(self) -> Labelled:
        """The commoner a name, the likelier that another has it."""
        given, surname = self._word(self._given), self._word(self._surnames)
        names, chance = [(given, surname)], self._random.random
        for _ in range(2):
            if chance() < 0.01 + 0.7 * self._commonness(f"{given} {surname}") ** 2:
                names.append((given, surname))
            elif chance() < 0.15 + 0.7 * self._commonness(surname):
                names.append((self._word(self._given), surname))
            elif chance() < 0.2 + 0.7 * self._commonness(given):
                names.append((given, self._word(self._surnames)))
        return list(self._renamed("person", names, OF_A_PERSON))

    def bodies(self) -> Labelled:
        name, trades = (
            self._made_up(),
            self._random.sample(TRADES, 1 + (self._random.random() < 0.2)),
        )
        return list(self._renamed("organization", [(name, own) for own in trades], OF_A_BODY))

    def long_names(self) -> Labelled:
        """Now and then two have the same initials."""
        name = self._made_up(), self._made_up(), self._made_up()
        others = [tuple(f"{word}s" for word in name)] * (self._random.random() < 0.15)
        return list(self._renamed("organization", [name, *others], OF_A_LONG_NAME))

    def places(self) -> Labelled:
        """Two that WordNet knows, under a name that the lexicon is told that they share."""
        name, places = self._made_up(), self._recurring["place"]
        two = self._random.sample(list(places), 2)
        self.lexicon.senses[name.lower()] = Sense(two[0], 0.6, 12, tuple(two))
        present = two[: self._random.randint(1, 2)]
        chosen = [(own, place) for place in present for own in self._some(places[place])]
        return [(own._replace(names=(name,)), place) for own, place in chosen]

    def _renamed(
        self, kind: str, names: list[tuple[str, ...]], forms: dict[str, int]
    ) -> Iterator[tuple[Sighting, str]]:
        entities, seen = list(self._recurring[kind].values()), set()
        for number, parts in enumerate(names):
            for own in self._some(self._random.choice(entities)):
                if self._random.random() < UNRELATED:
                    own = self._random.choice(self._random.choice(entities))
                (form,) = self._random.choices(list(forms), list(forms.values()))
                if own.document not in seen:
                    seen.add(own.document)
                    short = parts[kind == "person"]
                    count = 1 if len(parts) > 2 else len(own.names)
                    aliases = dict.fromkeys([form.format(*parts), short][:count])
                    yield own._replace(names=tuple(aliases)), str(number)

    def _some(self, sightings: list[Sighting]) -> list[Sighting]:
        apart = list({own.document: own for own in sightings}.values())
        return self._random.sample(apart, min(len(apart), self._random.randint(1, 4)))

    def _commonness(self, name: str) -> float:
        return form_of(name, "person", self.lexicon).commonness

    def _made_up(self) -> str:
        return "".join(self._random.choices("bdkmrvaeou", k=8)).title()

    def _word(self, words: list[str]) -> str:
        """`words` has the commonest first, and each order of magnitude is as likely."""
        if self._random.random() < 0.2:
            return self._made_up()
        return words[int(len(words) ** self._random.random()) - 1].title()
