"""Check training and prediction on a GPU against the CPU, with no network.

python -m tests.gpu_check [DEVICE [ARCHITECTURE...]]

Each architecture learns the sample stories on both. The device's model must score about as well,
and give about the same entities on both. Then a base-size encoder is timed on the device.
"""

import contextlib
import json
import re
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from fairseq_coref import Resolver
from fairseq_coref.cli import main
from fairseq_coref.formats import read_corpus
from fairseq_coref.scoring.scores import score
from tests.places import SAMPLE
from tests.tiny_encoders import make_encoder

VALID = SAMPLE / "valid.jsonl"
DATA = "--train sample/train.jsonl --valid sample/valid.jsonl"
RECIPES = {
    "pointer": "--encoder tiny --epochs 3",
    "adapters": "--encoder tiny --epochs 5 --adapter-rank 4 --frozen-layers 1",
    "span_ranker": "--arch span_ranker --epochs 2",
    "tex2kor": "--arch tex2kor --epochs 4 -- --diagonal-start",
}


def run(command):
    with contextlib.redirect_stdout(sys.stderr):
        assert main(command.split()) == 0, command


def train(out, flags, device):
    """Its words a second."""
    run(f"train {DATA} --out {out} --device {device} {flags}")
    log = Path(f"{out}.training/train.log").read_text()
    return median(map(float, re.findall(r'train_inner .*"wps": "(.+?)"', log)))


def predict(model, device):
    run(f"resolve sample/valid.jsonl --model {model} --device {device} --out out.jsonl")
    return read_corpus(Path("out.jsonl"))


def conll(key, response):
    return round(score(zip(key, response, strict=True))["conll"], 1)


def compare(name, device):
    speeds = [train(f"{name}-{n}", RECIPES[name], own) for n, own in enumerate(("cpu", device))]
    found, key = predict(f"{name}-1", device), read_corpus(VALID)
    scores = conll(key, predict(f"{name}-0", "cpu")), conll(key, found)
    agreement = conll(predict(f"{name}-1", "cpu"), found)
    is_right = scores[1] > max(20, scores[0] - 10) and agreement > 95
    figures = {"conll": scores, "agreement": agreement, "training words a second": speeds}
    print(name, "passes" if is_right else "FAILS", json.dumps(figures), flush=True)
    return is_right


def time_base_size(device):
    make_encoder("roberta", Path("base"), width=768, layers=12, positions=514)
    training = train("timed", "--encoder base --epochs 1", device)
    words = [word.text for document in read_corpus(VALID) for word in document.words]
    resolver, started = Resolver.load("timed", device=device), time.perf_counter()
    count = sum(sum(map(len, d.sentences)) for d in resolver.pipe([" ".join(words)] * 20))
    predicting = count / (time.perf_counter() - started)
    print(f"base size, words a second: {training:.0f} in training, {predicting:.0f} in prediction")


if __name__ == "__main__":
    device, *names = sys.argv[1:] or ["cuda"]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("sample").symlink_to(SAMPLE)
        make_encoder("roberta", Path("tiny"))
        passed = [compare(name, device) for name in names or RECIPES]
        if not names:
            time_base_size(device)
    sys.exit(not all(passed))
