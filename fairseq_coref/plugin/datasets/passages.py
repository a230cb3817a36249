"""fairseq datasets. Neither ever leaves a sample out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from fairseq.data import FairseqDataset, data_utils
from numpy.typing import NDArray

from fairseq_coref.core.document import Document
from fairseq_coref.data.sampling import sampled_up
from fairseq_coref.data.subset import Subset
from fairseq_coref.plugin.datasets.dictionaries import SourceDictionary, TagDictionary
from fairseq_coref.plugin.fairseq_compat import batch_without_skipping


class PassageDataset(FairseqDataset):
    """For a model that reads words itself. A sample is one text, under one or more schemes."""

    samples_up = True
    subset: Subset  # set where predictions are merged again

    def __init__(self, groups: Sequence[Sequence[Document]], training: bool) -> None:
        self.groups = groups
        self.passages = [group[0] for group in groups]
        self.training = training
        self.sizes = [len(passage.words) for passage in self.passages]

    def __len__(self) -> int:
        return len(self.passages)

    def __getitem__(self, index: int) -> int:
        return int(index)

    def num_tokens(self, index: int) -> int:
        return self.sizes[index]

    size = num_tokens

    def ordered_indices(self) -> NDArray[np.int64]:
        """By length, so that batches need little padding."""
        chosen: Any = range(len(self))
        if self.training:
            chosen = np.random.permutation(sampled_up(self.passages) if self.samples_up else chosen)
        return np.array(sorted(chosen, key=self.num_tokens), dtype=np.int64)

    def filter_indices_by_size(self, indices: Any, max_sizes: Any) -> tuple[Any, list[int]]:
        return indices, []

    def batch_by_size(
        self,
        indices: Any,
        max_tokens: int | None = None,
        max_sentences: int | None = None,
        **_: Any,
    ) -> Any:
        return batch_without_skipping(indices, self.sizes, max_tokens, max_sentences)

    def collater(self, indices: Sequence[int]) -> dict[str, Any]:
        if not indices:
            return {}
        return {
            "id": torch.tensor(indices),
            "nsentences": len(indices),
            "ntokens": sum(self.sizes[index] for index in indices),
            "passages": [passage for index in indices for passage in self.groups[index]],
        }


class WindowDataset(PassageDataset):
    """The windows of a subset, also as source and target sequences."""

    def __init__(
        self, subset: Subset, source: SourceDictionary, tags: TagDictionary, training: bool = False
    ) -> None:
        super().__init__([[passage] for passage in subset.passages()], training)
        self.subset = subset
        self.tag_dictionary = tags
        self.sources = [source.encode(example.pieces) for example in subset.examples]
        # Spelled now, as a loader's worker process could not add tags to the dictionary.
        self.targets = [tags.spell(example.tags) for example in subset.examples]
        self.sizes = [len(tokens) for tokens in self.sources]

    def collater(self, indices: Sequence[int]) -> dict[str, Any]:
        if not indices:
            return {}
        tags = self.tag_dictionary
        targets = [self.targets[index] for index in indices]
        spelled = data_utils.collate_tokens(targets, tags.pad())
        shifted = data_utils.collate_tokens(targets, tags.pad(), move_eos_to_beginning=True)
        batch = super().collater(indices)
        return batch | {
            "net_input": {
                "passages": batch["passages"],
                "src_tokens": data_utils.collate_tokens(
                    [self.sources[i] for i in indices], tags.pad()
                ),
                "src_lengths": torch.tensor([self.sizes[index] for index in indices]),
                "prev_output_tokens": tags.known_only(shifted),
            },
            "target": tags.known_only(spelled),
            "spelled_target": spelled,
            "word_lengths": [self.subset.examples[index].lengths for index in indices],
        }
