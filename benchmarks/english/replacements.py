"""How often resolved text names the right entity, and how many pronouns it replaces.

python benchmarks/english/replacements.py KEY.conllu [MODEL [GENRE ...]]

The model reads the key's raw text, from its `# text` and `# newpar` lines. A replacement is right
if it holds a noun that heads a mention of the pronoun's entity in the key, or a part of its name.
A pronoun can be named if its entity has such a noun.
"""

import re
import sys
from itertools import pairwise
from pathlib import Path

from raw_text import raw_text

from fairseq_coref import Resolver
from fairseq_coref.core.document import Document
from fairseq_coref.core.heads import head_of
from fairseq_coref.formats import read_corpus
from fairseq_coref.settling.naming import Namer
from fairseq_coref.text.english import closed
from fairseq_coref.writing.resolved.rewriting import MIN_CONFIDENCE, RewriteOptions, Rewriter

PRONOUNS = closed.SUBJECTS_AND_OBJECTS | closed.POSSESSIVES


def word_starts(key: Document, text: str) -> list[int]:
    starts, end = [], 0
    for word in key.words:
        start = -1 if word.is_empty else text.find(word.text, end, end + len(word.text) + 20)
        starts.append(max(start, end))
        end = end if start < 0 else start + len(word.text)
    return starts


def nouns_by_pronoun(key: Document, text: str) -> dict[int, set[str]]:
    """By the character at which each third-person pronoun starts."""
    starts, lower = word_starts(key, text), [word.text.lower() for word in key.words]
    columns = [key.source.lines[word.line].split("\t") for word in key.words]
    found = {starts[i]: set() for i, word in enumerate(lower) if word in PRONOUNS}
    for entity in key.entities:
        nouns = set()
        for mention in entity:
            head = head_of(mention._replace(head=None), key)
            if columns[head][3] in ("NOUN", "PROPN"):
                parts = (i for i in mention.positions if key.words[i].parent == head)
                nouns |= {lower[head], *(lower[i] for i in parts if columns[i][7] == "flat")}
        alone = (own.start for own in entity if own.start == own.end)
        found |= {starts[i]: nouns for i in alone if lower[i] in PRONOUNS}
    return found


def verdicts(document: Document, nouns: dict[int, set[str]], least: float):
    """For each replacement, its confidence and whether it is right."""
    for target, edits in Rewriter(Namer(document), RewriteOptions(least)).changes():
        start = document.offsets[target.mention.start][0]
        if start in nouns:
            name = next(own.text for own in edits if own.start_char == start).lower()
            words = {*name.split(), *re.findall(r"\w+", name)}
            yield target.confidence, not nouns[start].isdisjoint(words)


if __name__ == "__main__":
    genres = sys.argv[3:]
    keys = [own for own in read_corpus(Path(sys.argv[1])) if not genres or own.genre in genres]
    documents = [own._document for own in Resolver.load(*sys.argv[2:3]).pipe(map(raw_text, keys))]
    nouns = [nouns_by_pronoun(key, own.text) for key, own in zip(keys, documents, strict=True)]
    nameable = sum(bool(own) for found in nouns for own in found.values())
    print(f"{sum(map(len, nouns))} third-person pronouns, of which {nameable} can be named")
    for least in 0.9, MIN_CONFIDENCE, 0.5, 0.0:
        made = [
            own for pair in zip(documents, nouns, strict=True) for own in verdicts(*pair, least)
        ]
        right = sum(is_right for _, is_right in made)
        print(
            f"min_confidence {least}: {right / nameable:.1%} named, {right / len(made):.1%} right"
        )
    for low, high in pairwise((0, 0.5, MIN_CONFIDENCE, 0.9, 1.01)):
        band = [is_right for confidence, is_right in made if low <= confidence < high]
        print(f"confidence from {low}: {sum(band) / max(1, len(band)):.0%} of {len(band)} right")
