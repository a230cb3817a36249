"""What training on new data takes over from a starting model."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace

import torch

from fairseq_coref.core.batches import in_batches
from fairseq_coref.core.document import Document
from fairseq_coref.networks.pointer.network import PointerNetwork
from fairseq_coref.scoring.scores import score
from fairseq_coref.scoring.settings import Settings

logger = logging.getLogger(__name__)

_TRIED_WORDS = 3000


def inherit_schemes(
    network: PointerNetwork,
    schemes: Sequence[str],
    passages: Sequence[Document],
    linked_only: Collection[str],
    given_mentions: bool,
    keeps_others: bool,
) -> None:
    """`schemes` come first. A new one begins as the network's best on its training passages."""
    known, origins = network.settings.schemes, {}
    for scheme in schemes:
        own = [passage for passage in passages if passage.scheme == scheme]
        if scheme in known or len(known) == 1 or not own:
            origins[scheme] = scheme if scheme in known else known[0]
        else:
            origins[scheme] = _closest(network, own, scheme not in linked_only, given_mentions)
            logger.info("the scheme %s begins as the model's %s", scheme, origins[scheme])
    # A language that kept its default scheme would never be resolved by the one just learned.
    by_language = tuple(own for own in network.settings.language_schemes if own[1] in schemes)
    network.adopt_schemes(origins | {scheme: scheme for scheme in known if keeps_others})
    network.settings = replace(network.settings, language_schemes=by_language)


def unmarked_mentions(network: PointerNetwork, passage: Document) -> Document:
    """The passage with what the network finds, but for other bounds of the mentions it has.

    A corpus with no singletons is silent about them. Taught that they are no mentions, the finder
    would have to tell from a few documents which phrases come up again.
    """
    ends = {mention.end for mention in passage.mentions}
    found = (mention for entity in network.predict(passage) for mention in entity)
    return passage.with_entities([mention] for mention in found if mention.end not in ends)


@torch.no_grad()
def _closest(
    network: PointerNetwork, passages: Sequence[Document], singletons: bool, given_mentions: bool
) -> str:
    every = max(1, sum(len(passage.words) for passage in passages) // _TRIED_WORDS)
    key = next(iter(in_batches(passages[::every], lambda own: len(own.words), _TRIED_WORDS)))
    readings = [segment for own in network.read_many(key) for segment in own]

    def conll(scheme: str) -> float:
        ruled = [replace(passage, scheme=scheme) for passage in key]
        words = network.encode_together(ruled, readings)
        response = network.predict_together(ruled, words, given_mentions)
        return score(list(zip(key, response, strict=True)), Settings(singletons=singletons))[
            "conll"
        ]

    return max(network.settings.schemes, key=conll)
