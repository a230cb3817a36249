"""Make hard sentences from easy ones, whose labels are sure: "gave him tea" to "gave her tea"."""

import random
from collections.abc import Iterator

from treebank import Sentence

AS_HER = {"him", "me", "us", "them", "his", "my", "their", "our"}
CONTRACTED = {"is": "'s", "has": "'s", "had": "'d", "would": "'d"}


def varied(sentence: Sentence, draw: random.Random) -> Iterator[Sentence]:
    words, tags, parents, relations = sentence
    # Chats have no capitals, and headings have them everywhere.
    if draw.random() < 0.04:
        case = draw.choice([str.lower] * 4 + [str.upper])
        yield sentence._replace(words=list(map(case, words)))
    else:
        yield sentence
    hard, is_doubtful = list(words), False
    for place, word in enumerate(words[1:-1], 1):
        follows_verb = tags[place - 1].startswith("VB") and tags[place + 1][0].isalpha()
        if word in AS_HER and follows_verb:
            hard[place] = "her"
            is_doubtful |= tags[place] == "PRP" and tags[place + 1][:2] in ("NN", "JJ", "VB", "RB")
            is_doubtful |= draw.random() < 0.3
        is_auxiliary = relations[place].startswith("aux") and parents[place] > place
        if word in CONTRACTED and is_auxiliary and words[place - 1].lower() in ("he", "she", "it"):
            hard[place] = CONTRACTED[word]
            is_doubtful |= draw.random() < 0.5
    if is_doubtful:
        yield sentence._replace(words=hard)
