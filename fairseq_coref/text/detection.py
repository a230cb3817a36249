"""Tell the language of a text, by py3langid."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import regex

from fairseq_coref.core.document import Word

_SAMPLES, _SAMPLE_CHARACTERS, _SAMPLE_WORDS = 4, 500, 100
# Rare, and so like a common language that they would take its short texts.
_LOOKALIKES = "an", "lb", "oc", "vo", "wa"
_ENGLISH_ODDS = 0.25  # of the likeliest language's, from which a text is given the benefit
_LIKELY, _SURE = 0.2, 0.9

_NO_NAME = regex.compile(r"[\p{Ll}\p{Lo}][\p{L}\p{M}'\u2019]*")
_FEWEST_WORDS = 6
_ENGLISH_SHARE = 0.08
_ENGLISH_WORDS = frozenset(
    "the and you that with she his they this have from it your my what would there were not are "
    "him he its their them has been who which when our after before about into of to for by at "
    "or said did does can could should".split()
)


def detect_language(text: str) -> str:
    """English, where the text is too short to tell."""
    ranked = _identifier().rank(" ".join(_samples(text, _SAMPLE_CHARACTERS)))
    best, share = ranked[0]
    return "en" if share < _LIKELY or dict(ranked)["en"] >= _ENGLISH_ODDS * share else str(best)


def foreign_language(words: Sequence[Word]) -> str | None:
    """Only where it is surely not English. Names are left out, as they come from anywhere."""
    sampled = [word.text for sample in _samples(words, _SAMPLE_WORDS) for word in sample]
    common = list(filter(_NO_NAME.fullmatch, sampled))
    english = sum(word.lower() in _ENGLISH_WORDS for word in sampled)
    # The library takes most of a second to load, which English text should not cost.
    if len(set(common)) < _FEWEST_WORDS or english >= _ENGLISH_SHARE * len(common):
        return None
    best, share = _identifier().classify(" ".join(common)[: _SAMPLES * _SAMPLE_CHARACTERS])
    return str(best) if best != "en" and share >= _SURE else None


def _samples(whole: Any, size: int) -> list[Any]:
    """From all over, as a book may start with a licence in English."""
    step = max(size, len(whole) // _SAMPLES)
    return [whole[start : start + size] for start in range(0, _SAMPLES * step, step)]


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Its three-letter languages are mostly dialects and creoles of the others.
    identifier.set_languages([c for c in identifier.labels if len(c) == 2 and c not in _LOOKALIKES])
    return identifier
