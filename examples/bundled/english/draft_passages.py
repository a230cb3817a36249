"""Draw passages of real text, and have `english-large` label them for correct_passages.py.

python examples/bundled/english/draft_passages.py CORPORA DRAFTS.jsonl
"""

import json
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from corrected import MARKUPS, Passage, Row, digest, texts_of

from fairseq_coref import Resolver

WORDS = {"news": 50_000, "meetings": 25_000, "policies": 15_000, "technical": 18_000}
FEWEST_WORDS, ENOUGH_WORDS, MOST_WORDS = 400, 520, 700
PASSAGES_OF_A_MEETING = 3
DEV_FRACTION = 0.1
SHARES = 3
COMMITTEES = "covid", "education"  # the other meetings are mostly broken sentences
_LINE = re.compile(r"\S.*")
_PARAGRAPH = re.compile(r"(?:^.*\S.*\n?)+", re.MULTILINE)
_NOT_PROSE = {
    "policies": re.compile(r"\A---|^\||\{%|<\w+", re.MULTILINE),
    "technical": re.compile(r"\A\s|\APEP:|::|^\.\. |^[+|]|>>>|== +==|(``[^`]+``[^`]*){4}", re.M),
}


def runs(kind: str, text: str) -> Iterator[tuple[int, int]]:
    """Of whole paragraphs or turns, with nothing but prose in them."""
    not_prose, start, words = _NOT_PROSE.get(kind), 0, 0
    for block in (_PARAGRAPH if not_prose else _LINE).finditer(text):
        start = start if words else block.start()
        words += len(block[0].split())
        if not_prose and not_prose.search(block[0]):
            words = 0
        elif words >= ENOUGH_WORDS or (words >= FEWEST_WORDS and not text[block.end() :].strip()):
            if words <= MOST_WORDS:
                yield start, block.start() + len(block[0].rstrip())
            words = 0


def drawn(corpora: Path, kind: str) -> Iterator[tuple[str, Passage]]:
    """Each with its part. No document is in both."""
    source, draw, words = f"raw/{kind}.jsonl.gz", random.Random(1), 0
    texts = texts_of(corpora / source)
    names = sorted(name for name in texts if kind != "meetings" or name.startswith(COMMITTEES))
    for name in draw.sample(names, len(names)):
        if words >= WORDS[kind]:
            return
        part = "dev" if words < DEV_FRACTION * WORDS[kind] else "train"
        found = list(runs(kind, texts[name]))
        later = draw.sample(found[1:], PASSAGES_OF_A_MEETING - 1) if kind == "meetings" else []
        for start, end in found[:1] + later:
            words += len(texts[name][start:end].split())
            yield part, Passage(source, name, start, end)


def labelled(resolver: Resolver, corpora: Path, passage: Passage) -> Row:
    text = passage.text(corpora)
    found = [own.mentions for own in resolver(text, markup=MARKUPS.get(passage.source)).entities]
    return passage._asdict() | {
        "digest": digest(text),
        "entities": [[[m.start_char, m.end_char] for m in own] for own in found],
        "confidences": [[m.confidence for m in own] for own in found],
    }


if __name__ == "__main__":
    corpora, drafts = map(Path, sys.argv[1:])
    passages = sorted((own for kind in WORDS for own in drawn(corpora, kind)), key=lambda p: p[0])
    resolver = Resolver.load("english-large")
    with drafts.open("x", encoding="utf-8") as file:
        for share in range(SHARES):
            for number in range(share, len(passages), SHARES):
                part, passage = passages[number]
                place = {"number": number, "share": share + 1, "part": part}
                row = place | labelled(resolver, corpora, passage)
                print(json.dumps(row), file=file, flush=True)
