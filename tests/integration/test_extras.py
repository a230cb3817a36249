"""What the plain install leaves out is asked for in one line, before any work."""

import sys

import pytest

from fairseq_coref import InputError, Resolver
from tests.places import SAMPLE, STORED

CORPUS = SAMPLE / "valid.jsonl"


@pytest.fixture(autouse=True)
def plain_install(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for module in "fairseq", "mwxml", "fastapi", "ray":
        monkeypatch.setitem(sys.modules, module, None)


@pytest.mark.parametrize(
    ("extra", "command"),
    [
        ("train", ["train", "--train", CORPUS, "--out", "out"]),
        ("train", ["distil", "--teacher", "rules", "--texts", CORPUS, "--out", "out"]),
        ("train", ["export", CORPUS, "out"]),
        ("train", ["links", CORPUS, "--out", "out"]),
        ("server", ["serve"]),
        ("ray", ["distribute", CORPUS, "--out", "out"]),
    ],
)
def test_a_command_names_its_extra(cli, tmp_path, extra, command):
    (line,) = cli(*command, status=1).err.splitlines()
    assert line.endswith(f'pip install ".[{extra}]"')
    assert not list(tmp_path.iterdir())


def test_a_tex2kor_model_names_its_extra():
    config = next(own for own in STORED.glob("1/**/config.json") if "tex2kor" in own.read_text())
    with pytest.raises(InputError, match=r"\[train\]"):
        Resolver.load(config.parent)
