"""A document's words with their tags and trees, by position."""

from collections import defaultdict
from collections.abc import Iterator

from fairseq_coref.core.document import Document, Mention
from fairseq_coref.text.cues import normalize

SUBJECTS = "nsubj", "nsubj:pass", "nsubj:outer"
AUXILIARIES = "aux", "aux:pass", "cop"
_NOMINAL = "NN", "PRP", "CD"


class Tree:
    """Tags are the Penn Treebank's, and relations those of Universal Dependencies.

    A root is its own parent. So is every word of a document that was not parsed.
    """

    def __init__(self, document: Document) -> None:
        self.document, self.is_parsed = document, bool(document.grammar)
        # A word of invisible characters alone counts as markup, so that no word is empty.
        self.words = [normalize(word.text) or "_" for word in document.words]
        self.lower = [word.lower() for word in self.words]
        self.tags, self.relations = [""] * len(self.words), [""] * len(self.words)
        self.parents = list(range(len(self.words)))
        self._children: dict[int, list[int]] = defaultdict(list)
        overt = [position for position, word in enumerate(document.words) if not word.is_empty]
        for index, (tag, step, relation) in enumerate(document.grammar):
            position, parent = overt[index], overt[index + step]
            self.tags[position], self.relations[position] = tag, relation
            if step:
                self.parents[position] = parent
                self._children[parent].append(position)

    def at(self, position: int) -> str:
        """In lower case, and empty outside the text."""
        return self.lower[position] if 0 <= position < len(self.lower) else ""

    def tag_at(self, position: int) -> str:
        return self.tags[position] if 0 <= position < len(self.tags) else ""

    def children(self, position: int, *relations: str) -> list[int]:
        """In order. All of them, if no relation is named."""
        own = self._children.get(position, [])
        return [child for child in own if self.relations[child] in relations] if relations else own

    def below(self, position: int) -> Iterator[int]:
        """The word and all that hangs from it, in no order."""
        waiting = [position]
        while waiting:
            yield (word := waiting.pop())
            waiting += self.children(word)

    def is_proper(self, position: int) -> bool:
        return self.tags[position].startswith("NNP")

    def is_noun(self, position: int) -> bool:
        return self.tags[position].startswith("NN")

    def tops(self, mention: Mention) -> list[int]:
        """Its words that hang from none of its others."""
        start, end, parents = mention.start, mention.end, self.parents
        return [i for i in mention.positions if parents[i] == i or not start <= parents[i] <= end]

    def head_of(self, mention: Mention) -> int:
        """Where the tree and the mention's edges disagree, the model's own head decides."""
        if mention.start == mention.end:
            return mention.start
        tops = self.tops(mention) or [mention.start]
        if mention.head in tops and (self.is_noun(mention.head) or not self.is_parsed):
            return mention.head
        nouns = [i for i in tops if self.is_noun(i) and self.relations[i] != "nmod:poss"]
        while len(nouns) > 1 and nouns[1] == nouns[0] + 1:  # a compound whose noun lies outside
            del nouns[0]
        nominal = (i for i in tops if self.tags[i].startswith(_NOMINAL))
        largest = max(reversed(tops), key=lambda i: len(self.children(i)))
        return nouns[0] if nouns else next(nominal, largest)

    def finite_verb(self, predicate: int) -> int:
        """The word of a clause that agrees with its subject."""
        return next(iter(self.children(predicate, *AUXILIARIES)), predicate)
