"""What a user asked `train` for."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError, flag
from fairseq_coref.data.preparation import Preparation
from fairseq_coref.data.sequences.choices import ENCODING_CHOICES
from fairseq_coref.networks.model_folder import read_config, weights_digest
from fairseq_coref.resolving.architectures import ARCHITECTURES, Architecture, architecture_of

_INHERITED = (
    "arch",
    "encoder",
    "encoder_layers",
    "adapter_rank",
    "frozen_layers",
    *ENCODING_CHOICES,
)
_PARTICULAR = sorted({name for own in ARCHITECTURES.values() for name in own.training_options})


@dataclass(frozen=True)
class Request:
    """None leaves a setting to its default, or to the model in `init`."""

    arch: str | None = None
    encoder: str | None = None
    encoder_layers: int | None = None
    adapter_rank: int | None = None
    frozen_layers: int | None = None
    word_vectors: str | None = None
    given_mentions: bool = False
    init: str | None = None
    epochs: int | None = None
    processes: int | None = None
    folds: int | None = None
    compact: bool = False
    device: str | None = None
    fairseq_flags: tuple[str, ...] = ()
    preparation: Preparation = field(default_factory=Preparation)

    def chosen(self) -> dict[str, Any]:
        """The settings that are not left at their default."""
        own = {f.name: getattr(self, f.name) for f in fields(self) if f.name != "preparation"}
        return {name: value for name, value in own.items() if value} | self.preparation.chosen()

    def architecture(self) -> Architecture:
        """The architecture to train, once the settings are known to suit it."""
        arch, chosen = self.arch or "pointer", self.chosen()
        if self.init:
            arch, settings = read_config(Path(self.init))
            if not architecture_of(Path(self.init)).is_trained:
                raise InputError(f"--init needs a trained model, and {arch} has no weights.")
            for name, value in chosen.items():
                if name in _INHERITED and value != (settings | {"arch": arch}).get(name):
                    raise InputError(f"{flag(name)} comes from the --init model. Leave it out.")
        for name in _PARTICULAR:
            if name in chosen and name not in ARCHITECTURES[arch].training_options:
                raise InputError(f"{flag(name)} does not apply to --arch {arch}.")
        if self.encoder and chosen.keys() & {"bpe", "vocabulary"}:
            raise InputError("an --encoder has its own subwords. Leave --bpe and --vocabulary out.")
        return ARCHITECTURES[arch]

    def identity(self, subsets: Mapping[str, Sequence[Document]]) -> dict[str, Any]:
        """All that must be the same for a run to be resumed."""
        data = hashlib.sha256()
        for name, documents in subsets.items():
            for document in documents:
                data.update(json.dumps([name, document.scheme, *_annotation(document)]).encode())
                if document.soft_labels:
                    data.update(json.dumps(document.soft_labels).encode())
        identity = json.loads(json.dumps(self.chosen()))
        for name in "compact", "device":  # what is learned does not depend on them
            identity.pop(name, None)
        if self.init:
            identity["init"] = weights_digest(Path(self.init))
        return identity | {"data": data.hexdigest()}


def _annotation(document: Document) -> list[Any]:
    """These fields, in this order, are part of a run's format. A new one must not join them."""
    return [
        [[(w.text, w.speaker, w.is_empty) for w in sentence] for sentence in document.sentences],
        [[(m.start, m.end, m.gaps, m.head, m.confidence) for m in e] for e in document.entities],
    ]
