"""The raw sentences that the teacher parses for the student, from many genres."""

import gzip
import json
import random
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from fairseq_coref.core.files import read_lines
from fairseq_coref.data.wikipedia.dumps import read_pages
from fairseq_coref.data.wikipedia.wikitext import read_prose
from fairseq_coref.formats.brackets import read_bracketed
from fairseq_coref.text.cues import normalize
from fairseq_coref.text.raw import splitter_of

sys.path.append(str(Path(__file__).parents[1]))
from kept_out import NOVELS

WRITTEN = Path(__file__).parents[3] / "corpus/english"
LONGEST = 80


def sentences(corpora: Path, share: float) -> Iterator[list[str]]:
    def rows(name: str) -> list[str]:
        return [json.loads(row)["text"] for row in read_lines(corpora / name)]

    novels = [
        gzip.decompress(path.read_bytes()).decode().replace("\r\n", "\n")
        for path in sorted(corpora.glob("novels/*.gz"))
        if path.name.partition("_")[0] not in NOVELS
    ]
    pages = (p for p in read_pages(corpora / "wikipedia/en-truncated.xml.bz2") if not p.redirect)
    prose = (
        read_prose(page.wikitext[:12_000], page.site) for page in islice(pages, int(200 * share))
    )
    written = [own.text for p in sorted(WRITTEN.glob("train/*.txt")) for own in read_bracketed(p)]
    for texts, words in (
        (novels, 420_000),
        (rows("tne/train.jsonl.gz"), 230_000),
        (rows("raw/news.jsonl.gz"), 120_000),
        (rows("raw/policies.jsonl.gz"), 40_000),
        (rows("raw/technical.jsonl.gz"), 50_000),
        (
            [row.split("\t")[1] for row in read_lines(corpora / "gap/development.tsv.gz")[1:]],
            130_000,
        ),
        ([paragraph.text for own in prose for paragraph in own.paragraphs], 100_000),
        (written, 100_000),
        ([path.read_text() for path in sorted(WRITTEN.glob("raw/*/*.txt"))], 130_000),
    ):
        yield from _drawn(texts, int(words * share))


def _drawn(texts: Iterable[str], words: int) -> Iterator[list[str]]:
    paragraphs = [own for text in texts for own in re.split(r"\n\s*\n", text) if " " in own]
    random.Random(1).shuffle(paragraphs)
    for paragraph in paragraphs:
        for tokens in splitter_of("en").split(paragraph):
            sentence = [word for token in tokens if (word := normalize(token.text)).strip("_*")]
            if 1 < len(sentence) <= LONGEST:
                yield sentence
                words -= len(sentence)
        if words <= 0:
            return
