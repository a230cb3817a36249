"""What lies between one quotation and the next, as it bears on whose turn it is."""

import math

from fairseq_coref.settling.speech.clauses import last_mark, opens_in_lower_case
from fairseq_coref.settling.speech.network import Features
from fairseq_coref.settling.speech.utterances import Utterance
from fairseq_coref.settling.wordings import Wordings

_FAR = 3  # paragraphs or sentences


def read_gap(text: Wordings, previous: Utterance, own: Utterance) -> Features:
    (_, end, *_), _, after = previous.speech
    (start, *_), before, _ = own.speech
    if text.document.paragraph_starts:
        gap = f"paragraphs {min(_FAR, text.paragraph_of[start] - text.paragraph_of[end])}"
    else:
        sentences = text.document.sentence_of(start) - text.document.sentence_of(end)
        gap = "no words" if start == end + 1 else f"sentences {min(_FAR, sentences)}"
    signs = {
        "always": True,
        gap: True,
        f"after {last_mark(text, previous.speech.quotation)}": True,
        f"ends {last_mark(text, own.speech.quotation)}": True,
        f"opens {text.at(start + 1)}": True,
        "opens in lower case": opens_in_lower_case(text, own.speech.quotation),
        "share a clause": before and after and before.words.stop == after.words.stop,
        "tagged before": before and before.is_tag,
        "narration before": before,
        "after a tag": after and after.is_tag,
        "after narration": after and not after.is_attached,
        "calls": own.playing("vocative"),
        "after a call": previous.playing("vocative"),
    }
    if (tag := own.speech.tag) and tag.verb is not None:
        signs[f"verb {text.lower[tag.verb]}"] = True
    features = {name: 1.0 for name, holds in signs.items() if holds}
    if not own.speech.tag:
        features |= {"untagged": 1.0, f"untagged, {gap}": 1.0}
    return features | {
        "words between": math.log(start - end) / 3,
        "length": math.log(own.speech.quotation.end + 1 - start) / 3,
        "last length": math.log(end + 1 - previous.speech.quotation.start) / 3,
    }
