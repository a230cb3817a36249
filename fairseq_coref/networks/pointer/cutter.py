"""Cut the words in which a mention starts or ends, and give each piece a vector.

The encoder reads whole words, so one reading serves to find the cuts and to link the pieces. Cuts
fall between characters, since a vocabulary has one subword for the commonest cases, such as "dele".
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, chain
from zlib import crc32

import torch
from torch import Tensor, nn

from fairseq_coref.core.cuts import cut_at, cut_off_words, pieces_of_words
from fairseq_coref.core.document import Document, end_to_end
from fairseq_coref.core.placing import placed
from fairseq_coref.networks.encoder.reader import zero_embedding
from fairseq_coref.networks.settings import PointerSettings
from fairseq_coref.text.cues import normalize

_LONGEST_WORD = 40  # characters
_ROWS, _SIZE = 2**14, 32
_SPELLING_SCALE = 10  # most spellings are rare, and must be learned from a few updates
_SPELLINGS_OF_A_PLACE = 7
_WORDS_AT_ONCE = 2048


class WordCutter(nn.Module):
    def __init__(self, settings: PointerSettings) -> None:
        super().__init__()
        size = settings.word_size
        self.spellings = zero_embedding(_ROWS, _SIZE)  # so one that was never seen says nothing
        self.context = nn.Sequential(nn.Dropout(settings.dropout), nn.Linear(size, _SIZE))
        self.score = nn.Linear(_SIZE, 1)
        nn.init.constant_(self.score.bias, -6.0)  # few places are cut
        self.piece = nn.Sequential(nn.Linear(size + _SIZE, size), nn.GELU(), nn.Linear(size, size))
        self.norm = nn.LayerNorm(size)

    def fill_in(self, documents: Sequence[Document], whole: Tensor) -> Tensor:
        """[words, word_size], from the vectors of whole words. A first piece keeps its word's."""
        if not any(map(cut_off_words, documents)):
            return whole
        texts = [word.text for document in documents for word in document.words]
        rows, later = [0] * len(texts), list[int]()
        for row, pieces in enumerate(_pieces(documents)):
            later += pieces[1:]
            for position in pieces:
                rows[position] = row
        index = torch.tensor(later, dtype=torch.long, device=whole.device)
        words = whole[index.new_tensor(rows)]
        spelled = self.spellings(index.new_tensor([_row("piece", texts[own]) for own in later]))
        change = self.piece(torch.cat([words[index], _SPELLING_SCALE * spelled], -1))
        return words.index_copy(0, index, self.norm(words[index] + change))

    def forward(self, texts: Sequence[str], words: Tensor) -> Tensor:
        """A logit for each of the `_places` of each word, in order."""
        each = list(map(_spellings, texts))
        rows = torch.tensor(list(chain(*each)), dtype=torch.long, device=words.device)
        spelled = self.spellings(rows.view(-1, _SPELLINGS_OF_A_PLACE)).sum(1)
        context = self.context(words).repeat_interleave(rows.new_tensor(list(map(len, each))), 0)
        return self.score(nn.functional.gelu(context + _SPELLING_SCALE * spelled))[:, 0]

    def loss(self, documents: Sequence[Document], words: Tensor) -> Tensor:
        """`words` are filled in already."""
        given = [word.text for document in documents for word in document.words]
        firsts, texts, is_cut = [], [], list[bool]()
        for pieces in _pieces(documents):
            firsts.append(pieces[0])
            texts.append("".join(given[own] for own in pieces))
            cuts = set(accumulate(len(given[own]) for own in pieces))
            is_cut += (place in cuts for place in _places(texts[-1]))
        return nn.functional.binary_cross_entropy_with_logits(
            self(texts, words[firsts]), words.new_tensor(is_cut), reduction="sum"
        )

    def propose(
        self, documents: Sequence[Document], words: Tensor
    ) -> tuple[list[Document], Tensor]:
        """The documents with their cuts, and their words. Only raw text is cut."""
        each = words.split([len(document.words) for document in documents])
        cut = [
            self._cut(document, own) if document.may_be_cut else document
            for document, own in zip(documents, each, strict=True)
        ]
        vectors = (
            own if new is old else self.fill_in([new], own)
            for old, new, own in zip(documents, cut, each, strict=True)
        )
        return cut, torch.cat(list(vectors))

    def _cut(self, document: Document, words: Tensor) -> Document:
        if document.text is None:
            return replace(self._cut(placed(document), words), text=None, offsets=())
        edges = list(self._edges(document, words))
        return cut_at(document, edges) if edges else document

    def _edges(self, document: Document, words: Tensor) -> Iterator[int]:
        for first in range(0, len(words), _WORDS_AT_ONCE):
            block = slice(first, first + _WORDS_AT_ONCE)
            texts = [word.text for word in document.words[block]]
            is_cut = iter((self(texts, words[block]) > 0).tolist())
            for text, (start, end) in zip(texts, document.offsets[block], strict=True):
                edges = [start + place for place in _places(text) if next(is_cut)]
                # Markup, or a line's end, may spell a word in other characters than its own.
                if edges and (document.text or "")[start:end] == text:
                    yield from edges


def _pieces(documents: Sequence[Document]) -> Iterator[list[int]]:
    """Of each whole word, in documents that are end to end."""
    for document, offset in end_to_end(documents):
        for pieces in chain(*pieces_of_words(document)):
            yield [offset + position for position in pieces]


def _places(word: str) -> range:
    return range(1, len(word) if len(word) <= _LONGEST_WORD else 0)


@lru_cache(maxsize=50_000)
def _spellings(word: str) -> list[list[int]]:
    """For each place, the rows of what stands on its two sides."""
    sides = ((normalize(word[:place]), normalize(word[place:])) for place in _places(word))
    return [
        [
            _row("before", left),
            _row("after", right),
            _row("last", left[-1:]),
            _row("next", right[:1]),
            _row("last two", left[-2:]),
            _row("next two", right[:2]),
            _row("ending", f"{left[-1:]} {right}"),
        ]
        for left, right in sides
    ]


def _row(kind: str, spelling: str) -> int:
    return crc32(f"{kind} {normalize(spelling).lower()}".encode()) % _ROWS
