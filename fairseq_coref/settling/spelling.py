"""A mention's words as plain text, free of the line breaks and markup that its source has."""

from itertools import pairwise

from fairseq_coref.core.document import Document, Mention


def spelled(document: Document, mention: Mention) -> str:
    positions = mention.positions
    parts = [document.words[positions[0]].text]
    for before, position in pairwise(positions):
        parts += [gap_between(document, before, position), document.words[position].text]
    return "".join(parts)


def gap_between(document: Document, before: int, position: int) -> str:
    """A space or nothing. Where words between are left out, any space among them counts."""
    if position > before + 1 and document.words[position].text in (",", "'s", "\u2019s"):
        return ""
    return " " if any(is_spaced(document, own) for own in range(before, position)) else ""


def is_spaced(document: Document, position: int) -> bool:
    """Whether a space follows a word. Given tokens show that only by their places in the text."""
    own = document.offsets[position : position + 2]
    return document.words[position].space_after and not (len(own) == 2 and own[0][1] == own[1][0])
