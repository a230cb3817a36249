"""Choose the mention that names an entity best."""

from collections import Counter

from fairseq_coref.core.document import Document, Entity, Mention
from fairseq_coref.resolving.wording import english
from fairseq_coref.resolving.wording.spelling import spelled
from fairseq_coref.resolving.wording.trimming import trimmed
from fairseq_coref.text.cues import normalize


class Namer:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.words = [normalize(word.text) for word in document.words]
        self._seen_in_lower_case = {word for word in self.words if word.islower()}
        self._starts = set(document.sentence_starts)
        self._seen_as_name = {w for i, w in enumerate(self.words) if self.is_capital_inside(i)}

    def is_capital_inside(self, position: int) -> bool:
        """Whether a word has a capital that no start of a sentence or quotation explains."""
        before = self.words[position - 1]
        is_inside = position not in self._starts and (before == "," or before[-1:].isalnum())
        return is_inside and self.words[position][:1].isupper()

    def is_pronoun(self, mention: Mention) -> bool:
        word = self.words[mention.start]
        return mention.start == mention.end and word.lower() in english.PRONOUNS and word != "US"

    def is_common(self, word: str) -> bool:
        """Whether a capital on this word would come only from starting a sentence."""
        lower = word.lower()
        is_name = word in self._seen_as_name
        return lower in english.DETERMINERS or (lower in self._seen_in_lower_case and not is_name)

    def is_name(self, mention: Mention) -> bool:
        words = [w for w in self._words_of(mention) if w.lower() not in english.NAME_PARTICLES]
        words = [word for word in words if word[:1].isalpha()]
        capitalised = all(word[0].isupper() for word in words)
        return bool(words) and capitalised and not all(map(self.is_common, words))

    def best_name(self, entity: Entity) -> Mention | None:
        """The fullest proper name, else the first description. None for pronouns alone."""
        candidates = [trimmed(self.document, m) for m in entity if not self.is_pronoun(m)]
        if names := list(filter(self.is_name, candidates)):
            # "Ana Ruiz" is a fuller "Ana", but "Ruiz and Sons" is no reason to leave the first.
            first = set(self._words_of(names[0]))
            fuller = [name for name in names if first <= set(self._words_of(name))]
            return max(fuller, key=lambda name: min(3, name.end - name.start))
        pronouns = {mention.start for mention in entity if self.is_pronoun(mention)}
        # "a man with his dog" cannot stand for "his".
        return next((c for c in candidates if pronouns.isdisjoint(c.positions)), None)

    def aliases(self, entity: Entity) -> tuple[str, ...]:
        """Its proper names, commonest first."""
        cut = (trimmed(self.document, m) for m in entity if not self.is_pronoun(m))
        counts = Counter(spelled(self.document, name) for name in cut if self.is_name(name))
        return tuple(name for name, _ in counts.most_common())

    def _words_of(self, mention: Mention) -> list[str]:
        return [self.words[position] for position in mention.positions]
