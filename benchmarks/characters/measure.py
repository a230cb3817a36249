"""Measure what settling does: to speakers, to the names of whole novels, and to CoNLL F1.

python benchmarks/characters/measure.py CORPORA CACHE [speakers|names|conll ...] [--model MODEL]

CORPORA holds litbank-quotes/, gum/, ontogum/ and novels/. The model's raw predictions are kept in
the folder CACHE, so that a change of rules is measured in seconds. Empty it for new weights.
"""

import argparse
import pickle
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from quoted import gold_speakers

from fairseq_coref.core.files import read_text
from fairseq_coref.formats import read_corpus
from fairseq_coref.networks.model_location import locate_model
from fairseq_coref.resolving.architectures import load_predictor
from fairseq_coref.resolving.grammar import with_grammar
from fairseq_coref.resolving.predictors import ModelChoice
from fairseq_coref.scoring.scores import score
from fairseq_coref.settling.cast import cast_of
from fairseq_coref.settling.settling import settle
from fairseq_coref.settling.spotting import occurrences
from fairseq_coref.settling.wordings import Wordings
from fairseq_coref.text.intake import take_in
from fairseq_coref.text.raw import TextSplitter

QUOTES = "litbank-quotes/dev.jsonl.gz"
CORPORA = {"gum/dev.conllu.gz": "gum", "ontogum/dev.conllu.gz": "ontonotes", QUOTES: "litbank"}


def predicted(options, name, scheme):
    """The documents of a corpus or a novel, and the same as the model alone resolves them."""
    kept = options.cache / f"{options.model.name}-{name.replace('/', '-')}-{scheme}.pickle"
    if not kept.exists():
        path = options.corpora / name
        if name.startswith("novels"):
            documents = [take_in(name, read_text(path, "utf-8"), TextSplitter())]
        else:
            documents = read_corpus(path)
        predictor = load_predictor(ModelChoice(options.model, scheme))
        options.cache.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps((documents, predictor.predict(documents))))
    documents, raw = pickle.loads(kept.read_bytes())
    return documents, [with_grammar(own, "en") for own in raw]


def b_cubed(pairs):
    """Precision, recall and F1, from the key's and the response's group for each item."""
    both = Counter(pairs)
    keys, responses = (Counter(pair[side] for pair in pairs) for side in (0, 1))
    precision = sum(n * n / responses[own] for (_, own), n in both.items()) / len(pairs)
    recall = sum(n * n / keys[own] for (own, _), n in both.items()) / len(pairs)
    f1 = 2 * precision * recall / (precision + recall)
    return f"B³ {100 * f1:.1f} (precision {100 * precision:.1f}, recall {100 * recall:.1f})"


def speaker_of(document, span, key):
    """Our entity for a gold quotation, and the gold entity that most of its mentions are in.

    Its mentions in quotations do not count, or every "I" would make its own speaker right.
    """
    overlaps = [(min(q.end, span[1]) - max(q.start, span[0]), q) for q in document.quotations]
    words, ours = max(overlaps, key=lambda pair: pair[0], default=(0, None))
    if 2 * words < span[1] - span[0] or not ours.speaker:
        return None, None
    entity = next(own for own in document.entities if ours.speaker in own)
    told = [m for m in entity if not any(q.start < m.start < q.end for q in document.quotations)]
    gold = {m[:2]: frozenset(m[:2] for m in own) for own in key.entities for m in own}
    votes = Counter(gold[m[:2]] for m in told or entity if m[:2] in gold)
    return ours.speaker, max(votes, key=votes.get, default=None)


def speakers(options):
    for scheme in "litbank", "ontonotes":
        right, pairs = 0, []
        gold = gold_speakers(options.corpora / QUOTES)
        for key, raw, answers in zip(*predicted(options, QUOTES, scheme), gold, strict=True):
            document = settle(raw)
            for span, answer in answers.items():
                ours, meant = speaker_of(document, span, key)
                right += meant == answer
                pairs.append(((key.name, answer), (key.name, ours or span)))
        print(f"speakers, {scheme}: {right / len(pairs):.1%} of {len(pairs)},", b_cubed(pairs))


def grouped_names(document, cast):
    """For each occurrence of a listed name: its character, the name, and our entity."""
    text = Wordings(document)
    characters = {name: row[0] for row in cast for name in row}
    ours = {}
    for number, entity in sorted(enumerate(document.entities), key=lambda pair: len(pair[1])):
        ours |= {span: number for m in entity for span in (m[:2], text.of(m).core)}
    found = occurrences(text, characters)
    return [(characters[name], name, ours.get(span, span)) for span, name in found.items()]


def names(options):
    for path in sorted(Path(__file__).with_name("novels").iterdir()):
        if options.novel in path.name:
            _, (raw,) = predicted(options, f"novels/{path.name}.gz", "ontonotes")
            started = time.process_time()
            settled = settle(raw)
            seconds = time.process_time() - started
            before, after = (grouped_names(own, cast_of(path)) for own in (raw, settled))
            print(f"{path.stem}: {len(after)} names, {len(raw.words):,} words, {seconds:.1f} s")
            print("  equal strings", b_cubed([own[:2] for own in before]))
            print("  model alone  ", b_cubed([own[::2] for own in before]))
            print("  settled      ", b_cubed([own[::2] for own in after]))


def conll(options):
    for name, scheme in CORPORA.items():
        keys, raw = predicted(options, name, scheme)
        scores = []
        for documents in raw, list(map(settle, raw)):
            pairs = zip(keys, documents, strict=True)
            if scheme == "ontonotes":
                pairs = [[replace(d, quotations=()).without_singletons() for d in p] for p in pairs]
            scores.append(score(pairs)["conll"])
        print(f"{name}: CoNLL F1 {scores[0]:.2f} alone, {scores[1]:.2f} settled")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("corpora", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("measures", nargs="*", default=["speakers", "names", "conll"])
    parser.add_argument("--model", type=locate_model, default="english")
    parser.add_argument("--novel", default="", help="only those whose file's name holds this")
    options = parser.parse_args()
    for measure in options.measures:
        {"speakers": speakers, "names": names, "conll": conll}[measure](options)
