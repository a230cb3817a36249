"""What an English word can be, out of context. Words are given in lower case."""

from functools import lru_cache
from typing import NamedTuple

from fairseq_coref.text.english import closed

_FUNCTION_WORDS = closed.CLOSED | closed.CONJUNCTIONS | closed.SUBORDINATORS | closed.MODALS
_PLURALS = frozenset("people police cattle folk personnel".split())
_EITHER_NUMBER = frozenset(
    "aircraft data deer economics fish headquarters mathematics means media news offspring physics "
    "politics series sheep species staff".split()
)


class Entry(NamedTuple):
    tags: frozenset[str] = frozenset()  # the Penn Treebank's
    verbs: frozenset[str] = frozenset()  # that it is a form of

    def can_be(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    @property
    def is_noun(self) -> bool:
        return self.can_be("NN", "NNS")

    @property
    def is_adjective(self) -> bool:
        return self.can_be("JJ", "JJR", "JJS")


@lru_cache(maxsize=20_000)
def entry(word: str) -> Entry:
    """Empty for an unknown word, and for a function word, whose rare other uses only mislead."""
    import lemminflect  # late, since it imports spaCy where that is installed

    if word in _FUNCTION_WORDS and word != "like":
        return Entry()
    lemmas = lemminflect.getAllLemmas(word)
    tags = {
        tag
        for kind, own in lemmas.items()
        for lemma in own
        for tag, forms in _inflections(lemma, kind).items()
        if word in forms
    }
    return Entry(frozenset(tags), frozenset(lemmas.get("VERB", ())))


def _inflections(lemma: str, kind: str) -> dict[str, tuple[str, ...]]:
    import lemminflect

    forms = lemminflect.getAllInflections(lemma, kind)
    return {"VBN": forms.get("VBD", ())} | forms  # it lists a participle only where that differs


def third_person(verb: str) -> str:
    import lemminflect

    return lemminflect.getInflection(verb, "VBZ")[0]


def is_plural(noun: str, if_either: bool = False) -> bool:
    if noun in _EITHER_NUMBER:
        return if_either
    own = entry(noun)
    if noun in _PLURALS or (own.can_be("NNS") and not own.can_be("NN")):
        return True
    is_singular = noun.endswith(("ss", "us", "sis", "tis", "xis")) or own.tags & {"NN", "NNS"} == {
        "NN"
    }
    return noun.endswith("s") and not is_singular and noun not in ("gas", "lens", "bias", "canvas")


def is_adverb(word: str) -> bool:
    own = entry(word)
    is_plain = own.can_be("RB") and not own.is_noun and not own.verbs
    return word in closed.ADVERBS or (is_plain and (word.endswith("ly") or not own.is_adjective))
