"""Learn the weights that rank a quotation's speakers, from LitBank's gold mentions.

python benchmarks/characters/train_speakers.py litbank-quotes/train.jsonl.gz [--folds 4]

With --folds it cross-validates, and writes nothing.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from quoted import gold_speakers
from scipy.optimize import minimize

from fairseq_coref.core.document import Quotation
from fairseq_coref.core.files import write_json
from fairseq_coref.formats import read_corpus
from fairseq_coref.settling.identity import Identity
from fairseq_coref.settling.reading import Reading
from fairseq_coref.settling.speech.cues import read_cues
from fairseq_coref.settling.speech.ranker import SWEEPS, WEIGHTS, rank, sweep
from fairseq_coref.settling.speech.utterances import read_utterances
from fairseq_coref.settling.wordings import Wordings

L2 = 0.3
ROUNDS = 2  # a sweep sees its own guesses, so it is fitted again on them


def dialogue(document, speakers):
    """Its utterances with their cues, and the speaker of each."""
    speech = [Quotation(*span) for span in sorted(speakers)]
    entities = [[mention._replace(kind=None) for mention in own] for own in document.entities]
    reading = Reading(Wordings(replace(document.with_entities(entities), quotations=speech)))
    identities = {own[:2]: one for e in entities for one in [Identity()] for own in e}
    owners = [identities[mention[:2]] for mention in reading.mentions]
    answers = [identities.get(min(speakers[own[:2]])) for own in speech]
    utterances = read_utterances(reading, speech)
    return (utterances, read_cues(reading, owners, utterances)), answers


def fit(examples):
    """Softmax regression over the candidates of each example."""
    examples = [(features, answer) for features, answer in examples if answer in features]
    rows = [own for features, _ in examples for own in features.values()]
    cues = sorted({cue for row in rows for cue in row})
    table = np.array([[row.get(cue, 0) for cue in cues] for row in rows], dtype=float)
    is_right = np.array([own is answer for features, answer in examples for own in features])
    sizes = [len(features) for features, _ in examples]
    starts = np.cumsum([0, *sizes[:-1]])

    def loss(weights):
        scores = table @ weights
        totals = np.logaddexp.reduceat(scores, starts)
        errors = np.exp(scores - totals.repeat(sizes)) - is_right
        value = totals.sum() - scores[is_right].sum() + L2 * weights @ weights / 2
        return value, errors @ table + L2 * weights

    best = minimize(loss, np.zeros(len(cues)), jac=True, method="L-BFGS-B", tol=1e-6).x
    return dict(zip(cues, best.round(2).tolist(), strict=True))


def train(dialogues):
    learned = []
    for number in range(SWEEPS):
        before = [rank(*speech, learned) for speech, _ in dialogues]
        weights = learned[-1] if learned else {}
        for _ in range(ROUNDS + (not learned)):
            weights = fit(
                (features, answers[index])
                for (speech, answers), guesses in zip(dialogues, before, strict=True)
                for index, features in sweep(*speech, list(guesses), weights, number)
            )
        learned.append(weights)
    return learned


def count_right(dialogues, weights):
    return sum(
        next(iter(guess), None) is answer
        for speech, answers in dialogues
        for guess, answer in zip(rank(*speech, weights), answers, strict=True)
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=int)
    options = parser.parse_args()
    pairs = zip(read_corpus(options.corpus), gold_speakers(options.corpus), strict=True)
    dialogues = [dialogue(*pair) for pair in pairs]
    if folds := options.folds:
        right = sum(
            count_right(
                dialogues[fold::folds],
                train([own for index, own in enumerate(dialogues) if index % folds != fold]),
            )
            for fold in range(folds)
        )
        print(f"{right / sum(len(answers) for _, answers in dialogues):.1%} right")
    else:
        write_json(WEIGHTS, train(dialogues))
