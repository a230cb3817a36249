"""The pointer network as a fairseq model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.models import register_model
from torch import Tensor

from fairseq_coref.core.document import Document, Entity, marks_singletons
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.windows import even_chunks, passages
from fairseq_coref.data.sampling import CHUNK_WORDS
from fairseq_coref.data.subset import Subset
from fairseq_coref.networks.devices import in_passes
from fairseq_coref.networks.model_folder import ENCODER, has_own_encoder
from fairseq_coref.networks.settings import DEFAULT_ENCODER, PointerSettings
from fairseq_coref.plugin.models.document_model import DocumentModel
from fairseq_coref.plugin.two_rate_adam import mark_as_encoder
from fairseq_coref.text.language import language_code

if TYPE_CHECKING:
    from fairseq_coref.networks.encoder.reader import EncodedSegment
    from fairseq_coref.networks.pointer.network import PointerNetwork

_SIZES = ("max_mention_width", "word_size", "hidden_size", "top_antecedents")


@dataclass
class PointerConfig(FairseqDataclass):
    encoder: str = field(default=DEFAULT_ENCODER, metadata={"help": "Hugging Face name or folder"})
    encoder_revision: str = field(default="", metadata={"help": "commit of the encoder on the hub"})
    encoder_layers: int = field(default=0, metadata={"help": "keep only this many, the lowest"})
    adapter_rank: int = field(
        default=0, metadata={"help": "train low-rank adapters, not the whole encoder"}
    )
    frozen_layers: int = field(default=0, metadata={"help": "lowest layers that do not learn"})
    init_model: str = field(
        default="", metadata={"help": "model folder to start from; its settings replace these"}
    )
    keep_schemes: bool = field(
        default=False, metadata={"help": "those of --init-model that the data does not have"}
    )
    keep_mentions: bool = field(
        default=False,
        metadata={"help": "where data has no singletons, those that --init-model finds teach too"},
    )
    chunk_words: int = field(
        default=CHUNK_WORDS, metadata={"help": "train on passages of about this many words"}
    )
    max_mention_width: int = field(
        default=PointerSettings.max_mention_width, metadata={"help": "words in the widest mention"}
    )
    word_size: int = field(
        default=PointerSettings.word_size, metadata={"help": "of a word's vector; an even number"}
    )
    hidden_size: int = field(
        default=PointerSettings.hidden_size, metadata={"help": "of the span and pair networks"}
    )
    top_antecedents: int = field(
        default=PointerSettings.top_antecedents, metadata={"help": "that the pair network scores"}
    )
    dropout: float = field(
        default=PointerSettings.dropout, metadata={"help": "outside the encoder"}
    )
    entity_types: str = field(default="", metadata={"help": "to learn, with commas between"})
    learn_heads: bool = field(default=False, metadata={"help": "of mentions, where data has them"})
    learn_cuts: bool = field(default=False, metadata={"help": "of words that mentions lie inside"})
    zero_relations: str = field(
        default="", metadata={"help": "of the empty nodes to learn to propose, with commas between"}
    )
    language_schemes: str = field(
        default="", metadata={"help": "the default scheme of some languages, as nl=one,hu=other"}
    )
    linked_only: str = field(
        default="",
        metadata={"help": "schemes whose singletons teach the finder, and are no output"},
    )
    short_share: float = field(
        default=0.0, metadata={"help": "of passages, which are read a sentence at a time"}
    )


@register_model("pointer", dataclass=PointerConfig)
class PointerModel(DocumentModel):
    network: "PointerNetwork"

    def __init__(
        self, network: "PointerNetwork", cfg: PointerConfig, task: Any, found: Sequence[Document]
    ) -> None:
        super().__init__(network, cfg.chunk_words, task)
        self._short_share, self._linked_only = cfg.short_share, cfg.linked_only.split(",")
        self._validated: dict[int, Tensor] = {}
        self._found = {passage.sentences: [passage] for passage in found}
        mark_as_encoder(network.encoder.transformer)

    @classmethod
    def build_model(cls, cfg: PointerConfig, task: Any) -> "PointerModel":
        # Imported here, so that tex2kor does not wait for transformers.
        from fairseq_coref.networks.pointer.folder import load_pointer, new_pointer
        from fairseq_coref.plugin.models.inheriting import inherit_schemes, unmarked_mentions

        sizes = {name: getattr(cfg, name) for name in _SIZES}
        depths = cfg.encoder_layers, cfg.frozen_layers
        if min(sizes.values()) < 1 or min(cfg.adapter_rank, *depths) < 0:
            raise InputError("the sizes of a pointer model must be positive.")
        if cfg.word_size % 2 or cfg.hidden_size % 2:
            raise InputError("--word-size and --hidden-size must be even.")
        if not 0 <= cfg.short_share <= 1:
            raise InputError("--short-share must be from 0 to 1.")
        types = tuple(filter(None, cfg.entity_types.split(",")))
        found: list[Document] = []
        if task.model_settings:
            network = _as_stored(PointerSettings.from_stored(task.model_settings), cfg.init_model)
        elif cfg.init_model:
            network = load_pointer(Path(cfg.init_model))
            own = task.training_passages(max(1, cfg.chunk_words))
            given = getattr(task.cfg, "given_mentions", False)
            linked = task.schemes_without_singletons()
            inherit_schemes(network, task.schemes, own, linked, given, cfg.keep_schemes)
            if cfg.keep_mentions and not given:
                found = [unmarked_mentions(network, p) for p in own if p.scheme in linked]
            network.adopt_types(types)
        else:
            settings = PointerSettings(
                encoder=cfg.encoder,
                revision=cfg.encoder_revision or None,
                encoder_layers=cfg.encoder_layers,
                adapter_rank=cfg.adapter_rank,
                frozen_layers=cfg.frozen_layers,
                schemes=task.schemes,
                dropout=cfg.dropout,
                entity_types=types,
                **sizes,
            )
            network = new_pointer(settings)
        if cfg.learn_heads:
            network.adopt_heads()
        if cfg.learn_cuts:
            network.adopt_cuts()
        network.adopt_zeros(tuple(filter(None, cfg.zero_relations.split(","))))
        if cfg.language_schemes:
            by_language = _language_schemes(cfg.language_schemes, network.settings.schemes)
            network.settings = replace(network.settings, language_schemes=by_language)
        return cls(network, cfg, task, found)

    def upgrade_state_dict_named(self, state: dict[str, Tensor], name: str) -> None:
        """A pretrained checkpoint has only the parts that link, and one scheme for all of ours."""
        added = tuple(f"network.{part}." for part in ("types", "heads", "zeros", "cutter"))
        for key, tensor in self.state_dict().items():
            if key.startswith(added):
                state.setdefault(key, tensor)
        for key in "network.marks_singletons", "network.encoder.schemes.weight":
            if len(state.get(key, ())) == 1:
                state[key] = state[key].repeat_interleave(len(self.network.settings.schemes), 0)
        super().upgrade_state_dict_named(state, name)

    def save(self, folder: Path) -> None:
        from fairseq_coref.networks.pointer.folder import save_pointer

        save_pointer(self.network, folder)

    def prepare_to_train(self, subset: Subset) -> None:
        for index, scheme in enumerate(self.network.settings.schemes):
            if own := [document for document in subset.originals if document.scheme == scheme]:
                marks = scheme not in self._linked_only and marks_singletons(own)
                self.network.marks_singletons[index] = marks
        self.network.encoder.remember_frozen_layers()
        super().prepare_to_train(subset)

    def forward(self, batch: Sequence[Document]) -> tuple[Tensor, Tensor]:
        if not self.training:
            return super().forward(batch)
        losses = [
            torch.stack(self.network.loss_together(chunks, words, self.given_mentions))
            for chunks, words in self._encode_shared(batch)
        ]
        mentions, links = torch.stack(losses).sum(0)
        return mentions, links

    def _encode_shared(self, chunks: Sequence[Document]) -> Iterator[tuple[list[Document], Tensor]]:
        """A text is read once for all its schemes, and short texts go on together."""
        groups = [list(same) for _, same in groupby(chunks, key=lambda chunk: chunk.sentences)]
        by_scheme = defaultdict(list)
        for group, readings in zip(groups, self._read([own[0] for own in groups]), strict=True):
            for chunk in group:
                if not (self.network.has_singletons(chunk.scheme) or chunk.soft_labels):
                    chunk = _with_mentions_of(group + self._found.get(chunk.sentences, []), chunk)
                by_scheme[chunk.scheme].append((chunk, readings))
        device = self.network.encoder.device
        passes = [
            ([chunk for chunk, _ in batch], chain(*(read for _, read in batch)))
            for alike in by_scheme.values()
            for batch in in_passes(alike, lambda own: len(own[0].words), device)
        ]
        return zip((own for own, _ in passes), self.network.encode_groups(passes), strict=True)

    def _read(self, chunks: Sequence[Document]) -> list[list["EncodedSegment"]]:
        """Very short texts look different to an encoder, and corpora hold none."""
        read_many, chunks = self.network.encoder.read_many, list(map(self.network.as_read, chunks))
        if not self._short_share or torch.rand(()) >= self._short_share:
            return list(map(list, read_many(chunks)))
        return [list(chain(*read_many([Document("", (s,)) for s in c.sentences]))) for c in chunks]

    def encode_chunks(self, documents: Sequence[Document]) -> Iterator[tuple[Document, Tensor]]:
        """In validation, a document is encoded once, for its loss and for `predict` after it."""
        self._validated = {id(document): self.network.encode(document) for document in documents}
        for document in documents:
            ranges = even_chunks(document, self.chunk_words)
            words = self._validated[id(document)].split([len(chunk) for chunk in ranges])
            yield from zip(passages(document, ranges), words, strict=True)

    def predict(self, passage: Document, scheme: str | None, given: bool) -> tuple[Entity, ...]:
        """Follow `scheme`, or else the passage's own where the model has a choice."""
        words = None if scheme else self._validated.pop(id(passage), None)
        ruled = replace(passage, scheme=self._scheme_for(passage, scheme))
        return self._kept(ruled, self.network.predict(ruled, given, words), given)

    def predict_with(
        self, others: Sequence["PointerModel"], passage: Document, scheme: str | None, given: bool
    ) -> tuple[Entity, ...]:
        """As an ensemble, of which this model is the first."""
        from fairseq_coref.networks.pointer.ensemble import Ensemble
        from fairseq_coref.networks.pointer.predictor import PointerPredictor

        members = [
            PointerPredictor(own.network, own._scheme_for(passage, scheme), given)
            for own in (self, *others)
        ]
        (resolved,) = Ensemble(members).predict([replace(passage, scheme=None)])
        return self._kept(replace(passage, scheme=members[0].scheme), resolved.entities, given)

    def _scheme_for(self, passage: Document, asked: str | None) -> str | None:
        return asked or (passage.scheme if len(self.network.settings.schemes) > 1 else None)

    def _kept(
        self, passage: Document, entities: tuple[Entity, ...], given: bool
    ) -> tuple[Entity, ...]:
        if given or self.network.has_singletons(passage.scheme):
            return entities
        return passage.with_entities(entities).without_singletons().entities


def _as_stored(settings: PointerSettings, start: str) -> "PointerNetwork":
    """A checkpoint depends on its starting model only for an encoder that is nowhere else."""
    from fairseq_coref.networks.encoder.pretrained import load_architecture
    from fairseq_coref.networks.pointer.folder import new_pointer
    from fairseq_coref.networks.pointer.network import PointerNetwork

    if not (start and has_own_encoder(Path(start))):
        return new_pointer(settings)
    if settings.adapter_rank:
        return new_pointer(replace(settings, encoder=str(Path(start).resolve() / ENCODER)))
    return PointerNetwork(load_architecture(Path(start)), settings)


def _language_schemes(given: str, schemes: Sequence[str]) -> tuple[tuple[str, str], ...]:
    pairs = [own.partition("=")[::2] for own in given.split(",")]
    for code, scheme in pairs:
        if scheme not in schemes:
            raise InputError(
                f"--language-schemes: {code!r} needs = and one of: {', '.join(schemes)}."
            )
    return tuple((language_code(code), scheme) for code, scheme in pairs)


def _with_mentions_of(same_text: Sequence[Document], chunk: Document) -> Document:
    """Add the mentions that other schemes mark, as singletons, and the types that they give.

    Whether a phrase is mentioned again is for linking to tell. The finder cannot see that far.
    """
    marked = {mention.span for mention in chunk.mentions}
    others = {m.span: m for other in same_text for m in other.mentions if m.span not in marked}
    kinds = {m.span: m.kind for other in same_text for m in other.mentions if m.kind}
    own = ([m._replace(kind=m.kind or kinds.get(m.span)) for m in e] for e in chunk.entities)
    return chunk.with_entities([*own, *([mention] for mention in others.values())])
