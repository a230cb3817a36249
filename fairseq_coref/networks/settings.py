"""The settings that a network is built from, and that its model folder stores."""

from dataclasses import dataclass, replace
from typing import Any

DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"


@dataclass(frozen=True)
class PointerSettings:
    encoder: str = DEFAULT_ENCODER
    revision: str | None = None
    encoder_layers: int = 0  # the lowest, which alone are kept; 0 keeps all
    adapter_rank: int = 0  # 0 fine-tunes the whole encoder
    frozen_layers: int = 0  # the lowest, which get neither gradients nor adapters
    schemes: tuple[str, ...] = ("default",)
    segment_length: int = 512  # subwords that the encoder reads at once
    word_size: int = 384
    hidden_size: int = 256
    max_mention_width: int = 60
    top_antecedents: int = 40  # candidates that reach the pair network
    dropout: float = 0.2
    entity_types: tuple[str, ...] = ()
    type_biases: tuple[float, ...] = ()  # added to their logits in prediction, to favour rare ones
    learns_heads: bool = False
    cuts_words: bool = False  # of raw text, where a mention starts or ends inside one
    zero_relations: tuple[str, ...] = ()  # of the empty nodes that it proposes, commonest first
    language_schemes: tuple[tuple[str, str], ...] = ()  # where the default is not the first scheme
    # Added in prediction to the logits of a scheme's mentions and links; fitted on a dev set.
    scheme_biases: tuple[tuple[str, float, float], ...] = ()

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "PointerSettings":
        own = cls(**{name: own for name, own in stored.items() if name != "confidence_power"})
        if len(own.type_biases) not in (0, len(own.entity_types)):
            raise ValueError("type_biases needs one number for each of entity_types")
        return replace(
            own,
            schemes=tuple(stored["schemes"]),
            entity_types=tuple(own.entity_types),
            type_biases=tuple(own.type_biases),
            scheme_biases=tuple((s, float(m), float(k)) for s, m, k in own.scheme_biases),
            zero_relations=tuple(own.zero_relations),
            language_schemes=tuple((code, scheme) for code, scheme in own.language_schemes),
        )


@dataclass(frozen=True)
class SpanRankerSettings:
    encoder: str | None = None  # frozen
    revision: str | None = None
    vector_size: int = 300
    lstm_size: int = 200
    hidden_size: int = 150
    max_mention_width: int = 10
    spans_per_word: float = 0.4
    max_antecedents: int = 250
    dropout: float = 0.2
