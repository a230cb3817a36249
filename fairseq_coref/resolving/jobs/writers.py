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
from fairseq_coref.core.terminal import printable
from fairseq_coref.formats import FORMATS, conllu, jsonlines
from fairseq_coref.resolving import results
from fairseq_coref.resolving.pipeline import Resolved
from fairseq_coref.resolving.views import html
from fairseq_coref.resolving.views.chains import chains_text
from fairseq_coref.resolving.views.faults import find_faults

logger = logging.getLogger(__name__)


@dataclass
class Writer:
    format: str
    title: str = "Entities"
    language: str = "en"
    colour: bool = False
    many: bool = False  # whether documents need headings
    with_resolved_text: bool = False
    rewriting: dict[str, Any] = field(default_factory=dict)
    key: Mapping[str, Document] | None = None
    omissions: Omissions = field(default_factory=Omissions)
    _names: set[str] = field(default_factory=set)
    replaced_fields: set[str] = field(default_factory=set)

    def start(self) -> str:
        return html.page_start(self.title) if self.format == "html" else ""

    def end(self) -> str:
        return html.page_end() if self.format == "html" else ""

    @property
    def needs_distinct_names(self) -> bool:
        """A corpus cannot be read back if two of its documents have one name."""
        return self.format in ("conll", "conllu", "tags")

    def claim(self, name: str) -> None:
        if self.needs_distinct_names:
            if name in self._names:
                raise InputError(f"{name}: an earlier document has this name too. Rename one.")
            self._names.add(name)

    def write(self, resolved: Resolved, is_first: bool, entities_before: int) -> str:
        if self.format == "jsonl":
            return json.dumps(self.row(resolved), ensure_ascii=False) + "\n"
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
        if self.key is None:
            return html.section(name, result)
        return html.section(name, result, *find_faults(self.key, document))

    def _columns(self, resolved: Resolved, entities_before: int) -> Iterator[str]:
        if self.format == "conllu":
            return conllu.write([resolved.document], self.omissions, entities_before)
        return FORMATS[self.format].write([resolved.document], self.omissions)

    def _with_text(self, resolved: Resolved) -> Document:
        if resolved.document.text is not None:
            return resolved.document
        text = resolved.fields.get("text")
        plain = self.omissions.keep_plain_spans(resolved.document)
        return placed(plain, text if isinstance(text, str) else None)

    def row(self, resolved: Resolved) -> dict[str, Any]:
        document = self._with_text(resolved)
        result = results.Document(document, self.language)
        added = result.to_dict()
        if self.with_resolved_text:
            added["resolved_text"] = result.resolved_text(**self.rewriting)
            added["replacements"] = list(_with_new_offsets(result.replacements(**self.rewriting)))
        if resolved.document.text is not None:
            row = {"doc_key": resolved.document.key, **resolved.fields}
            for name in sorted(added.keys() & row.keys() - {"text"} - self.replaced_fields):
                logger.warning("%s: the input's field %r is replaced.", row["doc_key"], name)
                self.replaced_fields.add(name)
            return row | added
        row = jsonlines.to_row(document)
        if row.get("text", result.text) != result.text:
            row["source_text"] = row["text"]  # its tokens are not in it, so offsets cannot be
        return row | added | {"sentences": row["sentences"]}


def _with_new_offsets(replacements: list[results.Replacement]) -> Iterator[dict[str, Any]]:
    shift = 0
    for start, end, text in replacements:
        place = [start + shift, start + shift + len(text)]
        yield {"span": [start, end], "resolved_span": place, "text": text}
        shift += len(text) - (end - start)
