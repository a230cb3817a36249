import gzip
import json

import pytest

TEXTS = ["We met Mara Voss today. We like Voss.", "We saw Ivo Brandt. We rang Mara Voss."]


@pytest.fixture
def rows(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texts.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in TEXTS))
    cli("resolve", "texts.jsonl", "--model", "rules", "--out", "rows.jsonl")
    return [json.loads(line) for line in (tmp_path / "rows.jsonl").read_text().splitlines()]


def mara_s(found):
    first, last = found[0], found[-1]
    names = first.get("names") or [own["name"] for own in first["entities"]]
    once = {own["name"]: own["entity_id"] for own in last["named_once"]}
    return first["entity_ids"][names.index("Mara Voss")], once["Mara Voss"]


def test_rows_keep_their_fields_and_gain_ids(cli, rows, tmp_path):
    found = cli("gather", "rows.jsonl", "--table", "entities.csv").rows
    linked, once = mara_s(found)
    assert linked == once
    assert found[0] == rows[0] | {"entity_ids": found[0]["entity_ids"]}
    assert f"{linked},Mara Voss,Mara Voss; Voss,,2,3," in (tmp_path / "entities.csv").read_text()


def test_chunks_get_the_ids_too(cli, rows, tmp_path):
    flags = "--model", "rules", "--format", "chunks", "--chunk-words", 5
    cli("resolve", "texts.jsonl", *flags, "--out", "chunks.jsonl")
    found = cli("gather", "chunks.jsonl").rows
    linked, once = mara_s(found)
    assert linked == once == found[1]["entity_ids"][0]
    (tmp_path / "other.jsonl").write_text(json.dumps(found[0] | {"text": "Another."}))
    assert "another document" in cli("gather", "chunks.jsonl", "other.jsonl", status=1).err


def test_a_folder_of_parts_gives_one(cli, rows, tmp_path):
    arrow = pytest.importorskip("pyarrow")
    from fairseq_coref.serving.jobs.ray.worker import _write_parquet, parquet

    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/0.jsonl.gz").write_bytes(gzip.compress(json.dumps(rows[0]).encode()))
    _write_parquet(arrow.table({"body": TEXTS[1:]}), {0: rows[1]}, tmp_path / "parts/1.parquet")
    cli("gather", "parts", "--out", "gathered")
    first = json.loads(gzip.decompress((tmp_path / "gathered/0.jsonl.gz").read_bytes()))
    (second,) = parquet.read_table(tmp_path / "gathered/1.parquet").to_pylist()
    assert len(set(mara_s([first, second]))) == 1
    assert cli("gather", "parts").rows == [first, second]
    assert "exists already" in cli("gather", "parts", "--out", "gathered", status=1).err


def test_a_corrected_table_is_replaced_only_if_it_is_read(cli, rows, tmp_path):
    table, command = tmp_path / "entities.csv", ["gather", "rows.jsonl", "--table", "entities.csv"]
    cli(*command)
    cli(*command)
    table.write_text(table.read_text().replace(",Mara Voss,", ",Mara Lind,", 1))
    for _ in range(2):
        assert "corrections" in cli(*command, status=1).err
        cli(*command, "--known", table)
    assert ",Mara Lind," in table.read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("texts.jsonl --out a.jsonl", "texts.jsonl:1: is not a row of `resolve`"),
        ("rows.jsonl --out rows.jsonl", "is also the input"),
        ("rows.jsonl --table rows.jsonl", "is also the input"),
        ("rows.jsonl --out a.jsonl --table a.jsonl", "would be lost"),
        ("rows.jsonl --out a.csv", "ends in .jsonl"),
        ("lost.jsonl", "lost.jsonl: No such file"),
    ],
)
def test_faults_are_named_and_nothing_is_written(cli, rows, tmp_path, arguments, message):
    assert message in cli("gather", *arguments.split(), status=1).err
    assert sorted(own.name for own in tmp_path.iterdir()) == ["rows.jsonl", "texts.jsonl"]
