"""Calibrate an English model's confidences on text of many genres, and write them into its config.

python examples/bundled/calibrate.py CORPORA MODEL

`train` does the same on a run's own dev set. None of these texts may have been trained on.
"""

import sys
from dataclasses import replace
from pathlib import Path

from fairseq_coref.core.batches import in_batches
from fairseq_coref.formats import read_corpus
from fairseq_coref.formats.brackets import read_bracketed
from fairseq_coref.networks.model_folder import write_calibration
from fairseq_coref.networks.model_location import locate_model
from fairseq_coref.resolving.pipeline import Pipeline
from fairseq_coref.resolving.predictors import ModelChoice
from fairseq_coref.text.raw import splitter_of
from fairseq_coref.training.calibration import fitted, settled, verdicts

WRITTEN = Path(__file__).parents[2] / "corpus/english/dev"


def dev_sets(corpora: Path):
    """Each with whether it marks every mention. The others miss some kinds of thing."""
    yield read_corpus(corpora / "gum/dev.conllu.gz"), True
    yield read_corpus(corpora / "litbank-quotes/dev.jsonl.gz"), False
    for name, words in ("tne", 20_000), ("craft", 12_000):
        documents = read_corpus(corpora / name / "dev.jsonl.gz")
        yield next(in_batches(documents, lambda own: len(own.words), words, max_items=words)), False
    written = (text for path in sorted(WRITTEN.glob("*.txt")) for text in read_bracketed(path))
    yield [text.to_document(splitter_of("en")) for text in written], True


if __name__ == "__main__":
    folder = locate_model(sys.argv[2])
    pipeline = Pipeline(ModelChoice(folder))
    found = (
        verdict
        for keys, is_complete in dev_sets(Path(sys.argv[1]))
        for key in keys
        for verdict in verdicts(key, settled(pipeline, replace(key, scheme=None)), is_complete)
    )
    write_calibration(folder, fitted(found))
