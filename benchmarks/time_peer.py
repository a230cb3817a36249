"""python time_peer.py FOLDER DEVICE TEXTS.json, in fastcoref's environment."""

import logging
import sys

import datasets
import spacy
from fastcoref import FCoref
from stopwatch import time_run

logging.disable(logging.INFO)
datasets.disable_progress_bars()
folder, device, texts = sys.argv[1:]
# It uses only spaCy's tokenizer, and a blank pipeline loads sooner than its default one.
peer = FCoref(folder, device=device, nlp=spacy.blank("en"), enable_progress_bar=False)
time_run(
    lambda batch: [result.get_clusters(as_strings=False) for result in peer.predict(batch)],
    [peer.model.base_model],
    texts,
)
