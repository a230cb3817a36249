"""Give each quotation its speaker, and the "I" and "you" in it their people."""

from collections import defaultdict
from collections.abc import Sequence

from fairseq_coref.core.document import Quotation
from fairseq_coref.settling.decoding import BY_RULE, Decoding
from fairseq_coref.settling.identity import Identity
from fairseq_coref.settling.reading import Reading
from fairseq_coref.settling.speech.cues import read_cues
from fairseq_coref.settling.speech.ranker import (
    Guess,
    other_voice,
    rank,
    stored_weights,
)
from fairseq_coref.settling.speech.utterances import SURE_TAGS, Utterance

_MODEL_WEIGHT = 1.5  # of the model's own link for "I", beside the ranker's scores
_TAG_WEIGHT = 3.0  # so that no turn-taking outweighs a plain "said Orla"
_LEAST_PROBABILITY = 0.2
_BY_TURNS = 0.8  # how often "you" is the other voice of a conversation
_MODEL_TRUST = 0.5  # in its link for "you", beside that


def attribute(
    reading: Reading, decoding: Decoding, utterances: Sequence[Utterance]
) -> dict[Quotation, tuple[Identity, ...]]:
    cues = read_cues(reading, decoding.owners, utterances)
    priors = [_priors(decoding, own) for own in utterances]
    guesses = rank(
        utterances, cues, stored_weights(bool(reading.document.paragraph_starts)), priors
    )
    speakers = {}
    for index, (utterance, guess) in enumerate(zip(utterances, guesses, strict=True)):
        speaker = next(iter(guess), None)
        if speaker is None or guess[speaker] < _LEAST_PROBABILITY:
            continue
        others = utterance.playing("vocative", "spoken of")
        if utterance.tag is None and any(decoding.owners[n] is speaker for n in others):
            continue  # only the best of a bad field
        hearer, certainty = _hearer(decoding, utterances, guesses, index)
        speakers[utterance.quotation] = (speaker, hearer) if certainty > 0.5 else (speaker,)
        if reading.has_doubts:
            decoding.assign(utterance.playing("I"), speaker, guess[speaker])
            doubtful = [
                number
                for number in utterance.playing("you")
                if certainty > _MODEL_TRUST * decoding.confidences[number]
                or decoding.owners[number] is speaker
            ]
            decoding.assign(doubtful, hearer, certainty)
    return speakers


def _priors(decoding: Decoding, utterance: Utterance) -> Guess:
    priors: Guess = defaultdict(float)
    for number in utterance.playing(*SURE_TAGS):
        priors[decoding.owners[number]] += _TAG_WEIGHT
    own = utterance.playing("I")
    for number in own:
        priors[decoding.owners[number]] += _MODEL_WEIGHT * decoding.confidences[number] / len(own)
    return priors


def _hearer(
    decoding: Decoding, utterances: Sequence[Utterance], guesses: Sequence[Guess], index: int
) -> tuple[Identity, float]:
    speaker = next(iter(guesses[index]))
    for own in index, index - 1, index + 1:
        if 0 <= own < len(utterances) and (
            own == index or utterances[max(own, index)].gap == "joined"
        ):
            for number in utterances[own].playing("vocative", "told"):
                is_sure = utterances[own].roles[number] == "told" or decoding.owners[number].names
                if is_sure and decoding.owners[number] is not speaker:
                    return decoding.owners[number], BY_RULE
    for step in -1, 1:
        if (other := other_voice(utterances, guesses, index, step)) is not None:
            hearer, share = next(iter(guesses[other].items()))
            return hearer, _BY_TURNS * share * guesses[index][speaker]
    return Identity(), 0.0
