import random
import re

import pytest
import torch

from fairseq_coref.cli import main
from fairseq_coref.data.wikipedia.sampling import PairSampler
from fairseq_coref.networks.pointer.folder import new_pointer
from fairseq_coref.networks.settings import PointerSettings
from tests.dumps import themed_pages, write_dump
from tests.places import SAMPLE
from tests.stock_fairseq import fairseq, generate

TRAIN, VALID = SAMPLE / "train.jsonl", SAMPLE / "valid.jsonl"


@pytest.fixture(scope="module")
def links(tmp_path_factory):
    folder = tmp_path_factory.mktemp("links")
    dump = write_dump(folder / "dump.xml.bz2", list(themed_pages()))
    assert main(["links", str(dump), "--out", str(folder / "data"), "--min-articles", "2"]) == 0
    return folder / "data"


def weights(checkpoint):
    return torch.load(checkpoint, weights_only=False)["model"]


def pretrain(links, folder, rate, *model):
    """Half of the negatives have the same context, so 75% is the most that can be right."""
    flags = ["--task", "coref_links", "--epoch-pairs", 320, "--valid-pairs", 100, "--max-epoch", 3]
    flags += ["--batch-size", 16, "--optimizer", "adam", "--lr", rate, "--weight-decay", 0.1]
    log = fairseq("train", links, *flags, *model, "--save-dir", folder, "--log-format", "simple")
    assert float(re.findall(r"valid on .* accuracy ([\d.]+)", log.stdout)[-1]) > 65
    first, last = weights(folder / "checkpoint1.pt"), weights(folder / "checkpoint3.pt")
    moved = {name.split(".")[1] for name in first if not torch.equal(first[name], last[name])}
    assert "scorer" in moved
    assert "finder" in {name.split(".")[1] for name in first} - moved
    return folder / "checkpoint3.pt"


def test_a_span_ranker_is_pretrained_and_then_learns_a_corpus(cli, links, tmp_path):
    start = pretrain(links, tmp_path / "pretrained", 1e-3, "--arch", "span_ranker")
    model, run = tmp_path / "model", tmp_path / "model.training"
    flags = ["--finetune-from-model", start, "--max-mention-width", 4, "--full-precision"]
    data = ["--train", TRAIN, "--valid", VALID]
    cli("train", "--arch", "span_ranker", *data, "--out", model, "--epochs", 3, "--", *flags)
    resolved, merged = tmp_path / "resolved.jsonl", tmp_path / "merged.jsonl"
    cli("resolve", VALID, "--model", model, "--out", resolved, "--full-precision")
    assert cli("score", VALID, resolved, "--no-singletons", "--json").json["conll"] > 50

    best = run / "checkpoints/checkpoint_best.pt"
    log = generate(run / "data", best, tmp_path / "log", "--full-precision")
    cli("merge", log, "--data", run / "data", "--subset", "valid", "--out", merged)
    assert cli("score", resolved, merged, "--json").json["conll"] == 100


def test_a_pointer_is_pretrained_and_starts_every_scheme_from_it(cli, links, encoder, tmp_path):
    model = ["--arch", "pointer", "--encoder", encoder]
    start = pretrain(links, tmp_path / "pretrained", 3e-4, *model)
    cli("prepare", "--train", f"a={VALID}", "--train", f"b={VALID}", "--out", tmp_path / "data")
    flags = ["--finetune-from-model", start, "--optimizer", "adam", "--lr", 0, "--batch-size", 1]
    flags += ["--max-update", 1, "--disable-validation", "--save-dir", tmp_path / "tuned"]
    fairseq("train", tmp_path / "data", *model, *flags)
    before, after = weights(start), weights(tmp_path / "tuned/checkpoint_last.pt")
    for name in "network.scorer.pair_input.weight", "network.encoder.schemes.weight":
        assert (before[name] == after[name]).all()


@torch.no_grad()
def test_what_all_masks_share_does_not_reach_a_pointers_score(links, encoder):
    network = new_pointer(PointerSettings(encoder=str(encoder))).eval()
    sampler = PairSampler(links, held_out=False)
    later, earlier, _ = zip(*(sampler.draw(False, random.Random(n)) for n in range(8)), strict=True)
    before = network.score_across(later, earlier)
    network.mentions.norm.bias += 3
    assert before.std() > 1e-3
    assert torch.allclose(network.score_across(later, earlier), before, atol=1e-4)
