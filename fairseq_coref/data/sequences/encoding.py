"""How documents become sequences. A trained model needs new ones encoded the same way."""

from pathlib import Path
from typing import Any, NamedTuple

from fairseq_coref.core.errors import InputError, flag
from fairseq_coref.data.preparation import Preparation
from fairseq_coref.data.sequences.choices import ENCODING_CHOICES
from fairseq_coref.data.sequences.vocabulary import Vocabulary
from fairseq_coref.data.subset import Layout


class Encoding(NamedTuple):
    layout: Layout
    vocabulary: Vocabulary

    @classmethod
    def load(cls, folder: Path, settings: dict[str, Any]) -> "Encoding":
        layout = Layout(**{name: settings[name] for name in Layout._fields if name in settings})
        return cls(layout, Vocabulary.load(folder))

    def check_agrees(self, choices: Preparation, origin: str) -> None:
        for name, value in choices.chosen().items():
            if name in ENCODING_CHOICES and value != getattr(self.layout, name, None):
                raise InputError(f"{flag(name)} comes from {origin}. Leave it out.")
