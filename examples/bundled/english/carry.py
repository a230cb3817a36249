"""Write the corpora of links/ under the schemes of a teacher. Run it again to resume.

python examples/bundled/english/carry.py TEACHER OUT [PROCESSES]
"""

import logging
import sys
from itertools import chain
from pathlib import Path

from carrying import Carrier, Completer

from fairseq_coref.core.files import read_lines, write_lines
from fairseq_coref.formats import read_corpus
from fairseq_coref.networks.model_location import locate_model
from fairseq_coref.resolving.predictors import ModelChoice
from fairseq_coref.training.teaching import labelled_files

# Under `gum` too, or a model takes fiction for a sign to mark only people and places.
SCHEMES = {"litbank": ("ontonotes", "gum")}

if __name__ == "__main__":
    teacher, out = ModelChoice(locate_model(sys.argv[1])), Path(sys.argv[2])
    processes = int(sys.argv[3]) if sys.argv[3:] else 1
    logging.disable(logging.WARNING)  # that jsonlines hold no heads
    usual = Carrier(teacher, singletons=True)
    for path in sorted(Path("links").glob("*.jsonl")):
        carrier = {
            "litbank": Carrier(teacher, singletons=True, has_whole_phrases=True),
            "corrected": Completer(teacher, singletons=True),
        }.get(path.stem, usual)
        schemes = SCHEMES.get(path.stem, ("ontonotes",))
        files = labelled_files(carrier, read_corpus(path), schemes, out / "parts", processes)
        for scheme in schemes:
            parts = (read_lines(file) for own, file in files if own == scheme)
            write_lines(out / scheme / path.name, chain.from_iterable(parts))
