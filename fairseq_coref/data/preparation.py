"""The choices that turn documents into a model's data."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError, flag
from fairseq_coref.data.augment.pairing import self_pairs, sentence_pairs
from fairseq_coref.data.sequences.aligned_bpe import AlignedBpe


@dataclass(frozen=True)
class Preparation:
    sentences: int | None = None
    bpe: int | None = None
    bpe_weight: Sequence[tuple[str, float]] = ()
    unaligned: bool = False
    vocabulary: int | None = None
    mention_only: bool = False
    sentence_pairs: int | None = None
    self_pairs: int | None = None
    augment: Sequence[str] = ()  # the schemes that are paired; by default all
    seed: int = 1

    def __post_init__(self) -> None:
        for name in "bpe_weight", "unaligned":
            if getattr(self, name) and not self.bpe:
                raise InputError(f"{flag(name)} needs --bpe.")
        if self.augment and self.sentence_pairs is None and self.self_pairs is None:
            raise InputError("--augment needs --sentence-pairs or --self-pairs.")

    def chosen(self) -> dict[str, object]:
        """The choices that are not left at their default."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {f.name: value for f, value in values if value != f.default and value != []}

    def check_schemes(self, schemes: Sequence[str]) -> None:
        for name in (*self.augment, *dict(self.bpe_weight)):
            if name not in schemes:
                raise InputError(f"no corpus is called {name!r}. There are: {', '.join(schemes)}.")

    def learn_bpe(self, documents: Sequence[Document]) -> AlignedBpe:
        if not self.bpe:
            return AlignedBpe("")
        weights = dict(self.bpe_weight)
        # Counts must be whole, and a word of the lightest corpus must still count.
        unit = min([1.0, *weights.values()])
        counts: dict[str, float] = defaultdict(float)
        for document in documents:
            weight = weights.get(document.scheme or "", 1.0) / unit
            for word in document.words:
                counts[word.text] += weight
        return AlignedBpe.learn({word: round(count) for word, count in counts.items()}, self.bpe)

    def added_documents(self, documents: Sequence[Document], window: int | None) -> list[Document]:
        own = [d for d in documents if not self.augment or d.scheme in self.augment]
        added: list[Document] = []
        if self.sentence_pairs is not None:
            # Windows of two sentences are the pairs of neighbours already.
            added += sentence_pairs(own, self.sentence_pairs, self.seed, neighbours=window != 2)
        if self.self_pairs is not None:
            added += self_pairs(own, self.self_pairs, self.seed)
        return added
