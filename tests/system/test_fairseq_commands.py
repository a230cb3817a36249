"""fairseq's commands beside fairseq-train and fairseq-generate."""

import json
import re
from importlib.util import find_spec

import pytest
import torch
from safetensors.torch import load_file

from fairseq_coref.cli import main
from fairseq_coref.core.pieces import gather_tags
from fairseq_coref.core.tags import decode_tags, encode_tags
from fairseq_coref.data.folder import PreparedData
from fairseq_coref.formats import read_corpus
from tests.places import ROOT, SAMPLE
from tests.stock_fairseq import fairseq, generate
from tests.warm_commands import run_module

TRAIN, VALID = SAMPLE / "train.jsonl", SAMPLE / "valid.jsonl"
PLUGIN = ["--user-dir", ROOT / "fairseq_coref"]
BRIEF = ["--arch", "tex2kor", "--optimizer", "adam", "--batch-size", 8, "--max-update", 2]


class Run:
    """A brief one of fairseq-hydra-train, with the config in examples/."""

    def __init__(self, folder, arch, windows, *settings):
        self.data, self.checkpoints = folder / "data", folder / "checkpoints"
        self.best = self.checkpoints / "checkpoint_best.pt"
        corpora = ["--train", TRAIN, "--valid", VALID, *windows]
        assert main(list(map(str, ["prepare", *corpora, "--out", self.data]))) == 0
        done = run_module(
            "fairseq_cli.hydra_train",
            *["--config-dir", ROOT / "examples/hydra", "--config-name", arch, *settings],
            *[f"task.data={self.data}", f"common.user_dir={PLUGIN[1]}", f"hydra.run.dir={folder}"],
            *[f"checkpoint.save_dir={self.checkpoints}", "checkpoint.no_epoch_checkpoints=false"],
            "optimization.max_epoch=2",
        )
        assert done.returncode == 0, done.stderr[-3000:]
        self.log = done.stdout


@pytest.fixture(scope="module")
def tex2kor(tmp_path_factory):
    windows = ["--sentences", 2, "--bpe", 150]
    settings = ["dataset.validate_after_updates=0", "dataset.max_tokens=300"]
    return Run(tmp_path_factory.mktemp("tex2kor"), "tex2kor", windows, *settings)


@pytest.fixture(scope="module")
def pointer(tmp_path_factory, encoder):
    settings = [f"model.encoder={encoder}", "dataset.batch_size=4", "lr_scheduler.warmup_updates=2"]
    return Run(tmp_path_factory.mktemp("pointer"), "pointer", [], *settings)


@pytest.fixture(scope="module")
def span_ranker(tmp_path_factory):
    settings = ["+model.max_mention_width=2", "dataset.batch_size=2"]
    return Run(tmp_path_factory.mktemp("span_ranker"), "span_ranker", [], *settings)


@pytest.fixture(params=["tex2kor", "pointer", "span_ranker"])
def run(request):
    return request.getfixturevalue(request.param)


def lines_of(kind, output):
    found = re.findall(rf"^{kind}-(\d+)\t(?:.*\t)?(.*)$", output, re.MULTILINE)
    return {int(number): line.split() for number, line in found}


def test_validate_gives_the_score_that_training_gave(run):
    best = max(map(float, re.findall(r"\| conll ([\d.]+)", run.log)))
    assert best > 0
    output = fairseq("validate", run.data, "--path", run.best, "--batch-size", 16).stdout
    assert float(re.findall(r"\| conll ([\d.]+)", output)[-1]) == pytest.approx(best, abs=0.011)


def test_interactive_tags_raw_lines_as_generate_tags_their_windows(run, tmp_path):
    subset = PreparedData.open(run.data).subset("valid")
    typed = [" ".join(w.text for w in own.words).replace(" .", ".") for own in subset.passages()]
    (tmp_path / "lines").write_text("\n".join([*typed[:3], "", "", "", "Zyx@@ \u00e9\u00e9 <s>."]))
    flags = ["--tokenizer", "coref_moses", "--bpe", "aligned_bpe", "--input", tmp_path / "lines"]
    flags += ["--buffer-size", 2, "--batch-size", 2, "--beam", 1]
    output = fairseq("interactive", run.data, "--path", run.best, *flags).stdout
    words, tags = lines_of("S", output), lines_of("H", output)
    log = generate(run.data, run.best, tmp_path / "log", "--beam", 1).read_text()
    for number in range(3):
        assert words[number] == subset.examples[number].pieces
        assert tags[number] == lines_of("H", log)[number]
    assert list(tags) == [0, 1, 2, 6]
    assert "<unk>" not in words[6]
    assert len(tags[6]) == len(words[6])


def test_interactive_reads_a_line_that_is_in_pieces_already(tex2kor, tmp_path):
    examples = PreparedData.open(tex2kor.data).subset("valid").examples
    example = next(own for own in examples if max(own.lengths) > 1)
    (tmp_path / "line").write_text(" ".join(example.pieces))
    flags = ["--path", tex2kor.best, "--input", tmp_path / "line"]
    output = fairseq("interactive", tex2kor.data, *flags).stdout
    assert lines_of("S", output)[0] == example.pieces
    assert not decode_tags(gather_tags(lines_of("H", output)[0], example.lengths))[1]


def test_two_pointer_checkpoints_are_the_ensemble_that_resolve_has(cli, pointer, tmp_path):
    paths = [pointer.checkpoints / f"checkpoint{epoch}.pt" for epoch in (1, 2)]
    models = [tmp_path / path.stem for path in paths]
    for path, model in zip(paths, models, strict=True):
        cli("export", path, model)
    merged, resolved = tmp_path / "merged.jsonl", tmp_path / "resolved.jsonl"
    log = generate(pointer.data, ":".join(map(str, paths)), tmp_path / "log", "--full-precision")
    cli("merge", log, "--data", pointer.data, "--subset", "valid", "--out", merged)
    alone = ["--out", resolved, "--full-precision", "--model-alone"]
    cli("resolve", VALID, "--ensemble", *models, *alone)
    assert cli("score", resolved, merged, "--json").json["conll"] == 100
    cli("resolve", VALID, "--model", models[0], *alone)
    assert cli("score", resolved, merged, "--json").json["conll"] < 100


def test_export_averages_the_checkpoints_of_a_run(cli, run, tmp_path):
    paths = [run.checkpoints / f"checkpoint{epoch}.pt" for epoch in (1, 2)]
    for name, given in ("first", paths[:1]), ("second", paths[1:]), ("mean", [*paths, paths[1]]):
        cli("export", *given, tmp_path / name)
    first, second, mean = (
        load_file(tmp_path / name / "model.safetensors") for name in ("first", "second", "mean")
    )
    moved = [name for name in first if not torch.equal(first[name], second[name])]
    assert moved
    for name in moved:
        assert torch.allclose(mean[name], (first[name] + 2 * second[name]) / 3, atol=1e-6)
    assert "the mean of checkpoints" in (tmp_path / "mean/README.md").read_text()


def test_export_refuses_to_average_runs_that_started_apart(cli, tex2kor, tmp_path):
    state = torch.load(tex2kor.best, weights_only=False)
    state["cfg"]["common"]["seed"] += 1
    torch.save(state, tmp_path / "other.pt")
    refusal = cli("export", tex2kor.best, tmp_path / "other.pt", tmp_path / "mean", status=1).err
    assert "not from the same start" in refusal


def preprocess(folder, *flags, status=0):
    flags = ["--task", "coref", "-s", "words", "-t", "tags", *flags, "--destdir", folder / "data"]
    done = run_module("fairseq_cli.preprocess", *PLUGIN, *flags)
    assert done.returncode == status, done.stderr[-3000:]
    return done


def test_preprocessed_files_are_trained_on_and_keep_their_unknown_words(cli, tmp_path):
    stories = read_corpus(TRAIN)[:8]
    words = [" ".join(word.text for word in story.words) for story in stories]
    tags = [" ".join(encode_tags(story.entities, len(story.words))) for story in stories]
    (tmp_path / "train.words").write_text("\n".join(words) + "\n")
    (tmp_path / "train.tags").write_text("\n".join(tags) + "\n")
    (tmp_path / "dev.words").write_text("\ufeff\r\nZyx's 1\u00a0000 cats\r\n\r\n", newline="")
    (tmp_path / "dev.tags").write_text("\n(7)|(9 _ 9)")
    preprocess(tmp_path, "--trainpref", tmp_path / "train", "--validpref", tmp_path / "dev")
    data = tmp_path / "data"
    (line,) = PreparedData.open(data).subset("valid").documents
    assert sorted(mention[:2] for mention in line.mentions) == [(0, 0), (0, 2)]

    fairseq("train", data, *BRIEF, "--save-dir", tmp_path)
    log = generate(data, tmp_path / "checkpoint_last.pt", tmp_path / "log", "--beam", 1)
    cli("merge", log, "--data", data, "--subset", "valid", "--out", tmp_path / "out.jsonl")
    row = json.loads((tmp_path / "out.jsonl").read_text())
    assert (row["doc_key"], row["sentences"]) == ("line-2", [["Zyx's", "1\u00a0000", "cats"]])


@pytest.mark.parametrize(
    ("tags", "message"),
    [
        ("(1)\n", "train.tags:1: has 1 tag(s) for 2 word(s)"),
        ("(1 _\n", "train.tags:1: the bracket (1 of word 1 has no partner"),
        ("B-PER O\n", "'B-PER' is no tag"),
        ("_ _\n_\n", "has 1 line(s), and"),
    ],
)
def test_preprocess_names_the_line_that_is_wrong(tags, message, tmp_path):
    (tmp_path / "train.words").write_text("Ana left\n")
    (tmp_path / "train.tags").write_text(tags)
    assert message in preprocess(tmp_path, "--trainpref", tmp_path / "train", status=1).stderr


def test_tensorboard_is_written_to_or_asked_for(tex2kor, tmp_path):
    flags = [*BRIEF, "--no-save", "--tensorboard-logdir", tmp_path]
    if find_spec("tensorboard") or find_spec("tensorboardX"):
        fairseq("train", tex2kor.data, *flags)
        assert list(tmp_path.glob("valid/events.*"))
    else:
        assert "pip install tensorboard" in fairseq("train", tex2kor.data, *flags, status=1).stderr
