"""Give French its learned scheme, and other languages a copy of one, with biases of its own.

python examples/bundled/multilingual/schemes.py MODEL
"""

import sys
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from fairseq_coref.core.files import read_json, write_json
from fairseq_coref.networks.model_folder import CONFIG, WEIGHTS

# The name, the original, and the biases of mentions and links. Dev sets chose the biases.
COPIES = {
    "de": ("german", "ontonotes", 0.0, -1.0),
    "eu": ("basque", "gum", 0.0, 1.4),
}

folder = Path(sys.argv[1])
config, weights = read_json(folder / CONFIG), load_file(folder / WEIGHTS)
settings = config["settings"]
settings["language_schemes"] = list((dict(settings["language_schemes"]) | {"fr": "french"}).items())
for language, (name, original, *biases) in COPIES.items():
    if name in settings["schemes"]:
        continue
    row = settings["schemes"].index(original)
    for key in "marks_singletons", "encoder.schemes.weight":
        weights[key] = torch.cat([weights[key], weights[key][row : row + 1]])
    settings["schemes"].append(name)
    settings["language_schemes"].append([language, name])
    settings.setdefault("scheme_biases", []).append([name, *biases])
save_file(weights, folder / WEIGHTS)
write_json(folder / CONFIG, config | {"language": "auto"})
