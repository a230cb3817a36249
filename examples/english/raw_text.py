"""Print the text of a CoNLL-U corpus as rows for `resolve`, with no tokens or sentences.

python examples/english/raw_text.py CORPUS > texts.jsonl
"""

import json
import sys
from pathlib import Path

from fairseq_coref.formats import read_corpus

for document in read_corpus(Path(sys.argv[1])):
    parts = []
    for line in document.source.lines:
        if line.startswith("# newpar") and not line.startswith("# newpar_"):
            parts.append("\n\n")
        elif line.startswith("# text = "):
            parts.append(line.removeprefix("# text = ") + " ")
    print(json.dumps({"doc_key": document.key, "text": "".join(parts).strip()}))
