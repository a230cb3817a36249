"""Register the tokenizer and aligned BPE with fairseq."""

from dataclasses import dataclass, field
from pathlib import Path

from fairseq.data.encoders import register_bpe, register_tokenizer
from fairseq.dataclass import FairseqDataclass

from fairseq_coref.core.errors import InputError
from fairseq_coref.core.pieces import CONTINUES
from fairseq_coref.data.sequences.aligned_bpe import AlignedBpe


@dataclass
class MosesConfig(FairseqDataclass):
    moses_language: str = field(default="en", metadata={"help": "language code, such as eu"})


@register_tokenizer("coref_moses", dataclass=MosesConfig)
class MosesPlugin:
    def __init__(self, cfg: MosesConfig) -> None:
        from fairseq_coref.text.raw import TextSplitter  # sacremoses is slow to import

        self._splitter = TextSplitter(cfg.moses_language)

    def sentences(self, text: str) -> list[list[str]]:
        return [[token.text for token in own] for own in self._splitter.for_text(text).split(text)]

    def encode(self, text: str) -> str:
        return " ".join(word for sentence in self.sentences(text) for word in sentence)

    def decode(self, text: str) -> str:
        """Unchanged: fairseq passes tags through here too, and detokenizing would join them."""
        return text


@dataclass
class AlignedBpeConfig(FairseqDataclass):
    aligned_bpe_codes: str = field(default="", metadata={"help": "by default DATA/bpe.codes"})


@register_bpe("aligned_bpe", dataclass=AlignedBpeConfig)
class AlignedBpePlugin:
    def __init__(self, cfg: AlignedBpeConfig) -> None:
        codes = Path(cfg.aligned_bpe_codes)
        if not codes.is_file():
            raise InputError("--bpe aligned_bpe needs --aligned-bpe-codes DATA/bpe.codes.")
        self.bpe = AlignedBpe(codes.read_text(encoding="utf-8"))

    def encode(self, text: str) -> str:
        return " ".join(self.bpe.segment(text.split())[0])

    def decode(self, text: str) -> str:
        return text.replace(f"{CONTINUES} ", "")
