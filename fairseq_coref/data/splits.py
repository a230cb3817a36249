"""Divide training documents. A text that is in two schemes stays on one side."""

import random
from collections.abc import Collection, Sequence

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.formats.window_rows import WINDOW

HELD_OUT_SHARE = 0.1

Text = tuple[str, ...]
Split = tuple[list[Document], list[Document]]


def text_of(document: Document) -> Text:
    return tuple(word.text for word in document.words if not word.is_empty)


def _origin(document: Document) -> Text:
    """The windows of a document overlap, and so stay together."""
    return (document.name,) if document.format == WINDOW else text_of(document)


def _annotated_texts(documents: Sequence[Document]) -> dict[str | None, list[Text]]:
    by_scheme: dict[str | None, dict[Text, None]] = {d.scheme: {} for d in documents}
    for document in documents:
        if document.entities:
            by_scheme[document.scheme][_origin(document)] = None
    return {scheme: list(texts) for scheme, texts in by_scheme.items()}


def _split(documents: Sequence[Document], held: Collection[Text]) -> Split:
    return (
        [document for document in documents if _origin(document) not in held],
        [document for document in documents if _origin(document) in held],
    )


def hold_out(documents: Sequence[Document], seed: int) -> Split:
    """Split off a tenth of each scheme's documents."""
    held: set[Text] = set()
    for scheme, texts in _annotated_texts(documents).items():
        if len(texts) < 2:
            raise InputError(
                f"the {scheme} corpus has fewer than two annotated documents, so none can be "
                "held out to choose the best epoch. Give --valid, or cut it with "
                "`fairseq-coref convert --document-sentences`."
            )
        wanted = max(1, round(HELD_OUT_SHARE * len(texts))) - len(held.intersection(texts))
        held.update(random.Random(seed).sample([t for t in texts if t not in held], max(0, wanted)))
    return _split(documents, held)


def split_into_folds(
    documents: Sequence[Document], count: int, seed: int, has_valid: bool
) -> list[Split]:
    """For each fold, the other documents and its own. Every scheme is spread over all folds."""
    fold_of: dict[Text, int] = {}
    for scheme, texts in _annotated_texts(documents).items():
        sizes = [
            sum(fold_of.get(text) == fold for text in texts)
            for fold in range(min(count, len(texts)))
        ]
        for text in random.Random(seed).sample(texts, len(texts)):
            if text not in fold_of:
                fold_of[text] = sizes.index(min(sizes))
                sizes[fold_of[text]] += 1
        if len(sizes) < count or not min(sizes) or len(texts) - max(sizes) < 2 - has_valid:
            raise InputError(
                f"the {scheme} corpus has {len(texts)} annotated document(s), too few for {count} "
                "folds. Cut them with `fairseq-coref convert --document-sentences`."
            )
    for number, document in enumerate(d for d in documents if not d.entities):
        fold_of.setdefault(_origin(document), number % count)
    folds = ({text for text, own in fold_of.items() if own == fold} for fold in range(count))
    return [_split(documents, held) for held in folds]
