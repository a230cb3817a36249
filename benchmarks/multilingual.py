"""Measure a multilingual model with no scheme and no language named.

python benchmarks/multilingual.py CORPORA MODEL [languages] [names] [zeros] [book]
"""

import sys
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import mode

from tokens import raw_text

from fairseq_coref.core.document import Document
from fairseq_coref.core.windows import even_chunks, passages
from fairseq_coref.core.zeros import is_zero, overt_before, without_empty_nodes
from fairseq_coref.formats import read_corpus
from fairseq_coref.formats.conllu import empty_nodes_of
from fairseq_coref.formats.inputs import Input
from fairseq_coref.networks.model_location import locate_model
from fairseq_coref.resolving.pipeline import Pipeline
from fairseq_coref.resolving.predictors import ModelChoice
from fairseq_coref.scoring.pairing import pair_documents
from fairseq_coref.scoring.scores import score
from fairseq_coref.scoring.settings import SHARED_TASK, Settings
from fairseq_coref.settling.unparsed_names import UnparsedWordings
from fairseq_coref.text.intake import in_language

CORPORA, MODEL = Path(sys.argv[1]), locate_model(sys.argv[2])
WRITTEN = Path(__file__).parents[1] / "corpus"
DEV = {
    "nl": CORPORA / "openboek/dev",
    "fr": CORPORA / "democrat/dev.conll.gz",
    "de": CORPORA / "pcc/dev.conll.gz",
    "hu": CORPORA / "korkor/dev.conllu.gz",
    "ja": CORPORA / "wac/dev.conllu.gz",
    "nb": CORPORA / "narc/dev.jsonl.gz",
    "id": CORPORA / "indocoref/dev.jsonl.gz",
    "ko": CORPORA / "koconovel/dev.jsonl.gz",
    "eu": WRITTEN / "basque/dev.txt",
    "es": WRITTEN / "spanish/dev.txt",
    "zh": WRITTEN / "chinese/dev.txt",
    "fr, written": WRITTEN / "french/dev.txt",
}
FIRST_DOCUMENTS = {"nb": 30, "ko": 30}


@cache
def pipeline(**choices: object) -> Pipeline:
    return Pipeline(ModelChoice(MODEL, language="auto", **choices))


def resolved(documents: list[Document], **choices: object) -> list[Document]:
    return list(pipeline(**choices).documents(Input(d.key, d) for d in documents))


def conll(key: list[Document], response: list[Document], settings: Settings) -> str:
    pairs = pair_documents(key, response, settings.by_characters)
    return f"{score(pairs, settings)['conll']:.1f}"


def languages() -> None:
    """On overt words, since raw text has no empty nodes."""
    for language, path in DEV.items():
        given = read_corpus(path)[: FIRST_DOCUMENTS.get(language)]
        key = list(map(without_empty_nodes, given))
        # Where a corpus marks characters, its words are cut at its mentions, and give them away.
        responses = {} if given[0].text else {"tokens": resolved(key)}
        texts = (Input(d.key, d.text or raw_text(d, language)) for d in given)
        with_singletons = replace(pipeline(), singletons=language not in ("hu", "ja"))
        responses["raw text"] = list(with_singletons.documents(texts))
        for name, response in responses.items():
            kept = Settings(by_characters=name == "raw text")
            scores = (conll(key, response, s) for s in (kept, replace(kept, singletons=False)))
            print(f"{language}, {name}: with and without singletons", *scores, flush=True)


def names() -> None:
    """What settling does: the share of names that are in an entity named for someone else."""
    for path in CORPORA / "fr-litbank/dev.jsonl.gz", DEV["nl"], DEV["nb"]:
        key = read_corpus(path)[:30]
        model = pipeline(scheme="litbank") if "litbank" in path.parent.name else pipeline()
        alone = model.predictor.predict([in_language(own, "auto") for own in key])
        counts = Counter[tuple[int, bool]]()
        for gold, predicted in zip(key, alone, strict=True):
            text = UnparsedWordings(predicted)
            named = {own[:2] for own in predicted.mentions if text.of(own).name}
            truth = {m[:2]: n for n, own in enumerate(gold.entities) for m in own if m[:2] in named}
            for side, document in enumerate((predicted, model.settled(predicted))):
                for entity in document.entities:
                    whose = [truth[own[:2]] for own in entity if own[:2] in truth]
                    counts.update((side, own == mode(whose)) for own in whose)
        wrong = (counts[s, False] / (counts[s, False] + counts[s, True]) for s in (0, 1))
        scores = (conll(key, own, Settings()) for own in (alone, list(map(model.settled, alone))))
        print(f"{path.parent.name}, alone and settled:", *(f"{own:.1%}" for own in wrong), *scores)


def nodes(documents: list[Document], only_mentions: bool) -> set[tuple[str, int, str]]:
    found = set()
    for document in documents:
        before = overt_before(document)
        zeros = {m.start for m in document.mentions if is_zero(m, document)}
        own = (n for n in empty_nodes_of(document) if n.position in zeros or not only_mentions)
        found |= {(document.key, before[node.governor], node.relation) for node in own}
    return found


def zeros() -> None:
    for language in "hu", "ja":
        key = read_corpus(DEV[language])
        bare = list(map(without_empty_nodes, key))
        responses = {"none": resolved(bare), "proposed": resolved(bare, zeros=True)}
        for name, response in (responses | {"given": resolved(key)}).items():
            settings = Settings(), Settings(zeros="dependency"), SHARED_TASK
            scores = (conll(key, response, own) for own in settings)
            print(f"{language}, zeros {name}: by position, by dependency, --crac", *scores)
        for name, only_mentions in ("empty nodes", False), ("zero mentions", True):
            gold, found = (nodes(own, only_mentions) for own in (key, responses["proposed"]))
            f1 = 200 * len(gold & found) / (len(gold) + len(found))
            print(f"{language}, {name}: {len(gold)} in the key, {len(found)} found, F1 {f1:.1f}")


def book() -> None:
    books = read_corpus(CORPORA / "fr-litbank/train.jsonl.gz")
    (whole,) = (document for document in books if document.name == "Manon_Lescaut")
    ranges = even_chunks(whole, 2000)

    def cut(document: Document) -> list[Document]:
        return [replace(own, part=n) for n, own in enumerate(passages(document, ranges))]

    at_once = resolved([whole], scheme="litbank")
    for name, key, response in (
        ("whole", [whole], at_once),
        ("whole, scored in pieces", cut(whole), cut(*at_once)),
        ("in pieces", cut(whole), resolved(cut(whole), scheme="litbank")),
    ):
        scores = score(pair_documents(key, response), Settings())
        figures = {own: round(scores[own]["f1"], 1) for own in ("mentions", "muc", "bcub", "ceafe")}
        print(f"Manon Lescaut, {name}: CoNLL {scores['conll']:.1f}", figures)


for part in sys.argv[3:] or ("languages", "names", "zeros", "book"):
    {"languages": languages, "names": names, "zeros": zeros, "book": book}[part]()
