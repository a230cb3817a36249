import json
import os
from dataclasses import dataclass

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

from fairseq_coref.cli import main
from tests.places import SAMPLE, SHARED

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.split("\n") if line]


@pytest.fixture
def cli(capsys):
    """Run `fairseq-coref` in this process, and check its exit status."""

    def run(*arguments, status=0):
        capsys.readouterr()
        outcome = Outcome(main([str(argument) for argument in arguments]), *capsys.readouterr())
        assert outcome.status == status, outcome.err
        return outcome

    return run


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the public corpora are not in ../shared/data")
    return SHARED


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    from tests.tiny_encoders import make_encoder

    return make_encoder("bert", tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def pointer_model(tmp_path_factory, encoder):
    """A pointer model that has learned the sample stories. Test processes share one."""
    own = tmp_path_factory.getbasetemp()
    model = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "pointer"
    data = ["--train", SAMPLE / "train.jsonl", "--valid", SAMPLE / "valid.jsonl"]
    arguments = ["train", *data, "--out", model, "--encoder", encoder, "--epochs", 3]
    with FileLock(model.with_suffix(".lock")):
        assert model.exists() or main(list(map(str, arguments))) == 0
    return model


@pytest.fixture(scope="session")
def english():
    return bundled("english", full_precision=True)


def bundled(name, **options):
    from fairseq_coref import InputError, Resolver

    try:
        return Resolver.load(name, **options)
    except InputError as error:
        if "cannot load the encoder" not in str(error):
            raise
        pytest.skip(f"the encoder of {name} is neither cached nor within reach")
