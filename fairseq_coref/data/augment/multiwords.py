"""Split tokens such as `Euskal_Herria`, and move the mentions to match."""

import re
from dataclasses import replace
from itertools import accumulate

from fairseq_coref.core.document import Document, EmptyNode, Mention, Word, in_order
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.formats.conllu import empty_nodes_of

_JOINT = re.compile(r"(?<=[^_\s])_(?=[^_\s])")


def split_multiwords(document: Document, omissions: Omissions) -> Document:
    parts = [[_parts(word) for word in sentence] for sentence in document.sentences]
    starts = list(accumulate((len(own) for sentence in parts for own in sentence), initial=0))
    if starts[-1] == len(document.words):
        return document

    def moved(mention: Mention) -> Mention:
        covered = [new for old in mention.positions for new in range(starts[old], starts[old + 1])]
        head = None if mention.head is None else starts[mention.head]
        return Mention.covering(covered, head)._replace(kind=mention.kind)

    omissions.count_other_columns(document)
    return replace(
        document,
        sentences=tuple(tuple(word for own in sentence for word in own) for sentence in parts),
        entities=in_order(map(moved, entity) for entity in document.entities),
        empty_nodes=tuple(
            EmptyNode(starts[position], starts[governor], relation)
            for position, governor, relation in empty_nodes_of(document)
        ),
        soft_labels=(),
        source=None,
        text=None,
        offsets=(),
        paragraph_starts=(),
    )


def _parts(word: Word) -> list[Word]:
    texts = [word.text] if word.is_empty else _JOINT.split(word.text)
    return [Word(text, word.speaker, word.is_empty) for text in texts]
