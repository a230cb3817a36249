"""A teacher's probabilities, in a jsonlines row of tokens."""

from dataclasses import replace
from typing import Any

from fairseq_coref.core.document import Document, SoftLabel
from fairseq_coref.formats.corpus_file import CorpusFile

FIELD = "teacher_probabilities"

_ROUNDING = 0.01


def read(file: CorpusFile, index: int, row: dict[str, Any], document: Document) -> Document:
    if row.get(FIELD) is None:
        return document
    try:
        labels = sorted(map(SoftLabel.from_json, row[FIELD]))
        if all(_is_sound(label, len(document.words)) for label in labels):
            return replace(document, soft_labels=tuple(labels))
    except (TypeError, ValueError):
        pass
    raise file.error(
        index,
        f"{FIELD!r} must hold [first word, last word, probability, antecedents] for spans of this "
        "row, as `distil` writes it. Remove the field to train on 'clusters' alone.",
    )


def _is_sound(label: SoftLabel, words: int) -> bool:
    return sum(share for _, _, share in label.antecedents) <= 1 + _ROUNDING and all(
        type(start) is type(end) is int and 0 <= start <= end < words and 0 < probability <= 1
        for start, end, probability in (label[:3], *label.antecedents)
    )
