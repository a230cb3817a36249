"""Read an encoder's files without transformers, where that is known to give the same."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tokenizers import Tokenizer
from torch import Tensor

from fairseq_coref.core.files import read_json
from fairseq_coref.networks.encoder.fast import is_supported
from fairseq_coref.networks.model_folder import ENCODER, has_own_encoder
from fairseq_coref.networks.weights import read_weights

# transformers may overrule a hub's tokenizer.json. For these, the bundled models', it does not.
_CHECKED = (
    "FacebookAI/roberta-base",
    "FacebookAI/roberta-large",
    "FacebookAI/xlm-roberta-base",
    "sentence-transformers/all-MiniLM-L6-v2",
)
_USUAL_SYMBOLS = {"cls": "<s>", "sep": "</s>", "pad": "<pad>", "unk": "<unk>", "mask": "<mask>"}


class EncoderFiles(NamedTuple):
    folder: Path

    @classmethod
    def of_model(cls, model: Path, name: str, revision: str | None) -> "EncoderFiles | None":
        """Those in a model folder, which transformers wrote, or else in the hub's cache."""
        if has_own_encoder(model):
            return cls(model / ENCODER)
        if name not in _CHECKED or not revision or Path(name).is_dir():
            return None
        from huggingface_hub.constants import HF_HUB_CACHE

        # The cache's documented layout. The client's own look-up imports its whole HTTP stack.
        return cls(Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots", revision))

    def are_readable(self, with_weights: bool) -> bool:
        needed = ["config.json", "tokenizer.json", "tokenizer_config.json"]
        needed += ["model.safetensors"] * with_weights
        if not all((self.folder / name).is_file() for name in needed):
            return False
        # Old checkpoints call a norm's weight "gamma".
        is_recent = not with_weights or "embeddings.LayerNorm.weight" in self.weights()
        return is_supported(self.config()) and is_recent

    def config(self) -> dict[str, Any]:
        return read_json(self.folder / "config.json")

    def weights(self) -> dict[str, Tensor]:
        """The file stays in memory while any of its tensors does. So the table of words, which
        is kept and of which few rows are read, has a mapping of its own."""
        layers, words = (read_weights(self.folder / "model.safetensors") for _ in range(2))
        stored = layers | {name: own for name, own in words.items() if "word_embeddings" in name}
        return {name.removeprefix("roberta."): tensor for name, tensor in stored.items()}

    def tokenizer(self) -> "_Tokenizer":
        return _Tokenizer(self.folder)


class _Tokenizer:
    """As much of transformers' interface as `inputs` uses."""

    def __init__(self, folder: Path) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # the library raises nothing narrower
            raise ValueError(error) from None
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True
        named = read_json(folder / "tokenizer_config.json")
        for role, usual in _USUAL_SYMBOLS.items():
            symbol = named.get(f"{role}_token", usual)
            setattr(self, f"{role}_token_id", self._tokenizer.token_to_id(symbol))

    def __call__(self, texts: Sequence[str], **_: Any) -> dict[str, list[list[int]]]:
        encode = self._tokenizer.encode
        return {"input_ids": [encode(text, add_special_tokens=False).ids for text in texts]}
