import json

import pytest
from huggingface_hub import ModelCard

from tests.places import ROOT

WEIGHTS = sorted((ROOT / "fairseq_coref/bundled").glob("*/learning-curve.png"))


@pytest.mark.parametrize("folder", [own.parent for own in WEIGHTS], ids=lambda folder: folder.name)
def test_a_bundled_card_has_the_hubs_metadata(folder):
    data = ModelCard.load(folder / "README.md").data
    assert data.library_name == "fairseq-coref"
    assert json.dumps(data.base_model) in (folder / "config.json").read_text()
    assert data.license and data.language
