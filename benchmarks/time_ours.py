"""python time_ours.py MODEL DEVICE TEXTS.json"""

import sys

from stopwatch import time_run

from fairseq_coref import Resolver

model, device, texts = sys.argv[1:]
resolver = Resolver.load(model, device=device)
predictor = resolver._pipeline.predictor
time_run(
    lambda batch: [document.entities for document in resolver.pipe(batch)],
    [own.network.encoder.transformer for own in getattr(predictor, "_members", [predictor])],
    texts,
)
