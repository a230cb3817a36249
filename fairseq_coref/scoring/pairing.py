"""Check that a key and a response are the same documents."""

import logging
import re
from collections.abc import Sequence

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.formats.original_text import with_text
from fairseq_coref.scoring.retokenizing import on_shared_offsets, on_shared_tokens

logger = logging.getLogger(__name__)


def pair_documents(
    key: Sequence[Document], response: Sequence[Document], by_characters: bool = False
) -> list[tuple[Document, Document]]:
    """Each key document with its response, in the key's order."""
    if len(key) == len(response) and (_are_unnamed(key) or _are_unnamed(response)):
        pairs = list(zip(key, response, strict=True))
    else:
        pairs = _pair_by_name(key, response)
    omissions = Omissions()
    pairs = [
        _by_characters(*pair, omissions) if by_characters or _were_cut_apart(*pair) else pair
        for pair in pairs
    ]
    omissions.warn("A comparison by characters")
    respelled = [place for pair in pairs for place in _compare_words(*pair)]
    if respelled:
        logger.warning(
            "%d word(s) are spelled differently in key and response. The first: %s.",
            len(respelled),
            respelled[0],
        )
    return pairs


def _by_characters(
    key: Document, response: Document, omissions: Omissions
) -> tuple[Document, Document]:
    if _marks_characters(key) or _marks_characters(response):
        key, response = (omissions.drop_empty_nodes(own) for own in (key, response))
        first, second = (with_text(own, Omissions()) for own in (key, response))
        if _spaced(first.text) == _spaced(second.text):
            return on_shared_offsets(first, second)
    return on_shared_tokens(key, response, omissions)


def _spaced(text: str | None) -> str:
    """WebAnno keeps the length of the white space between sentences, and not its kind."""
    return re.sub(r"[\s\u200e\u200f]", " ", text or "").rstrip()


def _marks_characters(document: Document) -> bool:
    return document.source is not None and document.text is not None


def _were_cut_apart(key: Document, response: Document) -> bool:
    """Where a corpus marks characters, its words are our own, and no fault if they differ."""
    if not (_marks_characters(key) or _marks_characters(response)):
        return False
    words = [[w.text for w in own.words if not w.is_empty] for own in (key, response)]
    return words[0] != words[1]


def _are_unnamed(documents: Sequence[Document]) -> bool:
    if len(documents) == 1 and documents[0].format in ("brat", "webanno"):
        return True  # its name is only that of its file
    return all(document.source and not document.source.names_document for document in documents)


def _spellings(document: Document) -> list[str]:
    """Other tools write the part into a jsonlines key even when it is 0."""
    return [f"{document.name}_{document.part}", f"{document.name}_{document.part:03d}"]


def _pair_by_name(
    key: Sequence[Document], response: Sequence[Document]
) -> list[tuple[Document, Document]]:
    unpaired = {document.key: document for document in response}
    found = {d.key: unpaired.pop(d.key) for d in key if d.key in unpaired}
    aliases = {alias: d.key for d in unpaired.values() for alias in _spellings(d)}
    for document in key:
        if document.key not in found:
            names = [*_spellings(document), aliases.get(document.key)]
            name = next((name for name in names if name in unpaired), None)
            if name is None:
                other = f" It has {next(iter(unpaired))!r}." if unpaired else ""
                raise InputError(
                    f"{document.place()}: the response has no document {document.key!r}.{other}"
                )
            found[document.key] = unpaired.pop(name)
    for document in unpaired.values():
        raise InputError(f"{document.place()}: the key has no document {document.key!r}.")
    return [(document, found[document.key]) for document in key]


def _compare_words(key: Document, response: Document) -> list[str]:
    """The places where the spelling differs. Empty nodes may differ freely."""
    in_key, in_response = (
        [position for position, word in enumerate(document.words) if not word.is_empty]
        for document in (key, response)
    )
    differences = [
        f"{key.words[i].text!r} at {key.place(i)} and {response.words[j].text!r} at "
        f"{response.place(j)}"
        for i, j in zip(in_key, in_response, strict=False)
        if key.words[i].text != response.words[j].text
    ]
    if len(in_key) != len(in_response):
        where = f"They first differ in {differences[0]}" if differences else "One ends early"
        raise InputError(
            f"document {key.key!r} has {len(in_key)} words at {key.place()} but "
            f"{len(in_response)} at {response.place()}. {where}. "
            "For two tokenizations of one text, score with --by-characters."
        )
    return differences
