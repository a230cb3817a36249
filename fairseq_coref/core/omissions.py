"""Remove what a format or a model cannot hold, and count it."""

import json
import logging
from collections import Counter
from collections.abc import Callable

from fairseq_coref.core.document import Document, Mention, count_mentions
from fairseq_coref.core.tags import without_interleaved, without_repeats
from fairseq_coref.core.zeros import is_zero, without_empty_nodes

logger = logging.getLogger(__name__)

_OWN_FIELDS = frozenset("doc_key part genre sentences speakers clusters types".split())


class Omissions:
    """Each method returns the document without one kind of thing. `warn` reports the totals."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    def warn(self, holder: str) -> None:
        for kind, count in (+self.counts).items():
            logger.warning("%s cannot hold %s: %d left out.", holder, kind, count)

    def drop(self, document: Document, kind: str, is_lost: Callable[[Mention], bool]) -> Document:
        kept = [tuple(m for m in entity if not is_lost(m)) for entity in document.entities]
        return self._keep(document, kind, kept)

    def count_other_columns(self, document: Document) -> None:
        """For a document that no longer matches its source, and keeps words and speakers alone."""
        if document.format in ("conll", "conllu"):
            self.counts["the other columns of words"] += len(document.words)
        elif document.source and document.format == "jsonl":
            fields = json.loads(document.source.lines[0]).keys() - _OWN_FIELDS
            self.counts.update(f"the field {name!r}" for name in fields)

    def drop_singletons(self, document: Document) -> Document:
        kept = [entity for entity in document.entities if len(entity) > 1]
        return self._keep(document, "mentions left alone, in a corpus with no singletons", kept)

    def drop_discontinuous(self, document: Document) -> Document:
        return self.drop(document, "discontinuous mentions", lambda mention: bool(mention.gaps))

    def drop_crossing_sentences(self, document: Document) -> Document:
        return self.drop(document, "mentions that cross sentences", document.crosses_sentences)

    def drop_interleaved(self, document: Document) -> Document:
        kept = [without_interleaved(entity) for entity in document.entities]
        return self._keep(document, "mentions that partly overlap one of their entity", kept)

    def drop_empty_nodes(self, document: Document) -> Document:
        words = document.words
        if not any(word.is_empty for word in words):
            return document
        self.counts["empty nodes"] += sum(word.is_empty for word in words)
        self.counts["zero mentions"] += sum(is_zero(m, document) for m in document.mentions)
        overt = without_empty_nodes(document)
        distinct, _ = without_repeats(overt.entities)
        return self._keep(overt, "mentions that differ only by an empty node", distinct)

    def keep_plain_spans(self, document: Document) -> Document:
        """Keep what every format holds: unbroken runs of overt words."""
        annotated = (m for m in document.mentions if m.confidence is None)  # and not predicted
        self.counts["mention heads"] += sum(m.head is not None for m in annotated)
        return self.drop_discontinuous(self.drop_empty_nodes(document))

    def keep_learnable(self, document: Document) -> Document:
        """Keep what the models learn: unbroken runs of words inside one sentence."""
        return self.drop_interleaved(
            self.drop_crossing_sentences(self.drop_discontinuous(document))
        )

    def _keep(self, document: Document, kind: str, kept: list[tuple[Mention, ...]]) -> Document:
        lost = count_mentions(document.entities) - count_mentions(kept)
        self.counts[kind] += lost
        return document.with_entities(kept) if lost else document
