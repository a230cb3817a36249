"""A model that drops its encoder's top layers."""

import shutil

import pytest
import torch
from safetensors.torch import load_file

from fairseq_coref.core.files import read_json
from fairseq_coref.networks.encoder.pretrained import load_pretrained
from fairseq_coref.networks.pointer.folder import load_for_prediction, new_pointer, save_pointer
from fairseq_coref.networks.settings import PointerSettings
from tests.documents import document
from tests.places import SAMPLE
from tests.tiny_encoders import FAMILIES, make_encoder

STORY, CPU = document("Ana met her cousin . / He liked her ."), torch.device("cpu")


@pytest.mark.parametrize("family", FAMILIES)
def test_the_lowest_layers_are_those_of_the_whole_encoder(family, tmp_path):
    folder = str(make_encoder(family, tmp_path, layers=3))
    whole, cut = (load_pretrained(folder, layers=n).model.state_dict() for n in (0, 2))
    assert all(torch.equal(tensor, whole[name]) for name, tensor in cut.items())
    assert whole.keys() - cut.keys() == {name for name in whole if ".2." in name} != set()


@pytest.mark.parametrize("rank", [0, 2])
@torch.no_grad()
def test_it_gives_the_same_vectors_in_either_precision_and_offline(cli, rank, tmp_path):
    encoder = make_encoder("roberta", tmp_path / "encoder", layers=3)
    network = new_pointer(PointerSettings(str(encoder), encoder_layers=2, adapter_rank=rank))
    for name, weight in network.encoder.transformer.named_parameters():
        if weight.requires_grad and weight.dim() == 2 and "embeddings" not in name:
            weight.normal_(std=0.2)  # or a layer changes next to nothing
    network.eval().set_precision(full=True)
    expected = network.encode(STORY)
    save_pointer(network, tmp_path / "model")

    def check(folder):
        for is_full, tolerance in (True, 1e-4), (False, 0.08):
            found = load_for_prediction(folder, None, CPU, is_full).encode(STORY)
            assert (found - expected).norm() < tolerance * expected.norm()

    check(tmp_path / "model")
    if rank:  # a whole encoder is read straight from its files, as from the hub's cache
        shutil.copytree(tmp_path / "model", tmp_path / "whole")
        shutil.copytree(encoder, tmp_path / "whole/encoder")
        check(tmp_path / "whole")
    cli("export", tmp_path / "model", tmp_path / "offline")
    shutil.rmtree(encoder)
    check(tmp_path / "offline")
    stored = [name for own in tmp_path.glob("offline/**/*.safetensors") for name in load_file(own)]
    assert any("layer.1." in name for name in stored)
    assert not any("layer.2." in name for name in stored)


def test_train_stores_the_number_and_refuses_one_that_cannot_be(cli, encoder, tmp_path):
    dev = SAMPLE / "valid.jsonl"
    train = "train", "--train", dev, "--epochs", 1, "--out"
    cli(*train, tmp_path / "cut", "--encoder", encoder, "--encoder-layers", 1)
    assert read_json(tmp_path / "cut/config.json")["settings"]["encoder_layers"] == 1
    assert read_json(tmp_path / "cut/encoder/config.json")["num_hidden_layers"] == 1
    assert "the lowest 1 layers of" in (tmp_path / "cut/README.md").read_text()
    for flags, message in (
        (["--encoder", encoder, "--encoder-layers", 3], "has only 2"),
        (["--encoder", encoder, "--encoder-layers", 1, "--frozen-layers", 1], "below 1"),
        (["--init", tmp_path / "cut", "--encoder-layers", 2], "comes from the --init model"),
    ):
        assert message in cli(*train, tmp_path / "other", *flags, status=1).err
