"""The head word of a mention."""

import math

from fairseq_coref.core.document import ROOT, Document, Mention


def head_of(mention: Mention, document: Document) -> int | None:
    """The head that the file gave, else the mention's highest word in the tree, else None."""
    if mention.head is not None:
        return mention.head
    words = document.words
    positions = mention.positions
    overt = [position for position in positions if not words[position].is_empty]
    if not overt:
        return positions[0]
    if any(words[position].parent is None for position in overt):
        return None
    inside = set(overt)
    tops = [position for position in overt if words[position].parent not in inside] or overt
    return tops[0] if len(tops) == 1 else min(tops, key=lambda top: _depth(top, document))


def with_heads(document: Document) -> Document:
    """With the tree's heads stored in the mentions, for passages that will have no tree."""
    if all(word.parent is None for word in document.words):
        return document
    return document.with_entities(
        [mention._replace(head=head_of(mention, document)) for mention in entity]
        for entity in document.entities
    )


def _depth(position: int, document: Document) -> float:
    seen = set()
    parent = document.words[position].parent
    while parent is not None and parent != ROOT:
        if parent in seen:
            return math.inf  # a cycle never reaches the root
        seen.add(parent)
        parent = document.words[parent].parent
    return len(seen)
