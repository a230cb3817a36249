"""Tiny corpora, laid out as the English recipe expects. Only what is held out says "secret"."""

import gzip
import hashlib
import json
import random
from dataclasses import replace

from fairseq_coref.core.files import write_lines
from fairseq_coref.formats import write_corpus
from fairseq_coref.formats.jsonlines import to_row
from tests.documents import document
from tests.dumps import write_dump

_GAP = "ID Text Pronoun Pronoun-offset A A-offset A-coref B B-offset B-coref URL".split()
_CORRECTED = ("train", "mended"), ("dev", "secret")


def story(name, topic="plain", **fields):
    """No two names give eight like words in a row."""
    a, b, c, d = (f"{topic}{n}" for n in random.Random(name).sample(range(9999), 4))
    text = f"Ana met Eva near {a} {b} . / She showed her the {c} {d} ."
    told = document(text, "(1) _ (2) _ (3 3) _ (1) _ (2) (4 _ 4) _", name, **fields)
    kinds = "person", "person", "place", "object"
    typed = zip(told.entities, kinds, strict=True)
    return told.with_entities([m._replace(kind=kind) for m in entity] for entity, kind in typed)


def text(name, topic="plain"):
    return " ".join(word.text for word in story(name, topic).words).replace(" .", ".")


def write_corpora(folder):
    def rows(name, *each):
        write_lines(folder / name, map(json.dumps, each))

    def gap(name, *each):
        marks = "\tShe\t{}\tAna\t0\tTRUE\tEva\t8\tFALSE\thttp://en.wikipedia.org/wiki/"
        lines = (f"{title}\t{own}{marks.format(own.index('She'))}{title}" for title, own in each)
        write_lines(folder / name, ["\t".join(_GAP), *lines])

    def litbank(own):
        types = [[m.start, m.end, "PER", "NOM"] for m in own.mentions]
        return to_row(own) | {"mention_types": types}

    for name in "gum", "ontogum":
        train = story("gum", genre="news"), story("talk", "secret", genre="conversation")
        write_corpus(train, folder / name / "train.conllu.gz")
        write_corpus([story("gum-dev", "secret")], folder / name / "dev.conllu.gz")
    for name, as_row in ("litbank-quotes", litbank), ("tne", to_row), ("craft", to_row):
        scored = story(f"{name}-dev", "secret")
        rows(f"{name}/dev.jsonl.gz", as_row(scored))
        rows(f"{name}/train.jsonl.gz", as_row(story(name)), as_row(replace(scored, name="again")))
    write_corpus([story("Scored", "secret")], folder / "wikicoref/key.conll")
    write_corpus([story("tale", "secret")], folder / "fantasycoref/dev.conll.gz")
    gap("gap/validation.tsv", ("Asked_about", text("gap-dev", "secret")))
    gap("gap/development.tsv.gz", ("Free", text("gap")), ("Scored", text("more", "secret")))
    item = {"qID": "1", "option1": "cup", "option2": "box", "answer": "2"}
    for part, topic in ("train", "plain"), ("dev", "secret"):
        sentence = f"The cup fits in the {topic} box because the _ is large."
        rows(f"winogrande/{part}.jsonl.gz", item | {"sentence": sentence})
    rows("retrieval/tales-dev.jsonl.gz", {"doc_key": "found", "text": text("found", "secret")})
    write_lines(folder / "pdnc/Novel/novel_text.txt.gz", [text("pdnc", "secret")])

    leaks = {"news": "gum-dev", "meetings": "talk", "policies": "pdnc", "technical": "found"}
    for genre, leak in leaks.items():
        texts = {"own": text(genre), "leak": text(leak, "secret")}
        texts |= {part: text(part, topic) for part, topic in _CORRECTED} if genre == "news" else {}
        rows(f"raw/{genre}.jsonl.gz", *({"doc_key": k, "text": own} for k, own in texts.items()))
    for part, topic in _CORRECTED:
        own = text(part, topic)
        place = {"source": "raw/news.jsonl.gz", "document": part, "start": 0, "end": len(own)}
        she, digest = own.index("She"), hashlib.sha256(own.encode()).hexdigest()[:16]
        labels = {"digest": digest, "entities": [[[0, 3], [she, she + 3]]]}
        rows(f"corrected/{part}-1.jsonl", place | labels)
    pages = {"Free": "plain", "Scored": "secret", "Asked about": "secret"}
    pages = [(title, f"{text(f'{title} page', own)}\n\nThe end.") for title, own in pages.items()]
    rows("wikipedia/en-countries.jsonl.gz", {"title": "Free", "text": "Again."})
    write_dump(folder / "wikipedia/en-truncated.xml.bz2", pages)
    (folder / "novels").mkdir()
    for name, topic in ("1_free", "plain"), ("1342_scored", "secret"):
        novel = f"{' ' * 25_001}\n\n{text(name, topic)}\n\nThe end."
        (folder / f"novels/{name}.txt.gz").write_bytes(gzip.compress(novel.encode()))
    return folder
