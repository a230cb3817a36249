"""Give a corpus document the text that its file has for it, or else one made of its words."""

import json
from dataclasses import replace
from pathlib import Path

from fairseq_coref.core.document import Document
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.core.placing import placed
from fairseq_coref.formats import character_rows, conllu
from fairseq_coref.formats.corpus_file import CorpusFile
from fairseq_coref.formats.text_file import ReadOptions


def with_text(document: Document, omissions: Omissions) -> Document:
    """And without what a text has no place for."""
    omissions.counts["mention heads"] += sum(
        mention.head is not None and mention.confidence is None for mention in document.mentions
    )
    texts = conllu.sentence_texts(document)
    document = omissions.drop_empty_nodes(document)
    if document.text is not None:
        return document
    if in_row := _in_row(document, omissions):
        return in_row
    omissions.counts["the speakers of words"] += sum(bool(w.speaker) for w in document.words)
    lines, offsets, start = [], [], 0
    for number, sentence in enumerate(document.sentences):
        given = texts[number] if len(texts) == len(document.sentences) else None
        own = placed(Document("", (sentence,)), given)
        lines.append(f"{own.text}\n")
        offsets += [(start + first, start + stop) for first, stop in own.offsets]
        start += len(lines[-1])
    return replace(document, text="".join(lines), offsets=tuple(offsets))


def _in_row(document: Document, omissions: Omissions) -> Document | None:
    source = document.source
    row = json.loads(source.lines[0]) if source and source.format == "jsonl" else {}
    if not source or not isinstance(row.get("text"), str):
        return None
    if (found := placed(document, row["text"])).text == row["text"]:
        return found
    # In markup, or where a line broke a word, only the row's own offsets place its mentions.
    if source.holds_entities and "char_clusters" in row and character_rows.agrees(row, document):
        file = CorpusFile(
            Path(source.path), list(source.lines), "jsonl", False, source.first_line - 1
        )
        return character_rows.with_mentions(file, 0, row, document, ReadOptions())
    omissions.counts["texts that do not hold their row's words"] += 1
    return None
