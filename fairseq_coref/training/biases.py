"""How readily a fine-tuned model finds mentions and links them, fitted on its dev set.

A few documents teach a model a corpus's phrases sooner than how seldom they corefer.
"""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import torch

from fairseq_coref.core.batches import in_batches
from fairseq_coref.core.document import Document
from fairseq_coref.core.files import read_json, write_json
from fairseq_coref.networks.devices import choose_device
from fairseq_coref.networks.model_folder import CONFIG
from fairseq_coref.networks.pointer.folder import load_for_prediction
from fairseq_coref.networks.pointer.network import PointerNetwork
from fairseq_coref.scoring.scores import score
from fairseq_coref.training.request import Request

logger = logging.getLogger(__name__)

_FEWEST_WORDS, _DEV_WORDS = 3000, 20_000
_STEP, _STEPS = 0.5, 4
_MOVES = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1))  # of mentions, and of links
_CHANCE_GAIN = 150  # in points, over the root of the words: 1.5 on 10,000, and 2.7 on 3,000

Biases = tuple[float, float]


def fit_biases(folder: Path, dev: Sequence[Document], request: Request) -> None:
    """Write them into the config of a pointer model, for each scheme of `dev`."""
    network = load_for_prediction(folder, None, choose_device(request.device), False)
    stored = {own[0]: own[1:] for own in network.settings.scheme_biases}
    for scheme in dict.fromkeys(str(document.scheme) for document in dev):
        own = (document for document in dev if document.scheme == scheme and document.words)
        key = next(in_batches(own, lambda document: len(document.words), _DEV_WORDS, len(dev)))
        if sum(len(document.words) for document in key) < _FEWEST_WORDS:
            continue
        start = stored.get(scheme, (0.0, 0.0))
        if (fitted := _climbed(network, key, start, request.given_mentions)) != start:
            stored[scheme] = fitted
            logger.info(
                "%s: dev chose biases of %+.1f for mentions and %+.1f for links.", scheme, *fitted
            )
    config = read_json(folder / CONFIG)
    config["settings"]["scheme_biases"] = [[scheme, *own] for scheme, own in stored.items()]
    write_json(folder / CONFIG, config)


@torch.inference_mode()
def _climbed(network: PointerNetwork, key: list[Document], start: Biases, given: bool) -> Biases:
    """Step by step to a higher CoNLL F1, if that gains more than chance would."""
    encoded, scheme = list(map(network.encode, key)), str(key[0].scheme)

    @cache
    def conll(biases: Biases) -> float:
        network.settings = replace(network.settings, scheme_biases=((scheme, *biases),))
        pairs = zip(key, encoded, strict=True)
        response = [own.with_entities(network.predict(own, given, words)) for own, words in pairs]
        if not (given or network.has_singletons(scheme)):
            response = [own.without_singletons() for own in response]
        return score(zip(key, response, strict=True))["conll"]

    best = start
    for _ in range(_STEPS):
        near = [(round(best[0] + m * _STEP, 2), round(best[1] + k * _STEP, 2)) for m, k in _MOVES]
        best = max([best, *near], key=conll)
    by_chance = _CHANCE_GAIN / sum(len(document.words) for document in key) ** 0.5
    return best if conll(best) - conll(start) > by_chance else start
