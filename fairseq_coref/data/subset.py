"""A subset of DATA: its documents, and the windows that they cross fairseq as."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from fairseq_coref.core.document import Document, Entity, marks_singletons
from fairseq_coref.core.heads import with_heads
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.core.pieces import spread_tags
from fairseq_coref.core.tags import encode_mention_tags, encode_tags
from fairseq_coref.core.windows import Window, passages, sliding_windows, word_range
from fairseq_coref.data.sequences.aligned_bpe import AlignedBpe
from fairseq_coref.data.sequences.merge import Repairs, merge_windows
from fairseq_coref.formats.conllu import empty_nodes_of


class Layout(NamedTuple):
    """How words and tags are laid out as sequences. The names are part of the stored formats."""

    sentences: int | None = None
    unaligned: bool = False  # one tag for each word, however many pieces it has
    mention_only: bool = False


class Example(NamedTuple):
    """One window. Its place in the subset is the id that fairseq prints."""

    document: int
    window: Window
    pieces: list[str]
    lengths: list[int]  # tags for each word
    tags: list[str]


@dataclass(frozen=True)
class Subset:
    name: str
    documents: Sequence[Document]
    examples: Sequence[Example]
    added: int = 0  # how many documents, at the end, were made by pairing

    @property
    def originals(self) -> Sequence[Document]:
        return self.documents[: len(self.documents) - self.added]

    @classmethod
    def split(
        cls,
        name: str,
        documents: Sequence[Document],
        layout: Layout,
        bpe: AlignedBpe,
        omissions: Omissions,
        added: Sequence[Document] = (),
    ) -> "Subset":
        """Each `added` document is one window. What it loses was counted in its original."""
        examples = []
        for number, document in enumerate([*documents, *added]):
            is_added = number >= len(documents)
            windows = sliding_windows(document, None if is_added else layout.sentences)
            ranges = (word_range(document, window) for window in windows)
            if layout.mention_only:  # with one label for all, brackets can only nest
                document = document.with_entities([document.mentions])
            parts = passages(
                (Omissions() if is_added else omissions).keep_learnable(document), ranges
            )
            for window, passage in zip(windows, parts, strict=True):
                examples.append(Example(number, window, *_sequences(passage, layout, bpe)))
        return cls(name, [*documents, *added], examples, len(added))

    def passages(self) -> Iterator[Document]:
        """Each window as a document of its own, with the mentions that a model can learn."""
        for number, examples in groupby(self.examples, key=lambda example: example.document):
            document = with_heads(Omissions().keep_learnable(self.documents[number]))
            document = replace(document, empty_nodes=empty_nodes_of(document))
            yield from passages(document, (word_range(document, e.window) for e in examples))

    def schemes_without_singletons(self) -> set[str]:
        """By its whole documents, since cutting one leaves mentions alone."""
        schemes = {str(document.scheme) for document in self.originals}
        return {
            s for s in schemes if not marks_singletons(d for d in self.originals if d.scheme == s)
        }

    def describe(self, index: int) -> str:
        example = self.examples[index]
        return (
            f"window {index} of {self.name!r} (document {self.documents[example.document].key!r}, "
            f"sentences {example.window.first + 1} to {example.window.stop})"
        )

    def merge(self, predictions: Sequence[Sequence[str]], warn: bool = True) -> list[Document]:
        """The documents with the entities of predicted tags, which come one list per window."""
        repairs = Repairs()
        tagged = zip(self.examples, predictions, strict=True)
        entities = [repairs.read_entities(tags, example.lengths) for example, tags in tagged]
        if warn:
            repairs.warn()
        return self.merge_entities(entities, warn)

    def merge_entities(self, found: Sequence[Sequence[Entity]], warn: bool) -> list[Document]:
        """The documents with the entities that were found in each window."""
        by_document, omissions = defaultdict(list), Omissions()
        for example, entities in zip(self.examples, found, strict=True):
            by_document[example.document].append((example.window, entities))
        merged = []
        for number, document in enumerate(self.documents):
            document = document.with_entities(merge_windows(document, by_document[number]))
            # Only free decoding makes these, and the CorefUD tools would refuse the file.
            in_corefud = document.format == "conllu"
            merged.append(omissions.drop_crossing_sentences(document) if in_corefud else document)
        if warn:
            omissions.warn("A CorefUD prediction")
        return merged


def _sequences(
    passage: Document, layout: Layout, bpe: AlignedBpe
) -> tuple[list[str], list[int], list[str]]:
    pieces, lengths = bpe.segment(word.text for word in passage.words)
    if layout.unaligned:
        lengths = [1] * len(lengths)
    if layout.mention_only:
        tags = encode_mention_tags(passage.mentions, len(lengths))
    else:
        tags = encode_tags(passage.entities, len(lengths))
    return pieces, lengths, spread_tags(tags, lengths)
