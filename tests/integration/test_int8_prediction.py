"""The quick path on a CPU must give what the plain one gives."""

import os
import subprocess
import sys

import pytest
import torch
from torch import nn

from fairseq_coref.core.document import Document, Word
from fairseq_coref.core.errors import InputError
from fairseq_coref.networks.devices import has_int8, has_only_avx2
from fairseq_coref.networks.encoder.fast import FastEncoder
from fairseq_coref.networks.encoder.files import _CHECKED, EncoderFiles
from fairseq_coref.networks.encoder.inputs import split_into_segments
from fairseq_coref.networks.encoder.pretrained import load_pretrained
from fairseq_coref.networks.layers.int8 import Int8Linear, int8_works, use_int8
from fairseq_coref.networks.layers.int8_kernels import ZERO, by_convolution, by_matrix
from fairseq_coref.networks.pointer.folder import load_for_prediction, new_pointer, save_pointer
from fairseq_coref.networks.settings import PointerSettings
from tests.documents import AWKWARD_WORDS, document
from tests.places import ROOT
from tests.tiny_encoders import FAMILIES, make_encoder

pytestmark = pytest.mark.skipif(not has_int8(), reason="this processor has no 8-bit kernels")


def error(found, expected):
    return float((found - expected).norm() / expected.norm())


def test_one_large_channel_does_not_drown_the_others():
    torch.manual_seed(0)
    weight, bias, inputs = torch.randn(16, 64), torch.randn(16), torch.randn(40, 64)
    inputs[:, 0], weight[:, 0] = 200 + 50 * inputs[:, 0], weight[:, 0] / 100
    expected = inputs @ weight.T + bias
    assert error(Int8Linear(weight, bias, levels=True)(inputs), expected) < 0.03
    assert error(Int8Linear(weight, bias, levels=False)(inputs), expected) > 0.1


@pytest.mark.parametrize("rows", [1, 8, 100])
@pytest.mark.parametrize("kernel", [by_convolution, by_matrix])
def test_each_kernel_gives_the_exact_product(kernel, rows):
    torch.manual_seed(0)
    weight, scales = torch.randint(-63, 64, (138, 130), dtype=torch.int8), torch.rand(138)
    inputs = torch.randint(256, (rows, 130), dtype=torch.uint8)
    expected = (inputs.float() - ZERO) @ weight.float().T * scales
    assert torch.equal(kernel(weight, scales)(inputs), expected)


@pytest.mark.parametrize(
    ("known", "limit", "expected"),
    [
        ({"avx_vnni": False, "avx512_f": False}, "", True),
        ({"avx_vnni": True, "avx512_f": False}, "", False),
        ({"avx_vnni": False, "avx512_f": True}, "", False),
        ({"avx_vnni": True, "avx512_f": True}, "avx2", True),
        ({}, "", False),
    ],
)
def test_convolutions_are_for_plain_avx2_alone(known, limit, expected, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: known, raising=False)
    monkeypatch.setenv("ONEDNN_MAX_CPU_ISA", limit)
    assert has_only_avx2() == expected


@torch.no_grad()
def test_a_row_does_not_depend_on_the_others():
    torch.manual_seed(0)
    network, inputs = nn.Sequential(nn.Linear(128, 128, bias=False)), torch.randn(3, 7, 128)
    inputs[0, 0] = 0
    expected = network(inputs)
    use_int8(network)
    assert 0 < error(network(inputs), expected) < 0.03
    assert torch.equal(network(inputs)[1:2, 2:3], network(inputs[1:2, 2:3]))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("rank", [0, 2])
@torch.no_grad()
def test_each_family_gives_nearly_the_same_vectors(family, rank, tmp_path):
    encoder = make_encoder(family, tmp_path / "encoder")
    network = new_pointer(PointerSettings(str(encoder), adapter_rank=rank))
    for weight in network.encoder.transformer.parameters():
        if weight.dim() == 2:  # as they start, adapters are zero and attention is even
            weight.normal_(std=0.2)
    save_pointer(network, tmp_path / "model")
    quick, plain = (
        load_for_prediction(tmp_path / "model", None, torch.device("cpu"), full)
        for full in (False, True)
    )
    assert isinstance(quick.encoder.transformer, FastEncoder) == (family != "modernbert")
    texts = [document("Ana met her cousin . / He liked her .", ""), document("She left .", "")]
    for text, readings in zip(texts, quick.encoder.read_many(texts), strict=True):
        batched = quick.encode_together([text], readings)
        assert error(batched, plain.encode(text)) < 0.08
        if family != "modernbert":  # in 8 bits, padding changes not one digit
            assert torch.equal(batched, quick.encode(text))


@pytest.mark.parametrize("name", _CHECKED)
def test_a_tokenizer_read_directly_gives_the_subwords_of_transformers(name, tmp_path):
    try:
        pretrained = load_pretrained(name, weights=False)
    except InputError:
        pytest.skip(f"{name} is neither cached nor within reach")
    words = [
        *AWKWARD_WORDS,
        "",
        "Marie",
        "ÉCOLE",
        "ｆｕｌｌ",
        "½",
        "don't",
        "<mask>",
        "[SEP]",
        "a  b",
    ]
    text = Document("text", (tuple(Word(word, "Dr Ana") for word in words),))
    direct = EncoderFiles.of_model(tmp_path, name, pretrained.revision).tokenizer()
    found, expected = (
        [segment.subwords.tolist() for segment in split_into_segments(text, tokenizer, 512)]
        for tokenizer in (direct, pretrained.tokenizer)
    )
    assert found == expected


@pytest.mark.parametrize("processor", ["this one", "plain"])
def test_the_bundled_model_needs_neither_transformers_nor_fairseq(english, processor):
    program = """
import sys
from fairseq_coref import Resolver
print(Resolver.load(device="cpu")("Marie lost her keys. She found them later.").resolved_text())
print(sorted({"transformers", "fairseq"} & set(sys.modules)))
"""
    plain = {"ATEN_CPU_CAPABILITY": "avx2", "ONEDNN_MAX_CPU_ISA": "AVX2"}
    environment = os.environ | (plain if processor == "plain" else {})
    output = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, env=environment)
    assert output.decode().splitlines() == [
        english("Marie lost her keys. She found them later.").resolved_text(),
        "[]",
    ]


@pytest.mark.parametrize("damaged", ["model.safetensors", "encoder/tokenizer.json"])
def test_a_damaged_file_is_reported_by_the_quick_path(damaged, encoder, tmp_path):
    save_pointer(new_pointer(PointerSettings(str(encoder))), tmp_path)
    (tmp_path / damaged).write_bytes((tmp_path / damaged).read_bytes()[:100])
    with pytest.raises(InputError, match="incomplete or damaged"):
        load_for_prediction(tmp_path, None, torch.device("cpu"), False)


def _raising(*_):
    raise RuntimeError("expected at most 3 arguments")


@pytest.mark.parametrize("changed", [_raising, lambda inputs, *_: torch.ones(len(inputs), 32)])
@torch.no_grad()
def test_prediction_goes_on_in_float32_if_torch_changes_its_kernels(
    changed, encoder, tmp_path, monkeypatch, request, caplog
):
    save_pointer(new_pointer(PointerSettings(str(encoder))), tmp_path)
    text, cpu = document("Ana lost her keys ."), torch.device("cpu")
    expected = load_for_prediction(tmp_path, None, cpu, full_precision=True).encode(text)
    for kernel in "qlinear_pointwise", "qconv2d_pointwise":
        monkeypatch.setattr(torch.ops.onednn, kernel, changed)
    monkeypatch.delattr(torch.cpu, "_is_vnni_supported")
    request.addfinalizer(int8_works.cache_clear)
    int8_works.cache_clear()
    found = load_for_prediction(tmp_path, None, cpu, full_precision=False).encode(text)
    assert torch.equal(found, expected)
    assert "float32" in caplog.text
