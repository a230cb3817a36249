"""Choose the mention that names an entity best."""

from collections import Counter
from collections.abc import Sequence

from fairseq_coref.core.document import Document, Entity, Mention
from fairseq_coref.resolving.wording import english
from fairseq_coref.text.cues import normalize


class Namer:
    def __init__(self, document: Document) -> None:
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
        candidates = [self._trimmed(m) for m in entity if not self.is_pronoun(m)]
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
        names = filter(self.is_name, (self._trimmed(m) for m in entity if not self.is_pronoun(m)))
        counts = Counter(" ".join(self._words_of(name)) for name in names)
        return tuple(name for name, _ in counts.most_common())

    def _trimmed(self, mention: Mention) -> Mention:
        """Without a closing 's, and without what follows a comma or a relative pronoun."""
        words = self._words_of(mention)
        is_list = "and" in words or "or" in words
        for index, word in enumerate(words[1:], 1):
            follows_noun = words[index - 1].lower() not in english.DETERMINERS | {"of", "in"}
            # A comma between adjectives has a lower-case word on each side.
            ends_name = word == "," and not is_list and self._ends_phrase(words, index)
            if follows_noun and (ends_name or word == "(" or word in english.RELATIVES):
                words = words[:index]
                break
        while len(words) > 1 and words[-1] in ("'s", "'", ","):
            words = words[:-1]
        return Mention(mention.start, mention.start + len(words) - 1)

    @staticmethod
    def _ends_phrase(words: Sequence[str], comma: int) -> bool:
        following = "".join(words[comma + 1 : comma + 2])
        return following in english.DETERMINERS | english.RELATIVES or (
            words[comma - 1][:1].isupper() and following.islower()
        )

    def _words_of(self, mention: Mention) -> list[str]:
        return self.words[mention.start : mention.end + 1]
