"""Documents made of chosen sentences of another."""

from collections.abc import Iterable

from fairseq_coref.core.document import Document, Mention, in_order


class Sentences:
    """A document's sentences, each with the mentions that lie inside it."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._words = [tuple(word.bare for word in sentence) for sentence in document.sentences]
        self._mentions: list[list[tuple[int, Mention]]] = [[] for _ in document.sentences]
        for number, entity in enumerate(document.entities):
            for mention in entity:
                if not document.crosses_sentences(mention):
                    sentence = document.sentence_of(mention.start)
                    inside = mention.shifted(-document.sentence_starts[sentence])
                    self._mentions[sentence].append((number, inside))

    def join(self, name: str, chosen: Iterable[int]) -> Document:
        """A sentence may be chosen twice, and its mentions then corefer with their copies."""
        sentences, offset = [], 0
        entities: dict[int, list[Mention]] = {}
        for index in chosen:
            for number, mention in self._mentions[index]:
                entities.setdefault(number, []).append(mention.shifted(offset))
            sentences.append(self._words[index])
            offset += len(self._words[index])
        genre, scheme = self._document.genre, self._document.scheme
        return Document(name, tuple(sentences), in_order(entities.values()), 0, genre, scheme)
