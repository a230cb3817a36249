"""Calibrate a model's confidences on text of many genres, and write them into its config.

python examples/bundled/calibrate.py CORPORA MODEL

`train` does the same on a run's own dev set. None of these texts may have been trained on.
"""

import sys
from dataclasses import replace
from pathlib import Path

from fairseq_coref.core.batches import in_batches
from fairseq_coref.core.files import read_json
from fairseq_coref.formats import read_corpus
from fairseq_coref.formats.brackets import read_bracketed
from fairseq_coref.networks.model_folder import CONFIG, write_calibration
from fairseq_coref.networks.model_location import locate_model
from fairseq_coref.resolving.pipeline import Pipeline
from fairseq_coref.resolving.predictors import ModelChoice
from fairseq_coref.text.raw import splitter_of
from fairseq_coref.training.calibration import fitted, settled, verdicts

WRITTEN = Path(__file__).parents[2] / "corpus"


def first_words(path: Path, words: int):
    return next(in_batches(read_corpus(path), lambda own: len(own.words), words, max_items=words))


def english_sets(corpora: Path):
    """Each with whether it marks every mention. The others miss some kinds of thing."""
    yield read_corpus(corpora / "gum/dev.conllu.gz"), True
    yield read_corpus(corpora / "litbank-quotes/dev.jsonl.gz"), False
    for name, words in ("tne", 20_000), ("craft", 12_000):
        yield first_words(corpora / name / "dev.jsonl.gz", words), False
    paths = sorted(WRITTEN.glob("english/dev/*.txt"))
    written = (text for path in paths for text in read_bracketed(path))
    yield [text.to_document(splitter_of("en")) for text in written], True


def multilingual_sets(corpora: Path):
    for name in "narc/dev.jsonl.gz", "indocoref/dev.jsonl.gz", "gum/dev.conllu.gz":
        yield first_words(corpora / name, 8_000), not name.startswith("indocoref")
    for path in sorted(WRITTEN.glob("*/dev.txt")):
        yield read_corpus(path), True


if __name__ == "__main__":
    folder = locate_model(sys.argv[2])
    language = read_json(folder / CONFIG).get("language", "en")
    pipeline = Pipeline(ModelChoice(folder, language=language))
    dev_sets = english_sets if language == "en" else multilingual_sets
    found = (
        verdict
        for keys, is_complete in dev_sets(Path(sys.argv[1]))
        for key in keys
        for verdict in verdicts(key, settled(pipeline, replace(key, scheme=None)), is_complete)
    )
    write_calibration(folder, fitted(found))
