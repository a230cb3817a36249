"""Fixed word vectors.

They are no part of a network's state, so that it can be fine-tuned with another vocabulary.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import save
from torch import Tensor, nn

from fairseq_coref.core.errors import reported_as_damaged
from fairseq_coref.core.files import read_json, write_json
from fairseq_coref.networks.weights import read_weights

_WORDS, _VECTORS = "words.json", "words.safetensors"


class WordTable(NamedTuple):
    words: Sequence[str]
    vectors: Tensor  # [words, size], of unit length

    @classmethod
    def of(cls, vectors: Mapping[str, Any]) -> "WordTable":
        stacked = torch.from_numpy(np.stack(list(vectors.values())))
        return cls(list(vectors), nn.functional.normalize(stacked))

    @classmethod
    def load(cls, folder: Path) -> "WordTable":
        with reported_as_damaged(folder):
            table = cls(read_json(folder / _WORDS), read_weights(folder / _VECTORS)["vectors"])
            if len(table.words) != len(table.vectors):
                raise ValueError(f"{_WORDS} does not fit {_VECTORS}")
        return table

    def save(self, folder: Path) -> None:
        write_json(folder / _WORDS, list(self.words))
        (folder / _VECTORS).write_bytes(save({"vectors": self.vectors}))
