"""python time_ours.py MODEL DEVICE TEXTS.json"""

import sys

from stopwatch import time_run

from fairseq_coref import Resolver

model, device, texts = sys.argv[1:]
resolver = Resolver.load(model, device=device)
time_run(
    lambda batch: [document.entities for document in resolver.pipe(batch)],
    resolver._pipeline.predictor.network.encoder.transformer,
    texts,
)
