"""The lines that `fairseq-interactive` reads. Each is one window."""

from collections.abc import Sequence
from typing import Any

from fairseq.data import data_utils

from fairseq_coref.core.document import Document, Word
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.core.pieces import CONTINUES
from fairseq_coref.data.sequences.encoding import Encoding
from fairseq_coref.data.sequences.parallel_files import tokens_of
from fairseq_coref.data.sequences.vocabulary import source_symbol
from fairseq_coref.data.subset import Subset
from fairseq_coref.plugin.datasets.dictionaries import SourceDictionary, TagDictionary
from fairseq_coref.plugin.datasets.passages import WindowDataset
from fairseq_coref.plugin.tokenizers import MosesPlugin


def line_document(line: str, tokenizer: Any, is_in_pieces: bool) -> Document:
    """Only our own tokenizer finds sentences."""
    if is_in_pieces:
        line = line.replace(f"{CONTINUES} ", "")
    if isinstance(tokenizer, MosesPlugin):
        sentences = tokenizer.sentences(line)
    else:
        sentences = [tokens_of(tokenizer.encode(line) if tokenizer else line)]
    return Document("a line", tuple(tuple(map(Word, own)) for own in sentences if own))


class LineDataset(WindowDataset):
    """fairseq passes on only the source tokens of a batch, so the whole is kept as `latest`."""

    latest: dict[str, Any]

    def __init__(
        self,
        lines: Sequence[Document],
        encoding: Encoding,
        source: SourceDictionary,
        tags: TagDictionary,
    ) -> None:
        layout, bpe = encoding.layout._replace(sentences=None), encoding.vocabulary.bpe
        super().__init__(Subset.split("the input", lines, layout, bpe, Omissions()), source, tags)
        self._source = source

    def collater(self, indices: Sequence[int]) -> dict[str, Any]:
        self.latest = super().collater(indices)
        examples = [self.subset.examples[index] for index in indices]
        spelled = [self._source.spell(map(source_symbol, own.pieces)) for own in examples]
        shown = {"src_tokens": data_utils.collate_tokens(spelled, self._source.pad())}
        return {
            "id": self.latest["id"].new_tensor([own.document for own in examples]),
            "net_input": self.latest["net_input"] | shown,
        }
