"""Print the text of a CoNLL-U corpus as rows for `resolve`, with no tokens or sentences.

python benchmarks/english/raw_text.py CORPUS > texts.jsonl
"""

import json
import re
import sys
from pathlib import Path

from fairseq_coref.core.document import Document
from fairseq_coref.formats import read_corpus


def raw_text(document: Document) -> str:
    lines = re.finditer(r"^# (?:newpar(?!_)|text = (.*))", "\n".join(document.source.lines), re.M)
    return "".join(f"{line[1]} " if line[1] else "\n\n" for line in lines).strip()


if __name__ == "__main__":
    for document in read_corpus(Path(sys.argv[1])):
        print(json.dumps({"doc_key": document.key, "text": raw_text(document)}))
