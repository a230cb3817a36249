"""Spell the entities of a pointer or a span ranker as tags."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch

from fairseq_coref.core.omissions import Omissions
from fairseq_coref.core.pieces import spread_tags
from fairseq_coref.core.tags import encode_tags
from fairseq_coref.plugin.datasets.dictionaries import TagDictionary


class DocumentGenerator:
    def __init__(self, dictionary: TagDictionary, scheme: str | None, given_mentions: bool) -> None:
        self.dictionary = dictionary
        self.eos = dictionary.eos()  # fairseq strips it from the output
        self.scheme = scheme
        self.given_mentions = given_mentions

    def generate(self, models: Sequence[Any], sample: dict[str, Any], **_: Any) -> Any:
        first, *others = models
        predict = partial(first.predict_with, others) if others else first.predict
        hypotheses = []
        for passage, lengths in zip(sample["passages"], sample["word_lengths"], strict=True):
            entities = predict(passage, self.scheme, self.given_mentions)
            omissions = Omissions()
            resolved = omissions.drop_interleaved(passage.with_entities(entities))
            omissions.warn(f"{passage.key}: a sequence of tags")
            tags = spread_tags(encode_tags(resolved.entities, len(lengths)), lengths)
            # fairseq prints scores for a sequence, and this model gives none.
            scores = {"score": 0.0, "positional_scores": torch.zeros(1), "alignment": None}
            hypotheses.append([{"tokens": self.dictionary.spell(tags), **scores}])
        return hypotheses
