"""Choose the mention that names an entity best."""

from collections import Counter

from fairseq_coref.core.document import Document, Entity, Mention
from fairseq_coref.settling.spelling import spelled
from fairseq_coref.settling.trimming import trimmed
from fairseq_coref.text.cues import normalize
from fairseq_coref.text.english import closed
from fairseq_coref.text.english.titles import ENDEARMENTS, TITLES

_MANY = 50
_BESIDE_A_NAME = TITLES | ENDEARMENTS


class Namer:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.words = [normalize(word.text) for word in document.words]
        self._seen_in_lower_case = {word for word in self.words if word.islower()}
        self._labels = {mention.span: label for mention, label in document.labels}
        self._starts = set(document.sentence_starts)
        self._seen_as_name = {w for i, w in enumerate(self.words) if self.is_capital_inside(i)}

    def is_capital_inside(self, position: int) -> bool:
        """Whether a word has a capital that no start of a sentence or quotation explains."""
        before = self.words[position - 1]
        is_inside = position not in self._starts and (before == "," or before[-1:].isalnum())
        return is_inside and self.words[position][:1].isupper()

    def is_pronoun(self, mention: Mention) -> bool:
        word = self.words[mention.start]
        return mention.start == mention.end and word.lower() in closed.PRONOUNS and word != "US"

    def is_common(self, word: str) -> bool:
        """Whether a capital on this word would come only from starting a sentence."""
        lower = word.lower()
        is_name = word in self._seen_as_name
        return lower in closed.DETERMINERS or (lower in self._seen_in_lower_case and not is_name)

    def is_name(self, mention: Mention) -> bool:
        words = [w for w in self._words_of(mention) if w.lower() not in closed.NAME_PARTICLES]
        words = [word for word in words if word[:1].isalpha()]
        capitalised = all(word[0].isupper() for word in words)
        return bool(words) and capitalised and not all(map(self.is_common, words))

    def name(self, entity: Entity) -> str:
        given = self.given_name(entity)
        return given or spelled(self.document, self.best_name(entity) or entity[0])

    def given_name(self, entity: Entity) -> str | None:
        """Its name in the cast, or as a speaker whom the text names no better."""
        return next(filter(None, (self._labels.get(mention.span) for mention in entity)), None)

    def best_name(self, entity: Entity) -> Mention | None:
        """Its commonest name in its fullest form, else its first description, else None."""
        candidates = [trimmed(self.document, m) for m in entity if not self.is_pronoun(m)]
        if names := list(filter(self.is_name, candidates)):
            return self._fullest(names)
        pronouns = {mention.start for mention in entity if self.is_pronoun(mention)}
        # "a man with his dog" cannot stand for "his".
        return next((c for c in candidates if pronouns.isdisjoint(c.positions)), None)

    def _fullest(self, names: list[Mention]) -> Mention:
        forms: dict[frozenset[str], list[Mention]] = {}
        for name in names:
            words = frozenset(word.lower().rstrip(".") for word in self._words_of(name)) - {""}
            forms.setdefault(words - closed.NAME_PARTICLES, []).append(name)
        usual = max(forms, key=lambda words: len(forms[words]))
        # "Ana Ruiz" is a fuller "Ana". Among many, a form seen once is more often a slip.
        least = 1 + (len(forms[usual]) >= _MANY)
        core = usual - _BESIDE_A_NAME or usual
        fuller = [words for words in forms if core <= words and len(forms[words]) >= least]
        longest = 2 if usual & TITLES else 3  # "Mrs. Laura Lyons" needs no "of Coombe Tracey"

        def rank(words: frozenset[str]) -> tuple[int, int, int]:
            added = len(words & _BESIDE_A_NAME - usual)
            return min(longest, len(words - _BESIDE_A_NAME)), -added, len(forms[words])

        best = max(fuller, key=rank)
        return min(forms[best], key=lambda name: "".join(self._words_of(name)).isupper())

    def aliases(self, entity: Entity) -> tuple[str, ...]:
        """Its proper names, commonest first. One in capitals counts with its usual spelling."""
        cut = (trimmed(self.document, m) for m in entity if not self.is_pronoun(m))
        counts = Counter(spelled(self.document, name) for name in cut if self.is_name(name))
        usual = {name.upper(): name for name in counts if not name.isupper()}
        for shouted in counts.keys() & usual:
            counts[usual[shouted]] += counts.pop(shouted)
        return tuple(name for name, _ in counts.most_common())

    def _words_of(self, mention: Mention) -> list[str]:
        return [self.words[position] for position in mention.positions]
