"""Write into a model's config how sure it should be of links, and how it favours rare types.

python examples/bundled/english/calibrate.py MODEL TRAIN POWER [SCHEME,MENTIONS,LINKS ...]

TRAIN is the corpus that taught it its types. confidence.py shows which POWER to give. The rest
are the biases of schemes, such as `gum,0.4,1`.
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

path, corpus, power = Path(sys.argv[1], CONFIG), Path(sys.argv[2]), float(sys.argv[3])
config = read_json(path)
counts = Counter(mention.kind for own in read_corpus(corpus) for mention in own.mentions)
shares = [counts[kind] / counts.total() for kind in config["settings"]["entity_types"]]
biases = (own.split(",") for own in sys.argv[4:])
config["settings"] |= {
    "scheme_biases": [[name, *map(float, numbers)] for name, *numbers in biases],
    "confidence_power": power,
    "type_biases": [round(-STRENGTH * math.log(share), 2) for share in shares],
}
write_json(path, config | stamp(MODEL))
