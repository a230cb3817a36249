"""Decide which documents are parsed. torch is imported only for those."""

from dataclasses import replace

from fairseq_coref.core.document import Document
from fairseq_coref.text.detection import foreign_language


def with_grammar(document: Document, language: str) -> Document:
    """A corpus may pass for English only because nobody named its language, so its words decide."""
    document = document if document.language else replace(document, language=language)
    if document.grammar or document.language != "en" or foreign_language(document.words):
        return document
    from fairseq_coref.networks.grammar.parser import parsed

    return parsed(document)
