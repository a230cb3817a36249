"""How words and tags become a sequence model's symbols. DATA and model folders both store it."""

import hashlib
import json
import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from fairseq_coref.core.files import read_lines, write_lines
from fairseq_coref.core.tags import NO_MENTION, parse_tag
from fairseq_coref.data.sequences.aligned_bpe import AlignedBpe
from fairseq_coref.data.subset import Example

logger = logging.getLogger(__name__)

_SOURCE_FILE, _TAGS_FILE, _CODES_FILE = "dict.source.txt", "dict.tags.txt", "bpe.codes"
_RESERVED = re.compile(r"^<(?=(/?s|pad|unk)>$)|^#(?=fairseq:)|%(?=[0-9A-F]{2})|[\s\ufeff\0]")


def source_symbol(piece: str) -> str:
    """A piece with no white space in it, and distinct from fairseq's own symbols."""
    return _RESERVED.sub(lambda match: quote(match[0]), piece) or "%00%00"


@dataclass(frozen=True)
class Vocabulary:
    """Symbols with their counts in training, most frequent first."""

    source: dict[str, int]
    tags: dict[str, int]
    bpe: AlignedBpe

    @classmethod
    def count(
        cls, examples: Iterable[Example], bpe: AlignedBpe, cap: int | None = None
    ) -> "Vocabulary":
        pieces, tags = Counter[str](), Counter({NO_MENTION: 0})
        for example in examples:
            pieces.update(example.pieces)
            tags.update(example.tags)
        # Constrained decoding must be able to close any bracket by itself.
        labels = sorted({bracket.label for tag in tags for bracket in parse_tag(tag)})
        tags.update({f"{label})": 0 for label in labels})
        source = {source_symbol(piece): count for piece, count in pieces.most_common(cap)}
        return cls(source, dict(tags.most_common()), bpe)

    def warn_of_unknown(self, examples: Sequence[Example]) -> None:
        """For training on in a vocabulary that was made for other data."""
        tags = [tag in self.tags for example in examples for tag in example.tags]
        if not all(tags):
            logger.warning(
                "%d of %d training tags are not in the vocabulary, and cannot be learned.",
                tags.count(False),
                len(tags),
            )
        pieces = Counter(piece for example in examples for piece in example.pieces)
        if unknown := sum(
            n for piece, n in pieces.items() if source_symbol(piece) not in self.source
        ):
            logger.info(
                "%d of %d training tokens are not in the vocabulary.", unknown, pieces.total()
            )

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        source, tags = (
            {symbol: int(count) for symbol, count in map(str.split, read_lines(folder / name))}
            for name in (_SOURCE_FILE, _TAGS_FILE)
        )
        return cls(source, tags, AlignedBpe((folder / _CODES_FILE).read_text(encoding="utf-8")))

    def save(self, folder: Path) -> None:
        for name, counts in ((_SOURCE_FILE, self.source), (_TAGS_FILE, self.tags)):
            write_lines(folder / name, (f"{symbol} {count}" for symbol, count in counts.items()))
        (folder / _CODES_FILE).write_text(self.bpe.codes, encoding="utf-8")

    @property
    def fingerprint(self) -> str:
        symbols = json.dumps([list(self.source), list(self.tags)])
        return hashlib.sha256(symbols.encode()).hexdigest()
