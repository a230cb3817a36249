"""Fit the weights that turn a model's probabilities into confidences, on annotated documents."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from fairseq_coref.core.document import Document, Mention
from fairseq_coref.networks.model_folder import write_calibration
from fairseq_coref.resolving.pipeline import Pipeline
from fairseq_coref.resolving.predictors import ModelChoice
from fairseq_coref.settling.confidence import (
    UNCALIBRATED,
    Calibration,
    Features,
    candidates,
    link_features,
)
from fairseq_coref.settling.naming import Namer
from fairseq_coref.text.intake import in_language
from fairseq_coref.training.request import Request

Verdict = tuple[Features, bool]  # what was known of a link or a name, and whether it was right

_CAUTION = 3.0  # pulls each weight to what it was, so that a small dev set does no harm


def calibrate(folder: Path, dev: Sequence[Document], request: Request) -> None:
    """From the starting model's calibration on, if there is one."""
    if not request.architecture().gives_confidences:
        return
    given = request.given_mentions
    pipeline = Pipeline(ModelChoice(folder, given_mentions=given, device=request.device))
    found = (own for key in dev for own in verdicts(key, settled(pipeline, key)))
    start = ModelChoice(Path(request.init)).calibration if request.init else UNCALIBRATED
    write_calibration(folder, fitted(found, start))


def settled(pipeline: Pipeline, key: Document) -> Document:
    if not key.words:
        return key
    (predicted,) = pipeline.predictor.predict([in_language(key, pipeline.model.language)])
    return pipeline.settled(predicted)


def verdicts(key: Document, response: Document, is_complete: bool = True) -> Iterator[Verdict]:
    """A mention that the key lacks is wrong, unless the key marks only some kinds of mention."""
    if not any(mention.confidence for mention in response.mentions):
        return
    namer = Namer(response)
    text = namer.text
    # By head, since corpora disagree on where a phrase ends.
    by_head = {text.head_of(m): entity for entity in key.entities for m in entity}
    by_span = {m.span: entity for entity in key.entities for m in entity}
    nouns = {
        id(own): {text.lower[i] for m in own for i in _nouns(namer, m)} for own in key.entities
    }

    def entity_of(mention: Mention) -> object:
        return by_span.get(mention.span) or by_head.get(text.head_of(mention))

    for first, *rest in response.entities:
        earlier = entity_of(first)
        for mention in rest:
            own = entity_of(mention)
            if (is_complete or (own and earlier)) and mention.confidence not in (None, 1):
                yield link_features(namer, mention), own is not None and own is earlier
            earlier = own or earlier
    for mention, _, name, features in candidates(namer):
        own = entity_of(mention)
        if name and (is_complete or own) and text.of(mention).head != name.head:
            words = {text.lower[i] for i in _nouns(namer, name.short)}
            is_stated = name.head not in by_head and name.name is not None
            if is_complete or not is_stated:
                yield features, own is not None and not words.isdisjoint(nouns[id(own)])


def _nouns(namer: Namer, mention: Mention) -> Iterable[int]:
    """A name is right if the key calls its entity by one of these words."""
    wording = namer.text.of(mention)
    return range(wording.core[0], wording.core[1] + 1) if wording.name else [wording.head]


def fitted(found: Iterable[Verdict], before: Calibration = UNCALIBRATED) -> Calibration:
    """By logistic regression."""
    rows = list(found)
    names = sorted({name for features, _ in rows for name in features})
    if not names:
        return before
    inputs = np.array([[features.get(name, 0) for name in names] for features, _ in rows])
    right = np.array([is_right for _, is_right in rows])
    start = np.array([before.get(name, 0) for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, moved = inputs @ weights, weights - start
        misfit = np.logaddexp(0, scores).sum() - scores[right].sum()
        gradient = inputs.T @ (expit(scores) - right) + _CAUTION * moved
        return misfit + _CAUTION * moved @ moved / 2, gradient

    weights = minimize(loss, start, jac=True, method="L-BFGS-B").x
    return {**before} | {
        name: round(float(own), 3) for name, own in zip(names, weights, strict=True)
    }
