import os
import subprocess
from zipfile import ZipFile

import pytest

from tests.places import ROOT, SAMPLE
from tests.warm_commands import install_warm_commands


def test_a_corefud_folder_becomes_a_scored_submission(cli, pointer_model, tmp_path):
    release, out = tmp_path / "CorefUD 1.3", tmp_path / "out"
    files = {"en_one": ("train", "dev", "test"), "en_two": ("train", "minidev")}
    for name, subsets in files.items():
        for subset in subsets:
            source = SAMPLE / ("train.jsonl" if subset == "train" else "valid.jsonl")
            path = release / f"CorefUD_{name}/{name}-corefud-{subset}.conllu"
            cli("convert", source, path, "--words", 150, "--guess-heads")
    path = os.pathsep.join([str(install_warm_commands(tmp_path)), os.environ["PATH"]])
    done = subprocess.run(
        [ROOT / "examples/corefud.sh", release, out, "--init", pointer_model, "--epochs", "1"],
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    scores = dict(map(str.split, (out / "scores.txt").read_text().splitlines()))
    one, two, mean = (float(scores[name]) for name in ("en_one", "en_two", "mean"))
    assert min(one, two) > 30
    assert mean == pytest.approx((one + two) / 2, abs=0.011)
    assert ZipFile(out / "test.zip").namelist() == ["en_one-corefud-test.conllu"]
    assert len(ZipFile(out / "dev.zip").namelist()) == 2
