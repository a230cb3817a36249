"""`fairseq-coref label`: raw text to a corpus that a student can train on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.data.augment.artificial import Grouper, confident_part
from fairseq_coref.formats.inputs import Input, Inputs
from fairseq_coref.resolving.pipeline import Resolved
from fairseq_coref.serving.jobs.writers import Writer
from fairseq_coref.text.intake import in_language, take_in
from fairseq_coref.text.raw import TextSplitter, splitter_of


def as_documents(
    inputs: Iterable[Input | InputError], splitter: TextSplitter, sentences: int | None
) -> Inputs:
    """Split into words and, given a number of `sentences`, regrouped."""
    grouper = Grouper(sentences) if sentences else None
    for item in inputs:
        try:
            if isinstance(item, InputError):
                raise item
            name, content = item.name, item.content
            language = item.own_language(splitter.language)
            if isinstance(content, Document):
                whole = in_language(content, language)
            else:  # a corpus from here on, with its scheme's singletons
                own = splitter_of(language)
                whole = replace(take_in(name, content, own), text=None, offsets=())
        except InputError as error:
            yield error
            continue
        yield from (Input(d.key, d) for d in (grouper.add(whole) if grouper else [whole]))
    yield from (Input(d.key, d) for d in (grouper.rest() if grouper else []))


def first_words(inputs: Inputs, words: int) -> Inputs:
    """Whole documents, until they reach this many words."""
    for item in inputs:
        yield item
        if isinstance(item, Input) and isinstance(item.content, Document):
            words -= len(item.content.words)
        if words <= 0:
            return


@dataclass
class LabelWriter(Writer):
    min_confidence: float = 0.0
    resumed: bool = False  # the counts are then of this run alone
    sentences_read: int = 0
    sentences_kept: int = 0

    @property
    def needs_distinct_names(self) -> bool:
        return True

    def end(self) -> str:
        if not self.sentences_kept and not self.resumed:
            raise InputError("no sentence was kept. Check the input, or lower --min-confidence.")
        return ""

    def write(self, resolved: Resolved, is_first: bool, entities_before: int) -> str:
        kept = confident_part(resolved.document, self.min_confidence)
        self.sentences_read += len(resolved.document.sentences)
        self.sentences_kept += len(kept.sentences)
        lines = self._columns(resolved._replace(document=kept), entities_before)
        return "".join(f"{line}\n" for line in lines) if kept.sentences else ""
