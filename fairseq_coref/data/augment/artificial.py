"""Documents for a teacher to label, and the part of its labels that it is sure of."""

from collections.abc import Iterator
from dataclasses import replace

from fairseq_coref.core.document import Document, Word
from fairseq_coref.data.augment.recombine import Sentences


class Grouper:
    """Gathers sentences, in the order that they come, into documents of one length."""

    def __init__(self, sentences: int) -> None:
        self._length = sentences
        self._held: list[tuple[Word, ...]] = []
        self._made = 0
        self._may_be_cut = True

    def add(self, document: Document) -> Iterator[Document]:
        self._may_be_cut &= document.may_be_cut
        for sentence in document.sentences:
            self._held.append(tuple(word.bare for word in sentence))
            if len(self._held) == self._length:
                yield from self.rest()

    def rest(self) -> Iterator[Document]:
        if self._held:
            self._made += 1
            sentences, self._held = tuple(self._held), []
            yield Document(f"group-{self._made}", sentences, may_be_cut=self._may_be_cut)


def confident_part(document: Document, minimum: float) -> Document:
    """Without the sentences that hold a doubtful mention.

    Dropping the mention alone would teach a student that it is none.
    """
    doubtful = {
        document.sentence_of(mention.start)
        for mention in document.mentions
        if mention.confidence is not None and mention.confidence < minimum
    }
    kept = [index for index in range(len(document.sentences)) if index not in doubtful]
    if not doubtful:
        return document
    return replace(Sentences(document).join(document.key, kept), language=document.language)
