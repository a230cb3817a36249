"""Beam search that writes exactly one tag per token, with balanced brackets."""

from collections.abc import Sequence
from typing import Any

import torch
from fairseq.search import BeamSearch
from fairseq.sequence_generator import SequenceGenerator
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fairseq_coref.plugin.datasets.dictionaries import TagDictionary
from fairseq_coref.plugin.tex2kor.bracket_masks import PAST_THE_END, BracketMasks, piece_layout


class BracketSearch(BeamSearch):
    def __init__(self, dictionary: TagDictionary) -> None:
        super().__init__(dictionary)
        self.masks = BracketMasks(dictionary)
        self.layouts = torch.empty(0)  # [windows, steps, 3]
        # A short window can have fewer valid outputs than the beam is wide.
        self.stop_on_max_len = True

    def step(
        self, step: int, lprobs: Tensor, scores: Tensor, previous: Tensor, windows: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        layout = self.layouts[windows, min(step, self.layouts.shape[1] - 1)]
        allowed = self.masks(previous, layout.repeat_interleave(lprobs.shape[1], 0))
        return super().step(step, lprobs.masked_fill(~allowed.view_as(lprobs), -torch.inf), scores)


class ConstrainedGenerator(SequenceGenerator):
    def __init__(self, models: Sequence[Any], dictionary: TagDictionary, beam: int) -> None:
        search = BracketSearch(dictionary)
        super().__init__(
            models, dictionary, beam_size=beam, max_len_a=1, max_len_b=0, search_strategy=search
        )

    def generate(self, models: Sequence[Any], sample: dict[str, Any], **options: Any) -> Any:
        device = sample["id"].device
        layouts = list(map(piece_layout, sample["passages"], sample["word_lengths"]))
        self.search.layouts = pad_sequence(layouts, True, PAST_THE_END).to(device)
        self.search.to(device)
        # The search is handed these ids, and looks its layouts up by them.
        numbered = sample | {"id": torch.arange(len(layouts), device=device)}
        return super().generate(models, numbered, **options)
