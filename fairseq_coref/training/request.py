"""What a user asked `train` for."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from fairseq_coref.document import Document
from fairseq_coref.errors import InputError
from fairseq_coref.model_folder import WEIGHTS, read_config


@dataclass(frozen=True)
class Request:
    """None leaves a setting to its default, or to the model in `init`."""

    arch: str | None = None
    encoder: str | None = None
    adapter_rank: int | None = None
    frozen_layers: int | None = None
    init: str | None = None
    epochs: int | None = None
    seed: int = 1
    sentences: int | None = None
    bpe: int | None = None
    compact: bool = False
    fairseq_flags: tuple[str, ...] = ()

    def architecture(self) -> str:
        """The architecture to train, once the settings are known to suit it."""
        arch = self.arch or "pointer"
        if self.init:
            config = read_config(Path(self.init))
            arch = config.arch
            inherited = config.settings | {"arch": arch}
            for name in ("arch", "encoder", "adapter_rank", "frozen_layers", "sentences", "bpe"):
                if getattr(self, name) not in (None, inherited.get(name)):
                    raise InputError(f"{_flag(name)} comes from the --init model. Leave it out.")
        for name in (
            ("sentences", "bpe")
            if arch == "pointer"
            else ("encoder", "adapter_rank", "frozen_layers")
        ):
            if getattr(self, name) is not None:
                raise InputError(f"{_flag(name)} does not apply to --arch {arch}.")
        return arch

    def identity(self, subsets: Mapping[str, Sequence[Document]]) -> dict[str, Any]:
        """All that must be the same for a run to be resumed."""
        data = hashlib.sha256()
        for name, documents in subsets.items():
            for document in documents:
                words = [[word[:3] for word in sentence] for sentence in document.sentences]
                data.update(json.dumps([name, document.scheme, words, document.entities]).encode())
        identity = asdict(self) | {"fairseq_flags": list(self.fairseq_flags)}
        del identity["compact"]  # only storing the result depends on it
        if self.init:
            with (Path(self.init) / WEIGHTS).open("rb") as weights:
                identity["init"] = hashlib.file_digest(weights, "sha256").hexdigest()
        return identity | {"data": data.hexdigest()}


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
