"""Save and load a Tex2kor model with its vocabulary, and run it with no files between."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fairseq import utils as fairseq_utils

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import reported_as_damaged
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.data.sequences.encoding import Encoding
from fairseq_coref.data.subset import Layout, Subset
from fairseq_coref.networks.model_folder import ModelConfig, read_settings, write_config
from fairseq_coref.networks.weights import load_weights, save_weights
from fairseq_coref.plugin.datasets.dictionaries import SourceDictionary, TagDictionary
from fairseq_coref.plugin.datasets.passages import WindowDataset
from fairseq_coref.plugin.tex2kor.constrained import ConstrainedGenerator
from fairseq_coref.plugin.tex2kor.network import Tex2korConfig, Tex2korNetwork, check_window_lengths

_BATCH_TOKENS = 8000
_BEAM = 1  # as in validation, which chose the checkpoint


@dataclass(frozen=True)
class Tex2korFolder:
    model: Tex2korNetwork
    encoding: Encoding

    @classmethod
    def load(cls, folder: Path) -> "Tex2korFolder":
        sizes = read_settings(folder, "tex2kor")
        with reported_as_damaged(folder):
            encoding = Encoding.load(folder, sizes)
            config = Tex2korConfig(**{k: v for k, v in sizes.items() if k not in Layout._fields})
        pretrained = None
        if config.encoder:
            from fairseq_coref.networks.encoder.pretrained import load_architecture

            pretrained = load_architecture(folder)
        source, tags = encoding.vocabulary.source, encoding.vocabulary.tags
        model = Tex2korNetwork.from_config(
            config, SourceDictionary(source), TagDictionary(tags), pretrained
        )
        load_weights(folder, model, model.state_dict())
        return cls(model.eval(), encoding)

    def save(self, folder: Path) -> None:
        settings = self.model.settings | self.encoding.layout._asdict()
        write_config(folder, ModelConfig("tex2kor", settings))
        save_weights(folder, self.model.state_dict())
        self.encoding.vocabulary.save(folder)
        if self.model.pretrained:
            self.model.pretrained.save_architecture(folder)

    def resolve(self, documents: Sequence[Document]) -> list[Document]:
        blank = [document.with_entities(()) for document in documents]
        layout, vocabulary = self.encoding
        subset = Subset.split("the input", blank, layout, vocabulary.bpe, Omissions())
        check_window_lengths(subset)
        tags = self.model.decoder.dictionary
        dataset = WindowDataset(subset, self.model.encoder.dictionary, tags)
        generator = ConstrainedGenerator([self.model], tags, _BEAM)
        device = next(self.model.parameters()).device
        predictions = {}
        for batch in dataset.batch_by_size(dataset.ordered_indices(), _BATCH_TOKENS):
            sample = fairseq_utils.move_to_cuda(dataset.collater(list(batch)), device)
            for index, (best,) in zip(batch, generator.generate([self.model], sample), strict=True):
                predictions[index] = tags.string(best["tokens"]).split()
        return subset.merge([predictions[index] for index in range(len(dataset))])
