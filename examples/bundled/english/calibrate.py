"""Write into a model's config how it favours rare types, and the biases of its schemes.

python examples/bundled/english/calibrate.py MODEL TRAIN [SCHEME,MENTIONS,LINKS ...]

TRAIN is the corpus that taught it its types. A scheme's biases are written as `gum,0.4,1`.
"""

import math
import sys
from collections import Counter
from pathlib import Path

from fairseq_coref.core.files import read_json, write_json
from fairseq_coref.core.versions import MODEL, stamp
from fairseq_coref.formats import read_corpus
from fairseq_coref.networks.model_folder import CONFIG

STRENGTH = 0.3  # 1 would make all types as likely. Chosen on GUM dev.

path, corpus = Path(sys.argv[1], CONFIG), Path(sys.argv[2])
config = read_json(path)
counts = Counter(mention.kind for own in read_corpus(corpus) for mention in own.mentions)
shares = [counts[kind] / counts.total() for kind in config["settings"]["entity_types"]]
biases = (own.split(",") for own in sys.argv[3:])
config["settings"] |= {
    "scheme_biases": [[name, *map(float, numbers)] for name, *numbers in biases],
    "type_biases": [round(-STRENGTH * math.log(share), 2) for share in shares],
}
write_json(path, config | stamp(MODEL))
