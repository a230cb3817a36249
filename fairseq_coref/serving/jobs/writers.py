"""One resolved document as text, in each output format."""

import json
import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.core.placing import placed
from fairseq_coref.core.terminal import harmless, printable
from fairseq_coref.formats import FORMATS, conllu, jsonlines
from fairseq_coref.formats.tool_files import TOOLS, ToolFiles, files_of
from fairseq_coref.resolving import results
from fairseq_coref.resolving.pipeline import Resolved
from fairseq_coref.resolving.zeros import dropped_words
from fairseq_coref.text.head_rules import with_guessed_heads
from fairseq_coref.text.language import AUTO
from fairseq_coref.writing.characters import network
from fairseq_coref.writing.chunks.fields import ChunkFields
from fairseq_coref.writing.chunks.passages import MAX_WORDS
from fairseq_coref.writing.resolved.editing import Replacement, apply
from fairseq_coref.writing.views import cast_table, html
from fairseq_coref.writing.views.chains import chains_text
from fairseq_coref.writing.views.faults import find_faults

logger = logging.getLogger(__name__)


@dataclass
class Writer:
    format: str
    title: str = "Entities"
    language: str = "en"
    colour: bool = False
    to_terminal: bool = False
    many: bool = False  # whether documents need headings
    with_resolved_text: bool = False
    with_zeros: bool = False
    rewriting: dict[str, Any] = field(default_factory=dict)
    chunk_words: int = MAX_WORDS
    chunk_names: str | None = None
    key: Mapping[str, Document] | None = None
    tool_files: ToolFiles | None = None
    omissions: Omissions = field(default_factory=Omissions)
    _names: set[str] = field(default_factory=set)
    _long_fields: set[str] = field(default_factory=set)
    replaced_fields: set[str] = field(default_factory=set)

    def start(self) -> str:
        if self.format == "characters" and not self.to_terminal:
            return cast_table.HEADER
        if self.format == "network":
            return network.START
        language = "" if self.language == AUTO else self.language  # each section has its own
        return html.page_start(self.title, language) if self.format == "html" else ""

    def end(self) -> str:
        return (
            html.page_end() if self.format == "html" else network.END * (self.format == "network")
        )

    @property
    def needs_distinct_names(self) -> bool:
        """A corpus cannot be read back if two of its documents have one name."""
        return self.format in ("conll", "conllu", "tags", *TOOLS)

    def claim(self, name: str) -> None:
        if self.needs_distinct_names:
            if name in self._names:
                raise InputError(f"{name}: an earlier document has this name too. Rename one.")
            self._names.add(name)

    def write(self, resolved: Resolved, is_first: bool, entities_before: int) -> str:
        written = self._write(resolved, is_first, entities_before)
        has_own_colours = self.format in ("text", "characters")
        return harmless(written) if self.to_terminal and not has_own_colours else written

    def _write(self, resolved: Resolved, is_first: bool, entities_before: int) -> str:
        if self.format in ("jsonl", "chunks", "profiles"):
            many = self.chunk_rows if self.format == "chunks" else self._profile_rows
            rows = [self.row(resolved)] if self.format == "jsonl" else many(resolved)
            return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        if self.tool_files:
            return json.dumps(self.tool_files.of(resolved.document, self.omissions)) + "\n"
        if self.format in TOOLS:
            return "".join(files_of(self.format, resolved.document, self.omissions).values())
        if self.format in FORMATS:
            return "".join(f"{line}\n" for line in self._columns(resolved, entities_before))
        name, gap = resolved.document.key, "" if is_first else "\n"
        document = self._with_text(resolved)
        result = results.Document(document, self.language)
        if self.format == "text":
            heading = f"== {printable(name)}\n" if self.many else ""
            return gap + heading + chains_text(result, self.colour)
        if self.format == "resolved":
            return gap + result.resolved_text(**self.rewriting).removesuffix("\n") + "\n"
        if self.format == "characters":
            if self.to_terminal:
                return gap + cast_table.aligned(name, result)
            return cast_table.tab_separated(name, result)
        if self.format == "network":
            names = {n: own.name for n, own in enumerate(result.entities) if own.profile}
            return network.graphml(result._namer.text, names, name, entities_before)
        if self.key is None:
            return html.section(name, result)
        return html.section(name, result, *find_faults(self.key, document))

    def _columns(self, resolved: Resolved, entities_before: int) -> Iterator[str]:
        if self.format == "conllu":
            return conllu.write(
                [with_guessed_heads(resolved.document)],
                self.omissions,
                entities_before,
                self.with_zeros,
            )
        return FORMATS[self.format].write([resolved.document], self.omissions)

    def _with_text(self, resolved: Resolved) -> Document:
        if resolved.document.text is not None:
            return resolved.document
        text = resolved.fields.get("text")
        plain = self.omissions.keep_plain_spans(resolved.document)
        return placed(plain, text if isinstance(text, str) else None)

    def result(self, resolved: Resolved) -> results.Document:
        return results.Document(self._with_text(resolved), self.language)

    def row(self, resolved: Resolved) -> dict[str, Any]:
        dropped = tuple(dropped_words(resolved.document)) if self.with_zeros else None
        if dropped:
            resolved = resolved._replace(document=Omissions().drop_empty_nodes(resolved.document))
        document = self._with_text(resolved)
        result = results.Document(document, self.language, dropped)
        added = result.to_dict() | jsonlines.cuts_of(document)
        if self.language == AUTO and "language" not in resolved.fields:
            added["language"] = result.language
        if self.with_resolved_text:
            changes = result.replacements(**self.rewriting)
            added["resolved_text"] = apply(result.text, changes, 0, len(result.text))
            added["replacements"] = list(_with_new_offsets(changes))
        if resolved.document.text is not None and resolved.document.source is None:
            return self._merged({"doc_key": resolved.document.key, **resolved.fields}, added)
        row = jsonlines.to_row(document)
        if (given := resolved.fields.get("text", result.text)) != result.text:
            row["source_text"] = given  # its tokens are not in it, so offsets cannot be
        return row | added | {"sentences": row["sentences"]}

    def chunk_rows(self, resolved: Resolved) -> list[dict[str, Any]]:
        result, key = self.result(resolved), resolved.document.key
        fields = ChunkFields(
            {
                name: value
                for name, value in resolved.fields.items()
                if name not in ("messages", "sentences", "clusters") and value != result.text
            }
        )
        for name in sorted(fields.too_long - self._long_fields):
            logger.warning("%s: the field %r is too long to repeat in each chunk.", key, name)
            self._long_fields.add(name)
        chunks = result.chunks(self.chunk_words, names=self.chunk_names, **self.rewriting)
        return [
            self._merged(
                {"doc_key": key, **fields.of(own.start_char, own.end_char)},
                {"chunk": number, **own.to_dict()},
            )
            for number, own in enumerate(chunks)
        ]

    def _profile_rows(self, resolved: Resolved) -> list[dict[str, Any]]:
        entities = enumerate(self.result(resolved).entities)
        return [
            {"doc_key": resolved.document.key, "cluster": number, "mentions": len(entity.mentions)}
            | entity.profile.to_dict()
            for number, entity in sorted(entities, key=lambda pair: -len(pair[1].mentions))
            if entity.profile
        ]

    def _merged(self, row: dict[str, Any], added: dict[str, Any]) -> dict[str, Any]:
        for name in sorted(added.keys() & row.keys() - {"text"} - self.replaced_fields):
            logger.warning("%s: the input's field %r is replaced.", row["doc_key"], name)
            self.replaced_fields.add(name)
        return row | added


def _with_new_offsets(replacements: list[Replacement]) -> Iterator[dict[str, Any]]:
    shift = 0
    for start, end, text in replacements:
        place = [start + shift, start + shift + len(text)]
        yield {"span": [start, end], "resolved_span": place, "text": text}
        shift += len(text) - (end - start)
