"""The last turn of a chat, with a name for each thing that only an earlier turn names."""

from fairseq_coref.core import document as core
from fairseq_coref.resolving.results import Document, Entity, Mention
from fairseq_coref.writing.resolved.editing import Replacement, apply
from fairseq_coref.writing.resolved.rewriting import RewriteOptions, Rewriter


def standalone(document: core.Document, last_turn: str, language: str) -> str:
    """A search gains nothing from a pronoun, so even a doubtful name is put in."""
    result = Document(document, language)
    text, is_english = result.text, result.language == "en"
    start = len(text) - len(last_turn)
    options = RewriteOptions(0, descriptions=is_english, annotate=not is_english)
    changes = Rewriter(result._namer, options).changes()
    edits = {document.characters(target.mention): own for target, own in changes}
    chosen: dict[int, Replacement] = {}
    for entity in result.entities:
        here = [own for own in entity.mentions if own.start_char >= start]
        if here and len(here) < len(entity.mentions):
            first = here[0]
            own = edits.get((first.start_char, first.end_char)) or _in_full(first, entity)
            chosen |= {edit.start_char: edit for edit in own if edit.start_char >= start}
    return apply(text, _apart(sorted(chosen.values())), start, len(text))


def _in_full(mention: Mention, entity: Entity) -> list[Replacement]:
    """The whole name, for a part of it."""
    is_part = mention.text in entity.aliases and {*mention.text.split()} < {*entity.name.split()}
    return [Replacement(mention.start_char, mention.end_char, entity.name)] * is_part


def _apart(edits: list[Replacement]) -> list[Replacement]:
    kept: list[Replacement] = []
    for edit in edits:
        if not kept or kept[-1].end_char <= edit.start_char:
            kept.append(edit)
    return kept
