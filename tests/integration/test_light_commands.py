import json
import random
import subprocess
import sys

import pytest

from fairseq_coref.data.folder import PreparedData
from tests.documents import RICH_CONLLU
from tests.places import ROOT, SAMPLE

VALID = SAMPLE / "valid.jsonl"


@pytest.fixture
def data(cli, tmp_path):
    options = ["--sentences", 2, "--bpe", 30, "--out", tmp_path / "data"]
    cli("prepare", "--train", SAMPLE / "train.jsonl", "--valid", VALID, *options)
    return tmp_path / "data"


def gold_lines(data, subset="valid"):
    examples = PreparedData.open(data).subset(subset).examples
    return [f"H-{index}\t-0.1\t{' '.join(e.tags)}" for index, e in enumerate(examples)]


def merge_arguments(data, *logs, out="merged.jsonl"):
    paths = [data.parent / f"{number}.log" for number in range(len(logs))]
    for path, lines in zip(paths, logs, strict=True):
        path.write_text("\n".join(lines) + "\n")
    return ["merge", *paths, "--data", data, "--subset", "valid", "--out", data.parent / out]


def test_merge_takes_shuffled_shards_among_log_lines(cli, data, tmp_path):
    lines = [*gold_lines(data), "2026-01-01 | INFO | fairseq | loading", "D-3\t-0.1\t_ _"]
    random.Random(0).shuffle(lines)
    lines[0] = " 40%|####      | 2/5 [00:01<00:02, wps=9]" + lines[0]
    assert cli(*merge_arguments(data, lines[:40], lines[40:])).err == ""
    scores = cli("score", VALID, tmp_path / "merged.jsonl", "--json").json
    assert scores == cli("ceiling", VALID, "--sentences", 2, "--json").json["2"]


def test_merge_names_a_missing_window_and_writes_nothing(cli, data, tmp_path):
    lines = gold_lines(data)
    error = cli(*merge_arguments(data, lines[:6] + lines[7:]), status=1).err
    assert "window 6 of 'valid' (document 'valid-2', sentences 2 to 3)" in error
    assert not (tmp_path / "merged.jsonl").exists()


def test_merge_refuses_logs_of_other_runs(cli, data):
    lines = gold_lines(data)
    assert "other tags" in cli(*merge_arguments(data, lines, ["H-0\t0\t_"]), status=1).err
    assert "no window 100" in cli(*merge_arguments(data, gold_lines(data, "train")), status=1).err


def test_merge_takes_the_best_of_nbest_and_counts_repairs(cli, data):
    lines = gold_lines(data)
    lines[0:1] = [lines[0] + " 9)", "P-0\t-1", "H-0\t-9\t_"]
    assert (
        "Repaired the model's output: 1 extra tags removed."
        in cli(*merge_arguments(data, lines)).err
    )


def test_prepare_counts_what_models_cannot_learn_and_keeps_the_rest(cli, tmp_path):
    (tmp_path / "rich").write_text(RICH_CONLLU)
    corpus = ["--train", tmp_path / "rich", "--valid", tmp_path / "rich"]
    assert "discontinuous mentions: 1" in cli("prepare", *corpus, "--out", tmp_path / "data").err
    cli(*merge_arguments(tmp_path / "data", gold_lines(tmp_path / "data"), out="out.conllu"))
    assert "0.1\tit\t_\t_\t_\t_\t_\t_\t_\tEntity=(e2--1)\n" in (tmp_path / "out.conllu").read_text()


def test_like_reuses_dictionaries_and_settings_for_unlabelled_documents(cli, data, tmp_path):
    (tmp_path / "new").write_text('{"sentences": [["Zebras"], ["graze"], ["."]]}')
    cli("prepare", "--like", data, "--test", tmp_path / "new", "--out", tmp_path / "like")
    old, new = PreparedData.open(data), PreparedData.open(tmp_path / "like")
    assert new.encoding.vocabulary.fingerprint == old.encoding.vocabulary.fingerprint
    assert [example.window for example in new.subset("test").examples] == [(0, 2), (1, 3)]
    assert new.subset("test").examples[0].pieces[0] == "Z@@"


def test_prepare_never_replaces_a_folder_with_other_files(cli, data):
    (data / "notes.txt").write_text("mine")
    assert "would be lost" in cli("prepare", "--train", VALID, "--out", data, status=1).err
    assert (data / "notes.txt").read_text() == "mine"


def test_data_that_is_newer_or_damaged_is_refused(cli, data):
    arguments = merge_arguments(data, gold_lines(data))
    (data / "valid.windows.jsonl.gz").write_bytes(b"\x1f\x8b")
    assert "damaged" in cli(*arguments, status=1).err
    manifest = json.loads((data / "manifest.json").read_text())
    (data / "manifest.json").write_text(json.dumps(manifest | {"format_version": 99}))
    assert "Upgrade fairseq-coref" in cli(*arguments, status=1).err


def test_score_shows_a_table_errors_as_text_and_a_signature(cli, tmp_path):
    row = {"doc_key": "d", "sentences": [["[red]", "\x1b[2J", "b"]]}
    for name, clusters in ("key", [[[0, 0], [2, 2]]]), ("response", [[[0, 0]], [[2, 2]]]):
        (tmp_path / name).write_text(json.dumps(row | {"clusters": clusters}))
    report = cli("score", tmp_path / "key", tmp_path / "response", tmp_path / "key", "--errors").out
    assert "Split entities: 1" in report
    assert "[red] \\x1b[2J [[b]]" in report
    assert "too few to test" in report
    assert report.splitlines()[-1].startswith("match:exact|singletons:kept|")


def test_ceiling_draws_a_plot(cli, tmp_path):
    cli("ceiling", VALID, "--sentences", 2, 6, "--plot", tmp_path / "plot.png")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_convert_leaves_out_genres_but_not_misspelled_ones(cli, tmp_path):
    rows = [{"doc_key": genre, "genre": genre, "sentences": [["a"]]} for genre in ("news", "essay")]
    (tmp_path / "in").write_text("\n".join(map(json.dumps, rows)))
    convert = ["convert", tmp_path / "in", tmp_path / "out.tags", "--without-genres"]
    cli(*convert, "essay")
    assert (tmp_path / "out.tags").read_text() == "begin document news\na\t_\n\nend document\n"
    assert "no genre 'esay'" in cli(*convert, "esay", status=1).err


def test_light_commands_import_neither_torch_nor_fairseq(data, tmp_path):
    commands = [
        ["score", VALID, VALID, "--errors"],
        ["convert", VALID, tmp_path / "out.conll"],
        ["ceiling", VALID, "--sentences", "2"],
        merge_arguments(data, gold_lines(data)),
    ]
    program = f"""
import contextlib, sys
from fairseq_coref.cli import main
assert not any(map(main, {[list(map(str, command)) for command in commands]!r}))
with contextlib.suppress(SystemExit):
    main(["--help"])
print(sorted({{"torch", "fairseq"}} & set(sys.modules)))
"""
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, check=True, cwd=ROOT
    )
    assert done.stdout.splitlines()[-1] == b"[]"


def test_the_standalone_scripts_do_what_prepare_and_merge_do(cli, data, tmp_path):
    def script(name, *arguments, given=None):
        command = list(map(str, [sys.executable, ROOT / "preprocess" / name, *arguments]))
        return subprocess.run(command, input=given, capture_output=True, check=True).stdout

    windows = script("chunk_documents.py", VALID, "--sentences", 2)
    pieces = script("apply_bpe.py", "-", "--codes", data / "bpe.codes", given=windows)
    assert [(row["tokens"], row["tags"]) for row in map(json.loads, pieces.splitlines())] == [
        (example.pieces, example.tags)
        for example in PreparedData.open(data).subset("valid").examples
    ]
    unaligned = script("apply_bpe.py", "-", "--merges", 30, "--unaligned", given=windows)
    for rows in windows, pieces, unaligned:
        (tmp_path / "rows.jsonl").write_bytes(rows)
        cli(
            "prepare", "--like", data, "--train", tmp_path / "rows.jsonl", "--out", tmp_path / "new"
        )
        assert [e[2:] for e in PreparedData.open(tmp_path / "new").subset("train").examples] == [
            e[2:] for e in PreparedData.open(data).subset("valid").examples
        ]
    script("merge_windows.py", *merge_arguments(data, gold_lines(data))[1:])
    assert len((tmp_path / "merged.jsonl").read_text().splitlines()) == 20


def test_each_genre_is_scored_alone_and_against_the_others(cli, tmp_path):
    def corpus(name, **clusters):
        rows = (
            {"doc_key": genre, "genre": genre, "sentences": [["a", "b"]], "clusters": own}
            for genre, own in clusters.items()
        )
        (tmp_path / name).write_text("\n".join(map(json.dumps, rows)))
        return tmp_path / name

    linked = [[[0, 0], [1, 1]]]
    key, response = corpus("key", news=linked, bio=linked), corpus("response", news=linked, bio=[])
    genres = cli("score", key, response, "--by-genre", "--json").json["genres"]
    assert {name: (own["conll"], own["others"]) for name, own in genres.items()} == {
        "news": (100, 0),
        "bio": (0, 100),
    }
    assert "Other genres" in cli("score", key, response, "--by-genre").out
