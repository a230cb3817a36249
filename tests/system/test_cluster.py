"""`distribute`, on a local Ray cluster of two workers."""

import json
import os
import subprocess
import sys
import time
from datetime import date

import psutil
import pytest

from tests.places import ROOT, SAMPLE

pytest.importorskip("ray.data", reason="the ray extra is not installed")
pa = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")

pytestmark = pytest.mark.skipif(os.cpu_count() < 2, reason="two workers need two cores")

ROWS = map(json.loads, (SAMPLE / "train.jsonl").read_text().splitlines())
TEXTS = [" ".join(map(" ".join, row["sentences"])) for row in ROWS]


def distribute(*arguments):
    command = [sys.executable, "-m", "fairseq_coref", "distribute", *map(str, arguments)]
    environment = os.environ | {"RAY_ADDRESS": "local"}
    return subprocess.Popen(command, cwd=ROOT, env=environment, stderr=subprocess.PIPE, text=True)


def test_every_document_comes_out_once_though_a_worker_is_killed(cli, pointer_model, tmp_path):
    # Fields that no one schema could hold.
    extras = [{"when": "2020-01-01"}, {"when": 2**70}, {"when": [1, "a"]}, {}]
    rows = [{"id": n, "text": t, **extras[n % 4]} for n, t in enumerate(TEXTS * 10)]
    source, out = tmp_path / "in.jsonl", tmp_path / "out"
    source.write_text("\n".join(map(json.dumps, rows)))
    flags = ["--model", pointer_model, "--workers", 2, "--part-words", 1000]
    with distribute(source, "--out", out, *flags) as process:
        while not (written := list(tmp_path.glob(".draft-*/part-*"))):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.02)
        family = psutil.Process(process.pid).children(recursive=True)
        # process_iter passes over a child that has ended since.
        children = (own for own in psutil.process_iter(["cmdline"], ad_value=[]) if own in family)
        actors = [child for child in children if "MapWorker" in " ".join(child.info["cmdline"])]
        max(actors, key=lambda actor: actor.memory_info().rss).kill()  # one that has the model
        _, err = process.communicate(timeout=300)
    assert process.returncode == 0, err
    parts = sorted(out.iterdir())
    assert len(actors) == 2
    assert len(written) < len(parts) / 2
    found = [json.loads(line) for part in parts for line in part.read_text().splitlines()]
    assert [{name: f[name] for name in r} for f, r in zip(found, rows, strict=True)] == rows
    alone = cli("resolve", source, "--model", pointer_model).rows
    assert [row["char_clusters"] for row in found] == [row["char_clusters"] for row in alone]


def test_parquet_keeps_its_columns_and_a_bad_row_is_named(cli, tmp_path):
    texts = [*TEXTS[:40], None, "", "Hello"]
    table = pa.table({"text": texts, "day": [date(2020, 1, 1)] * 43, "names": range(43)})
    (tmp_path / "in").mkdir()
    (tmp_path / "in/_SUCCESS").touch()
    (tmp_path / "in/c.parquet").write_text("cut short")
    parquet.write_table(table.slice(0, 41), tmp_path / "in/a.parquet")
    parquet.write_table(table.slice(41), tmp_path / "in/b.parquet")
    flags = ["--out", tmp_path / "out", "--model", "rules", "--part-words", 1000]
    with distribute(tmp_path / "in", *flags) as process:
        _, err = process.communicate(timeout=300)
    assert process.returncode == 1
    assert "a.parquet: row 41: expected a string" in err
    assert "c.parquet: cannot be read as Parquet" in err
    assert "field 'names' is replaced" in err
    assert "2 of 44 document(s) failed, and the rest were written" in err
    found = pa.concat_tables(map(parquet.read_table, sorted((tmp_path / "out").iterdir())))
    assert found.select(["text", "day"]) == table.select(["text", "day"]).drop_null()
    alone = cli("resolve", "--text", texts[0], "--model", "rules").json
    assert found["char_clusters"][0].as_py() == alone["char_clusters"] != []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-", "--out", "new"], "cannot read standard input"),
        (["a.jsonl", "b.parquet", "--out", "new"], "Give one kind"),
        (["a.jsonl", "--out", "."], "exists already"),
        (["a.jsonl", "--out", "new", "--device", "cuda:1"], "cpu or cuda"),
    ],
)
def test_mistakes_are_refused_before_a_cluster_starts(
    cli, tmp_path, monkeypatch, arguments, message
):
    monkeypatch.chdir(tmp_path)
    for name in "a.jsonl", "b.parquet":
        (tmp_path / name).touch()
    assert message in cli("distribute", *arguments, status=1).err
