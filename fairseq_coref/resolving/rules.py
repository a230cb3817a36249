"""A baseline that needs no training and knows no language: repeated names and strings."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from fairseq_coref.core.document import Document, Entity, Mention, in_order
from fairseq_coref.text.cues import normalize

_LONGEST_STRING = 3
_SHORTEST_NOUN = 5  # letters; most shorter words are function words, in any language


def predict_by_rules(document: Document) -> tuple[Entity, ...]:
    """Every name is a mention. Any other string is one only if it comes again."""
    forms = [normalize(word.text) for word in document.words]
    names = list(_names(document, forms))
    free = [form.isalpha() for form in forms]
    for name in names:
        free[name.start : name.end + 1] = [False] * (name.end + 1 - name.start)
    return in_order([*_same_names(names, forms), *_repeated_strings(document, forms, free)])


def _names(document: Document, forms: list[str]) -> Iterator[Mention]:
    """Runs of capitalised words. One that starts a sentence must have its capital elsewhere too."""
    starts = set(document.sentence_starts)
    inner = {form for i, form in enumerate(forms) if i not in starts and form[:1].isupper()}
    runs = groupby(range(len(forms)), lambda i: forms[i] in inner and document.sentence_of(i) + 1)
    for is_name, run in runs:
        if is_name:
            yield Mention.covering(list(run))


def _same_names(names: list[Mention], forms: list[str]) -> list[list[Mention]]:
    """A name joins the latest that is the same, or that has it as its first or last word."""
    entities: list[list[Mention]] = []
    latest: dict[tuple[str, ...], list[Mention]] = {}
    for name in names:
        text = tuple(forms[name.start : name.end + 1])
        if text not in latest:
            entities.append(latest.setdefault(text, []))
        latest[text].append(name)
        latest[text[:1]] = latest[text[-1:]] = latest[text]
    return entities


def _repeated_strings(
    document: Document, forms: list[str], free: list[bool]
) -> Iterator[list[Mention]]:
    """Longer strings first, each ending in a long word. No word is in two."""
    for length in range(_LONGEST_STRING, 0, -1):
        places: dict[tuple[str, ...], list[Mention]] = defaultdict(list)
        for end in range(length - 1, len(forms)):
            span = Mention(end + 1 - length, end)
            if len(forms[end]) >= _SHORTEST_NOUN and not document.crosses_sentences(span):
                places[tuple(forms[i].casefold() for i in span.positions)].append(span)
        for spans in places.values():
            kept: list[Mention] = []
            for span in spans:
                if all(free[i] for i in span.positions) and (not kept or kept[-1].end < span.start):
                    kept.append(span)
            if len(kept) > 1:
                yield kept
                for span in kept:
                    free[span.start : span.end + 1] = [False] * length
