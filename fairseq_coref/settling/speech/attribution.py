"""Give each quotation its speaker and hearer, and the "I" and "you" in it their people."""

from collections.abc import Sequence

from fairseq_coref.core.document import Quotation
from fairseq_coref.settling.decoding import Decoding
from fairseq_coref.settling.identity import Identity
from fairseq_coref.settling.reading import Reading
from fairseq_coref.settling.speech.calls import called_names
from fairseq_coref.settling.speech.dialogue import probabilities, read_dialogue
from fairseq_coref.settling.speech.utterances import Utterance

Voices = tuple[Identity | None, Identity | None]  # speaker and hearer

_LEAST_FOR_A_SPEAKER, _LEAST_FOR_A_HEARER = 0.25, 0.5
_LEAST_TO_MOVE_A_TAG = 0.8  # from the entity that the model gave it


def attribute(
    reading: Reading, decoding: Decoding, utterances: Sequence[Utterance]
) -> dict[Quotation, Voices]:
    if not utterances:
        return {}
    if reading.has_doubts:
        decoding.join(called_names(reading, decoding, utterances))
    dialogue, voices = read_dialogue(reading, decoding, utterances), {}
    for utterance, candidates, pairs in zip(
        utterances, dialogue.candidates, probabilities(dialogue), strict=True
    ):
        place = pairs.sum(1).argmax()
        speaker, share = candidates[place], float(pairs[place].sum())
        hearers = pairs.sum(0)
        hearers[place] = 0
        hearer, certainty = candidates[hearers.argmax()], float(hearers.max())
        speaker = speaker if share >= _LEAST_FOR_A_SPEAKER else None
        hearer = hearer if certainty >= _LEAST_FOR_A_HEARER else None
        voices[utterance.speech.quotation] = speaker, hearer
        if reading.has_doubts and speaker:
            moved = [n for n in utterance.playing("tag") if decoding.owners[n] is not speaker]
            decoding.assign(moved if share > _LEAST_TO_MOVE_A_TAG else (), speaker, min(1.0, share))
            decoding.assign(utterance.playing("I"), speaker, min(1.0, share))
            yours = [n for n in utterance.playing("you") if hearer or decoding.owners[n] is speaker]
            decoding.assign(yours, hearer or Identity(), min(1.0, certainty))
    return voices
