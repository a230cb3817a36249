"""Training and prediction in more than one process."""

import json
import re
import subprocess
import sys

import psutil
import pytest

from tests.places import ROOT, SAMPLE
from tests.stock_fairseq import BY_CONLL, generate, under_torchrun

TRAIN, VALID = SAMPLE / "train.jsonl", SAMPLE / "valid.jsonl"


def test_torchrun_learns_validates_on_the_whole_dev_set_and_resumes(cli, encoder, tmp_path):
    dev, data, out = tmp_path / "dev.jsonl", tmp_path / "data", tmp_path / "out.jsonl"
    rows = [json.loads(line) for line in VALID.read_text().splitlines()[:7]]
    rows[0]["clusters"] = rows[0]["clusters"][:1]  # so that no shard scores as the whole does
    dev.write_text("\n".join(map(json.dumps, rows)))
    cli("prepare", "--train", TRAIN, "--valid", dev, "--out", data)
    flags = ["--arch", "pointer", "--encoder", encoder, "--optimizer", "adam", "--lr", 1e-3]
    flags += ["--batch-size", 1, *BY_CONLL, "--save-dir", tmp_path, "--no-epoch-checkpoints"]

    first = under_torchrun(data, *flags, "--max-epoch", 1)
    second = under_torchrun(data, *flags, "--max-epoch", 2)
    assert "training on 2 devices" in first
    assert "(epoch 2 @ 50 updates)" in second
    assert "begin training epoch 1" not in second

    log = generate(data, tmp_path / "checkpoint_last.pt", tmp_path / "log", "--batch-size", 1)
    cli("merge", log, "--data", data, "--subset", "valid", "--out", out)
    conll = cli("score", dev, out, "--json").json["conll"]
    assert conll > 75
    assert float(re.findall(r'"valid_conll": "([\d.]+)"', second)[-1]) == pytest.approx(
        conll, abs=0.01
    )


def test_train_shares_each_update_among_processes(cli, encoder, tmp_path):
    given = "--train", TRAIN, "--valid", VALID, "--encoder", encoder, "--epochs", 2
    done = cli("train", *given, "--processes", 2, "--out", tmp_path / "model")
    log = (tmp_path / "model.training/train.log").read_text()
    assert "training on 2 devices" in log
    assert "(epoch 2 @ 50 updates" in log and "--total-num-update 51 " in done.out
    history = json.loads((tmp_path / "model.training/run.json").read_text())["history"]
    assert history[-1]["conll"] > 60
    assert not [own for own in psutil.Process().children() if "spawn_main" in str(own.cmdline())]


def test_shards_merge_into_the_entities_of_one_process(cli, pointer_model, tmp_path):
    run = pointer_model.with_suffix(".training")
    checkpoint, data = run / "checkpoints/checkpoint_best.pt", run / "data"
    shards = [["--num-shards", 2, "--shard-id", number] for number in (0, 1)]
    whole, *parts = (
        generate(data, checkpoint, tmp_path / f"{number}.log", "--batch-size", 3, *flags)
        for number, flags in enumerate([[], *shards])
    )
    merge = ["--data", data, "--subset", "valid", "--out"]
    cli("merge", whole, *merge, tmp_path / "whole.jsonl")
    cli("merge", *parts, *merge, tmp_path / "parts.jsonl")
    assert (tmp_path / "parts.jsonl").read_text() == (tmp_path / "whole.jsonl").read_text()
    cli("merge", parts[0], *merge, tmp_path / "half.jsonl", status=1)


def test_workers_give_the_output_of_one_process(cli, pointer_model, tmp_path):
    lines = TRAIN.read_text().splitlines()
    texts = [" ".join(map(" ".join, json.loads(line)["sentences"])) for line in lines]
    lines += ["{broken", *(json.dumps({"id": n, "text": text}) for n, text in enumerate(texts))]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    command = ["resolve", tmp_path / "in.jsonl", "--model", pointer_model, "--threads", 1]
    one, two = (cli(*command, "--workers", number, status=1) for number in (1, 2))
    assert len(one.rows) == len(lines) - 1
    assert one.out == two.out
    assert "in.jsonl:101: not valid JSON" in two.err


def test_a_mistake_that_a_worker_finds_is_one_message(cli, pointer_model):
    command = ["resolve", VALID, "--model", pointer_model, "--workers", 2, "--scheme", "none"]
    assert cli(*command, status=1).err.count("error: the model has no scheme 'none'") == 1


@pytest.mark.parametrize("victim", ["worker", "parent"])
def test_a_kill_leaves_no_process_waiting(victim):
    command = [sys.executable, "-m", "fairseq_coref", "resolve", "-", "--model", "rules"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    rows = b'{"text": ""}\n' * 64 * 9  # enough that the first batch must be written
    with subprocess.Popen([*command, "--workers", "2"], cwd=ROOT, **pipes) as process:
        process.stdin.write(rows)
        process.stdin.flush()
        assert process.stdout.readline()
        parent = psutil.Process(process.pid)
        workers = [child for child in parent.children() if "spawn_main" in str(child.cmdline())]
        for killed in workers if victim == "worker" else [parent]:
            killed.kill()
        # This returns only once every process that holds the pipes has gone.
        _, err = process.communicate(rows, timeout=120)
    assert (b"a worker process was killed" in err) == (victim == "worker")
    assert b"Traceback" not in err


@pytest.mark.parametrize("command", [["resolve", VALID], ["train", "--train", VALID, "--out", "m"]])
def test_a_device_that_is_not_there_is_refused(cli, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "no device 'cuda:99'" in cli(*command, "--device", "cuda:99", status=1).err
