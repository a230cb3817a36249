"""read.py CORPORA WORK: let a model read the passages, and keep what it predicts in WORK."""

import pickle
import sys
from functools import cache
from pathlib import Path

from hiding import without_tags
from passages import dialogue_of, novels, parsed

from fairseq_coref.core.document import Document
from fairseq_coref.formats import read_corpus
from fairseq_coref.networks.model_location import locate_model
from fairseq_coref.resolving.architectures import load_predictor
from fairseq_coref.resolving.grammar import with_grammar
from fairseq_coref.resolving.predictors import ModelChoice, Predictor


@cache
def model() -> Predictor:
    return load_predictor(ModelChoice(locate_model("english-fast"), "ontonotes"))


def read_novel(passages: Document) -> tuple[Document, dict[int, str]]:
    text, speakers = without_tags(passages)
    return with_grammar(model().predict([parsed(passages.name, text)])[0], "en"), speakers


def read_litbank(corpora: Path) -> list[Document]:
    documents = read_corpus(corpora / "litbank-quotes/train.jsonl.gz")
    return [with_grammar(own, "en") for own in model().predict(documents)]


if __name__ == "__main__":
    corpora, work = map(Path, sys.argv[1:])
    work.mkdir(parents=True, exist_ok=True)
    for path in novels(corpora, scored=False) + novels(corpora, scored=True):
        if not (kept := work / f"{path.name}.pickle").exists() and (text := dialogue_of(path)):
            kept.write_bytes(pickle.dumps(read_novel(parsed(path.name, text))))
    if not (kept := work / "litbank.pickle").exists():
        kept.write_bytes(pickle.dumps(read_litbank(corpora)))
