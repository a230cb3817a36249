"""Propose empty nodes, and give each a vector.

The encoder reads overt words alone, so one reading serves to find the nodes and to link them, and
a text looks the same to it whether its nodes are given, proposed or left out.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from fairseq_coref.core.document import Document, end_to_end
from fairseq_coref.core.zeros import overt_before, with_empty_nodes, without_empty_nodes
from fairseq_coref.formats.conllu import empty_nodes_of
from fairseq_coref.networks.settings import PointerSettings

_THRESHOLD = 0.0


class ZeroProposer(nn.Module):
    def __init__(self, settings: PointerSettings) -> None:
        super().__init__()
        size, hidden = settings.word_size, settings.hidden_size
        self.names = settings.zero_relations
        first, last = nn.Linear(size, hidden), nn.Linear(hidden, len(self.names))
        self.governs = nn.Sequential(nn.Dropout(settings.dropout), first, nn.GELU(), last)
        nn.init.constant_(last.bias, -4.0)  # few words govern one
        self.relations = nn.Embedding(len(self.names) + 1, size)  # the last is for any other
        self.combine = nn.Sequential(nn.Linear(size, size), nn.GELU(), nn.Linear(size, size))
        self.norm = nn.LayerNorm(size)

    def fill_in(self, documents: Sequence[Document], overt: Tensor) -> Tensor:
        """[words, word_size], from the vectors of the words that were read."""
        rows, nodes, relations, read = list[int](), [], [], 0
        for document, offset in end_to_end(documents):
            if not _has_both(document):
                rows += range(read, read + len(document.words))
                read += len(document.words)
                continue
            before = overt_before(document)
            own = [max(0, count - 1) for count in before[1:]]  # the latest overt word
            known = {node.position: node for node in empty_nodes_of(document)}
            for position in (i for i, word in enumerate(document.words) if word.is_empty):
                node = known.get(position)
                own[position] = before[node.governor] if node else own[position]
                nodes.append(offset + position)
                relations.append(self._number(node.relation if node else ""))
            rows += [read + row for row in own]
            read += before[-1]
        if not nodes:
            return overt
        index = torch.tensor(nodes, device=overt.device)
        words = overt[index.new_tensor(rows)]
        joined = words[index] + self.relations(index.new_tensor(relations))
        return words.index_copy(0, index, self.norm(joined + self.combine(joined)))

    def _number(self, relation: str) -> int:
        return self.names.index(relation) if relation in self.names else len(self.names)

    def loss(self, documents: Sequence[Document], words: Tensor) -> Tensor:
        """`words` are filled in already, and only the overt ones are asked."""
        governs = words.new_zeros(len(words), len(self.names) + 1)
        for document, offset in end_to_end(documents):
            for node in empty_nodes_of(document):
                governs[offset + node.governor, self._number(node.relation)] = 1
        is_overt = words.new_tensor([not w.is_empty for d in documents for w in d.words])
        return nn.functional.binary_cross_entropy_with_logits(
            self.governs(words), governs[:, :-1], is_overt[:, None], reduction="sum"
        )

    def propose(
        self, documents: Sequence[Document], words: Tensor
    ) -> tuple[list[Document], Tensor]:
        """The documents with their nodes, and their words. One that has nodes keeps just those."""
        results, vectors = [], []
        sizes = [len(document.words) for document in documents]
        likely = (self.governs(words) > _THRESHOLD).split(sizes)
        for document, own, governs in zip(documents, words.split(sizes), likely, strict=True):
            if governs.any() and not any(word.is_empty for word in document.words):
                proposed = [(word, self.names[n]) for word, n in governs.nonzero().tolist()]
                document = with_empty_nodes(document, proposed)
                own = self.fill_in([document], own)
            results.append(document)
            vectors.append(own)
        return results, torch.cat(vectors)


def overt_part(document: Document) -> Document:
    return without_empty_nodes(document) if _has_both(document) else document


def _has_both(document: Document) -> bool:
    """Where there are only empty nodes, they are read as words."""
    return len({word.is_empty for word in document.words}) == 2
