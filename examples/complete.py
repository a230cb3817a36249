"""Add to fiction the noun phrases that its corpus does not mark, as a model finds and links them.

python examples/complete.py CORPUS MODEL BIAS SCHEME=OUT [SCHEME=OUT ...]

Where all the fiction in training marks only people and places, a model takes the genre for the
scheme, and finds few things in a novel under any scheme. One sentence hardly shows the genre. So
here it finds mentions a sentence at a time, with BIAS added to their scores, and links them in the
whole text.

Read the result. It is poor on text that the model has learned by heart.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import torch

from fairseq_coref.core.document import Document, Entity, Mention, reading_order
from fairseq_coref.formats import read_corpus, write_corpus
from fairseq_coref.networks.encoder.inputs import word_facts
from fairseq_coref.networks.model_location import locate_model
from fairseq_coref.networks.pointer.folder import load_for_prediction
from fairseq_coref.networks.pointer.mention_finder import choose_mentions
from fairseq_coref.networks.pointer.network import PointerNetwork


def crosses(one: Mention, other: Mention) -> bool:
    first, second = sorted((one, other))
    return first.start < second.start <= first.end < second.end


def all_mentions(
    network: PointerNetwork, document: Document, words: torch.Tensor, bias: float
) -> list[Mention]:
    """A span that only the bias lets in must have a head of its own. Others are near misses."""
    facts, marked = word_facts([document], words.device), document.mentions
    spans, logits = map(torch.cat, zip(*network.finder(words, facts.sentence), strict=True))
    spans, logits = spans[logits > -bias], logits[logits > -bias]
    scores = dict(zip(map(tuple, spans.tolist()), logits.tolist(), strict=True))
    found = (Mention(*span) for span in choose_mentions(spans, logits))
    scores |= {own[:2]: torch.inf for own in marked}
    allowed = {own for own in found if not any(crosses(own, other) for other in marked)}
    listed = sorted(allowed | {Mention(*own[:2]) for own in marked}, key=reading_order)
    if not network.heads:
        return listed
    encoded = network.mentions(words, facts, torch.tensor([own[:2] for own in listed]))
    heads = dict(zip(listed, network.heads.predict(words, encoded), strict=True))
    kept, taken = [], set()
    for mention in sorted(listed, key=lambda own: -scores[own[:2]]):
        if scores[mention[:2]] > 0 or heads[mention] not in taken:
            kept.append(mention)
            taken.add(heads[mention])
    return kept


def corrected(predicted: Iterable[Entity], marked: Iterable[Entity]) -> list[list[Mention]]:
    """The corpus's links hold. Any other mention goes with the nearest of them in its entity."""
    known = {m.span: n for n, entity in enumerate(marked) if len(entity) > 1 for m in entity}
    entities = defaultdict(list)
    for number, entity in enumerate(predicted, 1):
        anchors = [mention for mention in entity if mention.span in known]
        for mention in entity:
            nearest = min(
                anchors,
                key=lambda own: (own != mention, abs(own.start - mention.start)),
                default=None,
            )
            entities[known[nearest.span] if nearest else -number].append(mention)
    return list(entities.values())


@torch.inference_mode()
def completed(
    network: PointerNetwork, document: Document, schemes: Iterable[str], bias: float
) -> Iterator[Document]:
    sentences = [Document("", (sentence,)) for sentence in document.sentences]
    apart, whole = (list(chain(*network.read_many(own))) for own in (sentences, [document]))
    for scheme in schemes:
        ruled = replace(document, scheme=scheme)
        mentions = all_mentions(network, ruled, network.encode_together([ruled], apart), bias)
        words = network.encode_together([ruled], whole)
        (linked,) = network.predict_together([ruled.with_entities([mentions])], words, given=True)
        yield document.with_entities(corrected(linked.entities, document.entities))


if __name__ == "__main__":
    corpus, model, added, *outputs = sys.argv[1:]
    files = dict(own.split("=") for own in outputs)
    teacher = load_for_prediction(locate_model(model), None, torch.device("cpu"), False)
    done = (completed(teacher, own, files, float(added)) for own in read_corpus(Path(corpus)))
    for file, documents in zip(files.values(), zip(*done, strict=True), strict=True):
        write_corpus(documents, Path(file))
