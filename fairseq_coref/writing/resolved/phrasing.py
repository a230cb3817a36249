"""Fit the mention that names an entity into the middle of another sentence."""

from collections.abc import Sequence

from fairseq_coref.core.document import Entity, Mention, kind_of
from fairseq_coref.settling.naming import Namer
from fairseq_coref.text.english import closed
from fairseq_coref.text.english.lexicon import entry, is_adverb, is_plural
from fairseq_coref.writing.resolved.prose import Prose

_SHORT = 6  # words; a longer description loses what follows its noun
_LONGEST = 9
# "Everyone lost their keys" does not say that everyone lost everyone's.
_QUANTIFIERS = frozenset(
    "any anybody anyone anything each either every everybody everyone everything neither no nobody "
    "none nothing somebody someone something what whatever which whoever how".split()
)
_NUMBERS = frozenset("two three four five six seven eight nine ten eleven twelve".split())
_AMOUNTS = _NUMBERS | frozenset("all both few lot many most number several some".split())
_MADE_DEFINITE = dict.fromkeys("a an all many most one several some".split(), "the") | {
    "another": "the other"
}
_KEEP_THEIR_DETERMINER = (
    closed.DEFINITES | closed.POSSESSIVE_DETERMINERS | {"of", "few", "lot", "couple", "number"}
)
_OF_A_PERSON = frozenset("he him his she her hers i me my mine".split())
_RANKS = frozenset(
    "Baron Baroness Bishop Count Countess Duchess Duke Earl Emperor Empress King Lady Lord Prince "
    "Princess Queen Saint Sir St.".split()
)
_NAMED_KINDS = ("person", "organization", "place")
_SUBSTANCES = frozenset(
    "advice air alcohol art beer blood bread butter cash cheese chess chocolate coal coffee data "
    "democracy electricity energy exercise fire flour food football fruit furniture garlic gas "
    "glass gold grass health heat history honey ice iron knowledge life light love meat milk money "
    "music nature oil oxygen paper pasta plastic poetry power rain research rice salt sand science "
    "sleep snow software soil soup steel stress sugar tea tennis time traffic trust water weather "
    "wheat wine wood work yoga".split()
)
_ABSTRACT_ENDINGS = ("ing", "tion", "sion", "ness", "ity", "ment", "ism", "ance", "ence", "ogy")


class Phrasing:
    def __init__(self, prose: Prose, namer: Namer) -> None:
        self._prose, self._namer = prose, namer
        self._seen_as_name = {w for i, w in enumerate(prose.cased) if namer.is_capital_inside(i)}

    def usable(self, name: Mention, pronoun: str, is_possessive: bool) -> Mention | None:
        """Cut to a length that a sentence can bear. None for what is no noun phrase."""
        positions, words = list(name.positions), self._words_of(name)
        if pronoun in _OF_A_PERSON and (end := self._end_of_own_name(positions)):
            return Mention.covering(positions[:end])
        if self._namer.is_name(name) and words[0] not in _QUANTIFIERS:
            return name
        if len(words) > 2 and is_adverb(words[-1]):
            del positions[-1], words[-1]
        if is_possessive or len(words) > _SHORT or words[-1] in closed.CLOSED:
            del positions[_end_of_core(words, keeps_of=True) :]
        if len(positions) > _LONGEST:
            del positions[_end_of_core(words, keeps_of=False) :]
        words = words[: len(positions)]
        own = entry(words[0])
        is_verb = len(words) == 1 and own.tags and (own.can_be("VBD") or not own.is_noun)
        is_clause = not closed.AUXILIARIES.isdisjoint(self._prose.cased[i] for i in positions[1:])
        is_bare = words[-1] in closed.CLOSED - _NUMBERS - {"one"}
        if words[0] in _QUANTIFIERS or is_verb or is_clause or is_bare or len(words) > _LONGEST:
            return None
        return Mention.covering(positions)

    def _end_of_own_name(self, positions: list[int]) -> int | None:
        """In "Ana Ruiz of Acme", and not in "Joan of Arc" or "Prime Minister of Canada"."""
        words = [self._prose.cased[position] for position in positions]
        end = next((i for i, word in enumerate(words) if not word[:1].isupper()), None)
        if not end or words[end] not in ("of", "for", "from", "at", "in"):
            return None
        is_title = entry(words[end - 1].lower()).is_noun or words[0] in _RANKS
        return None if is_title or (end == 1 and words[end] == "of") else end

    def is_plural(self, name: Mention, entity: Entity, pronoun: str) -> bool:
        words = self._words_of(name)
        core = words[: _end_of_core(words, keeps_of=False)]
        is_many = core[-1] in _AMOUNTS or is_plural(core[-1], pronoun in closed.PLURALS)
        looks_plural = is_many or "and" in core
        if not looks_plural or not self._namer.is_name(name):
            return looks_plural
        # "Pellam Foods" and "Marks and Spencer" are each one thing.
        verb = self._prose.after(name.end)[0]
        is_one = verb in ("is", "was", "has") or (words[0] != "the" and entry(verb).can_be("VBZ"))
        is_firm = kind_of(entity) == "organization" and words[0] != "the" and "and" not in core
        return not (is_one or (is_firm and len(words) > 1))

    def agrees(self, name: Mention, entity: Entity, pronoun: str) -> bool:
        """A link from "it" to "the dogs" is more often wrong than right."""
        is_several = self.is_plural(name, entity, pronoun)
        if pronoun in closed.PLURALS:
            return is_several or kind_of(entity) in (None, *_NAMED_KINDS)
        return not is_several or self._namer.is_name(name) or pronoun.startswith("you")

    def first_word(self, name: Mention, pronoun: str) -> str:
        """Definite, and without a capital that only the start of its sentence gave it."""
        word, words = self._prose.document.words[name.start].text, self._words_of(name)
        is_name, is_inside = self._namer.is_name(name), self._namer.is_capital_inside(name.start)
        if len(words) > 1 and words[0] in closed.DETERMINERS:
            # In "An Nguyen" and "A Tale of Two Cities" it is part of the name.
            if is_inside or (is_name and word.istitle() and words[0] not in closed.DEFINITES):
                return word
            if words[1] in _KEEP_THEIR_DETERMINER:
                return words[0]
            return _MADE_DEFINITE.get(words[0], "the " * (words[0] in _NUMBERS) + words[0])
        is_doubtful = word.istitle() and not is_inside and word not in self._seen_as_name
        return words[0] if is_doubtful and self._is_common(name, pronoun) else word

    def _is_common(self, name: Mention, pronoun: str) -> bool:
        word = self._prose.words[name.start]
        own, alone = entry(word.split("-")[0]), self._prose.lone_words.get(name.start)
        if name.end > name.start:
            if self._prose.cased[name.start + 1][:1].isupper():
                return False
            if own.is_adjective or is_plural(word):
                return bool(own.tags)
            is_named = alone and alone.kind in (None, *_NAMED_KINDS)  # "Apple shares", "Rose's cat"
            return not is_named and (bool(own.tags) or self._namer.is_common(word))
        if pronoun not in (*_OF_A_PERSON, "it", "its") and is_plural(word):
            return bool(own.tags) or self._namer.is_common(word)
        if pronoun in _OF_A_PERSON or (alone and alone.kind in _NAMED_KINDS):
            return False
        is_abstract = bool(own.tags) and word.endswith(_ABSTRACT_ENDINGS)
        return word in _SUBSTANCES or is_abstract or self._namer.is_common(word)

    def _words_of(self, mention: Mention) -> list[str]:
        return [self._prose.words[position] for position in mention.positions]


def _end_of_core(words: Sequence[str], keeps_of: bool) -> int:
    """Where the preposition, participle or clause starts that follows the noun."""
    for index, word in enumerate(words[1:], 1):
        before, following = words[index - 1], "".join(words[index + 1 : index + 2])
        if "-" in (before, following) or before in closed.PREPOSITIONS | {"the", "a", "an", "'s"}:
            continue
        is_participle = entry(word).can_be("VBN", "VBG") and not entry(word).can_be("VB")
        opens = following in closed.PREPOSITIONS - {"of"} | closed.DETERMINERS
        is_modifier = word in closed.PREPOSITIONS and not (keeps_of and word == "of")
        if is_modifier or word in closed.SUBJECTS or (is_participle and opens):
            return index
    return len(words)
