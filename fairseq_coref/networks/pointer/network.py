"""The pointer network: find the mentions, and let each point to its antecedent."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise

import torch
from torch import Tensor, nn

from fairseq_coref.core.cuts import whole_words
from fairseq_coref.core.document import Document, Entity, Mention, end_to_end, reading_order
from fairseq_coref.core.errors import InputError
from fairseq_coref.networks.encoder.inputs import WordFacts, word_facts
from fairseq_coref.networks.encoder.pretrained import Pretrained
from fairseq_coref.networks.encoder.reader import EncodedSegment
from fairseq_coref.networks.encoder.words import LONG_TEXT, WordEncoder
from fairseq_coref.networks.layers.dropout import use_quick_dropout
from fairseq_coref.networks.pointer.antecedent_scorer import (
    IMPOSSIBLE,
    AntecedentScorer,
    TrainingLoss,
    marginal_loss,
)
from fairseq_coref.networks.pointer.cutter import WordCutter
from fairseq_coref.networks.pointer.entity_types import TypeClassifier
from fairseq_coref.networks.pointer.head_finder import HeadFinder
from fairseq_coref.networks.pointer.linker import BLOCK, Linker, likely_links
from fairseq_coref.networks.pointer.mention_finder import MentionFinder, choose_mentions
from fairseq_coref.networks.pointer.mentions import MentionEncoder, Mentions, joined_mentions
from fairseq_coref.networks.pointer.targets import (
    NO_MENTION,
    Span,
    Target,
    link_rows,
    looked_up,
    targets_of,
)
from fairseq_coref.networks.pointer.zeros import ZeroProposer, overt_part
from fairseq_coref.networks.settings import PointerSettings

_COARSE_WEIGHT = 0.3
_TYPE_WEIGHT = 0.5
_HEAD_WEIGHT = 0.3


class PointerNetwork(nn.Module):
    marks_singletons: Tensor  # [schemes]

    def __init__(self, pretrained: Pretrained, settings: PointerSettings) -> None:
        super().__init__()
        self.settings = replace(settings, revision=pretrained.revision or settings.revision)
        self.encoder = WordEncoder(pretrained, settings)
        self.finder = MentionFinder(settings)
        self.mentions = MentionEncoder(settings)
        self.scorer = AntecedentScorer(settings)
        self.types = TypeClassifier(settings) if settings.entity_types else None
        self.heads = HeadFinder(settings) if settings.learns_heads else None
        self.zeros = ZeroProposer(settings) if settings.zero_relations else None
        self.cutter = WordCutter(settings) if settings.cuts_words else None
        self.register_buffer(
            "marks_singletons", torch.ones(len(settings.schemes), dtype=torch.bool)
        )
        use_quick_dropout(self)

    def as_read(self, document: Document) -> Document:
        """What the encoder sees of it."""
        overt = self._overt(document)
        return whole_words(overt) if self.cutter else overt

    def _overt(self, document: Document) -> Document:
        return overt_part(document) if self.zeros else document

    def _filled_in(self, documents: Sequence[Document], words: Tensor) -> Tensor:
        """From the vectors of the words `as_read`, to those of the documents' own."""
        if self.cutter:
            words = self.cutter.fill_in(list(map(self._overt, documents)), words)
        return self.zeros.fill_in(documents, words) if self.zeros else words

    def read_many(self, documents: Sequence[Document]) -> list[Iterable[EncodedSegment]]:
        return self.encoder.read_many(list(map(self.as_read, documents)))

    def encode(self, document: Document) -> Tensor:
        """[words, word_size]"""
        return self.encode_together([document], *self.read_many([document]))

    def encode_together(
        self, documents: Sequence[Document], readings: Iterable[EncodedSegment]
    ) -> Tensor:
        """The words of documents of one scheme, end to end."""
        count = sum(len(self.as_read(document).words) for document in documents)
        if count <= LONG_TEXT or torch.is_grad_enabled():
            return self.encode_groups([(documents, readings)])[0]
        words = self.encoder.encode_long(readings, self.scheme_index(documents[0].scheme), count)
        return self._filled_in(documents, words)

    def encode_groups(
        self, groups: Sequence[tuple[Sequence[Document], Iterable[EncodedSegment]]]
    ) -> list[Tensor]:
        """`encode_together` for each."""
        encoded = self.encoder((read, self.scheme_index(own[0].scheme)) for own, read in groups)
        return [
            self._filled_in(documents, words)
            for (documents, _), words in zip(groups, encoded, strict=True)
        ]

    def _facts(self, documents: Sequence[Document], words: Tensor) -> WordFacts:
        facts = word_facts(documents, words.device)
        if not self.zeros:
            return facts
        # A proposed node has no form, so linking must not lean on that of a given one.
        is_empty = words.new_tensor([w.is_empty for d in documents for w in d.words]).bool()
        form, stem = (own.masked_fill(is_empty, -1) for own in (facts.form, facts.stem))
        return replace(facts, form=form, stem=stem)

    def set_precision(self, full: bool) -> None:
        self.encoder.mixed_precision = self.scorer.mixed_precision = not full

    def scheme_index(self, scheme: str | None) -> int:
        schemes = self.settings.schemes
        if scheme is not None and scheme not in schemes:
            raise InputError(f"the model has no scheme {scheme!r}. It has: {', '.join(schemes)}.")
        return schemes.index(scheme) if scheme else 0

    def adopt_schemes(self, origins: Mapping[str, str]) -> None:
        """Predict by these schemes from now on, each a copy of the known one that it maps to.

        Its biases come along, so that until training begins it predicts as that one does.
        """
        rows = list(map(self.scheme_index, origins.values()))
        vectors = self.encoder.schemes.weight.detach()[rows]
        self.encoder.schemes = nn.Embedding.from_pretrained(vectors, freeze=False)
        self.marks_singletons = self.marks_singletons[rows]
        biases = ((scheme, *self._biases(origin)) for scheme, origin in origins.items())
        self.settings = replace(
            self.settings,
            schemes=tuple(origins),
            scheme_biases=tuple(own for own in biases if any(own[1:])),
        )

    def adopt_types(self, types: tuple[str, ...]) -> None:
        """Start anew on these, unless it knows them all."""
        if not set(types) <= set(self.settings.entity_types):
            self.settings = replace(self.settings, entity_types=types, type_biases=())
            self.types = TypeClassifier(self.settings)

    def adopt_heads(self) -> None:
        self.settings = replace(self.settings, learns_heads=True)
        self.heads = self.heads or HeadFinder(self.settings)

    def adopt_cuts(self) -> None:
        self.settings = replace(self.settings, cuts_words=True)
        self.cutter = self.cutter or WordCutter(self.settings)

    def adopt_zeros(self, relations: tuple[str, ...]) -> None:
        """Start anew on these, unless it knows them all."""
        if not set(relations) <= set(self.settings.zero_relations):
            self.settings = replace(self.settings, zero_relations=relations)
            self.zeros = ZeroProposer(self.settings)

    def has_singletons(self, scheme: str | None) -> bool:
        return bool(self.marks_singletons[self.scheme_index(scheme)])

    def mention_threshold(self, scheme: str | None) -> float:
        return self.unbiased_threshold(scheme) - self._biases(scheme)[0]

    def unbiased_threshold(self, scheme: str | None) -> float:
        """Lower where only linked mentions count, as linking then has the last word."""
        return 0.0 if self.has_singletons(scheme) else -1.0

    def _biases(self, scheme: str | None) -> tuple[float, float]:
        """Towards more mentions, and towards more links."""
        name = self.settings.schemes[self.scheme_index(scheme)]
        return next((own[1:] for own in self.settings.scheme_biases if own[0] == name), (0.0, 0.0))

    def forward(
        self, document: Document, words: Tensor, given_mentions: bool = False
    ) -> TrainingLoss:
        """The summed losses on an annotated passage, from its `encode`d words."""
        return self.loss_together([document], words, given_mentions)

    def loss_together(
        self, documents: Sequence[Document], words: Tensor, given_mentions: bool
    ) -> TrainingLoss:
        """For passages of one scheme, whose `words` are end to end."""
        facts, (probabilities, targets) = self._facts(documents, words), targets_of(documents)
        if given_mentions:  # a passage with none must still give a gradient
            return TrainingLoss(0 * words.sum(), self._link_loss(words, facts, targets))
        blocks = self.finder(words, facts.sentence)
        spans, logits = (torch.cat(parts) for parts in zip(*blocks, strict=True))
        mention_loss = nn.functional.binary_cross_entropy_with_logits(
            logits, looked_up(spans, probabilities), reduction="sum"
        )
        for proposer in self.cutter, self.zeros:
            if proposer:
                mention_loss = mention_loss + proposer.loss(documents, words)
        # The finder's likeliest mistakes are linked too, as they will be in prediction.
        is_linked = looked_up(spans, dict.fromkeys(targets, 1.0)).bool()
        wrong = logits.detach().masked_fill(is_linked, IMPOSSIBLE)
        floor = self.mention_threshold(documents[0].scheme) - 1
        top = wrong.topk(min(len(wrong), len(targets) // 4))
        for start, end in spans[top.indices[top.values > floor]].tolist():
            targets[start, end] = NO_MENTION
        return TrainingLoss(mention_loss, self._link_loss(words, facts, targets))

    def _link_loss(self, words: Tensor, facts: WordFacts, targets: dict[Span, Target]) -> Tensor:
        if not targets:
            return words.new_zeros(())
        ordered = sorted(targets, key=lambda span: (span[0], -span[1]))
        mentions = self.mentions(words, facts, facts.form.new_tensor(ordered))
        gold = [targets[span] for span in ordered]
        scores = self.scorer(mentions, mentions)
        rows, corefer, shares = link_rows(gold, words.device)
        loss = marginal_loss(scores.fine[rows], corefer.gather(1, scores.best[rows]), shares)
        loss = loss + _COARSE_WEIGHT * marginal_loss(scores.coarse[rows], corefer, shares)
        if self.types:
            loss = loss + _TYPE_WEIGHT * self.types.loss(mentions.vectors, [g.kind for g in gold])
        if self.heads:
            loss = loss + _HEAD_WEIGHT * self.heads.loss(words, mentions, [g.head for g in gold])
        return loss

    def score_across(self, later: Sequence[Document], earlier: Sequence[Document]) -> Tensor:
        """The antecedent score alone, for the one mention of each of two texts."""
        documents = [*later, *earlier]
        joined = self.encode_together(documents, chain(*self.read_many(documents)))
        words = joined.split([len(document.words) for document in documents])
        vectors, _, _ = self.mentions.represent(*joined_mentions(documents, words))
        # Masks look alike. What they share would drown the rest, and training would collapse.
        return self.scorer.score_across(*(vectors - vectors.mean(0)).chunk(2))

    @torch.no_grad()
    def predict(
        self,
        document: Document,
        given_mentions: bool = False,
        words: Tensor | None = None,
    ) -> tuple[Entity, ...]:
        """The entities of a document of any length. Its own are read only for given mentions.

        Singletons are among them, whatever the scheme.
        """
        if not document.words:
            return ()
        words = self.encode(document) if words is None else words
        return self.predict_together([document], words, given_mentions)[0].entities

    def predict_together(
        self, documents: Sequence[Document], words: Tensor, given: bool
    ) -> list[Document]:
        """Documents of one scheme, whose `words` are end to end, with entities and antecedents."""
        facts, scheme = self._facts(documents, words), documents[0].scheme
        placed = list(end_to_end(documents))
        if given:
            found = [m.shifted(offset) for d, offset in placed for m in d.mentions]
        else:
            found = self._find(words, facts, self.mention_threshold(scheme))
        linker = Linker([])
        if found:
            mentions = self.mentions(words, facts, facts.form.new_tensor([m[:2] for m in found]))
            linker = self._link(mentions, self._biases(scheme)[1])
            if self.types:
                kinds = self.types.predict(mentions.vectors, self.settings.type_biases)
                found = [m._replace(kind=kind) for m, kind in zip(found, kinds, strict=True)]
            if self.heads:
                found = _with_heads(found, self.heads.predict(words, mentions), documents)
        firsts = [bisect_left(found, offset, key=lambda own: own.start) for _, offset in placed]
        return [
            _annotated(document, offset, found, linker, range(*own))
            for (document, offset), own in zip(placed, pairwise([*firsts, len(found)]), strict=True)
        ]

    def _find(self, words: Tensor, facts: WordFacts, threshold: float) -> list[Mention]:
        likely = [
            (spans[logits > threshold], logits[logits > threshold])
            for spans, logits in self.finder(words, facts.sentence)
        ]
        spans, logits = (torch.cat(parts) for parts in zip(*likely, strict=True))
        chosen = choose_mentions(spans, logits)
        return sorted((Mention(start, end) for start, end in chosen), key=reading_order)

    def _link(self, mentions: Mentions, bias: float) -> Linker:
        forms, spans = mentions.facts.form.tolist(), mentions.spans
        linker = Linker([tuple(forms[start : end + 1]) for start, end in spans.tolist()])
        for first in range(0, len(spans), BLOCK):
            block = range(first, min(first + BLOCK, len(spans)))
            own, pool = spans.new_tensor(block), spans.new_tensor(linker.candidates(block))
            scores = self.scorer(mentions[own], mentions[pool])
            for antecedents, new in likely_links(scores.fine + bias, pool[scores.best]):
                linker.link(antecedents, new)
        return linker


def _with_heads(
    found: Sequence[Mention], heads: Sequence[int], documents: Sequence[Document]
) -> list[Mention]:
    """A head that the input gives, in its tree or with a given mention, is the surer one."""
    words = [word for document in documents for word in document.words]
    return [
        m._replace(head=head if head in m.positions else m.start)
        if m.head is None and all(words[i].parent is None for i in m.positions)
        else m
        for m, head in zip(found, heads, strict=True)
    ]


def _annotated(
    document: Document, offset: int, found: Sequence[Mention], linker: Linker, own: range
) -> Document:
    """`own` says which of the mentions are this document's, whose first word is at `offset`."""
    entities = defaultdict(list)
    for index in own:
        mention = found[index]._replace(confidence=linker.confidences[index])
        entities[linker.entity_of[index]].append(mention.shifted(-offset) if offset else mention)
    antecedents = linker.antecedents[own.start : own.stop]
    if own.start:
        antecedents = [tuple((n - own.start, share) for n, share in row) for row in antecedents]
    return replace(document.with_entities(entities.values()), antecedents=tuple(antecedents))
