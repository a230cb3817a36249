"""choose.py PASSAGES TNE > texts.jsonl: the texts that the weights are learned from.

They are news, and paragraphs from half of Wikipedia. The lexicon that is used while learning comes
from the other half, so that it knows no more about them than it will about a user's texts.
"""

import gzip
import json
import sys
from collections import defaultdict
from itertools import islice
from pathlib import Path
from zlib import crc32

PARAGRAPHS, NEWS = 1800, 900


def is_for_lexicon(row: dict) -> bool:
    return crc32(row["article"].encode()) % 2 == 0


def chosen(rows: list[dict]) -> list[dict]:
    """Those richest in names that have several targets, or that other articles link too."""
    targets, articles = defaultdict(set), defaultdict(set)
    for row in rows:
        for start, end, target in row["links"]:
            targets[row["text"][start:end]].add(target)
            articles[target].add(row["article"])

    def worth(row: dict) -> float:
        links = [(row["text"][start:end], target) for start, end, target in row["links"]]
        counts = [
            (1 < len(articles[target]) < 10) + 3 * (len(targets[name]) > 1 and name != target)
            for name, target in links
            if name[0].isupper()
        ]
        return sum(counts) / (len(row["text"]) + 300)

    return sorted((row for row in rows if len(row["text"]) > 200), key=worth)[-PARAGRAPHS:]


if __name__ == "__main__":
    passages = map(json.loads, Path(sys.argv[1]).read_text().splitlines())
    for row in chosen([row for row in passages if not is_for_lexicon(row)]):
        print(json.dumps(row))
    with gzip.open(sys.argv[2]) as file:
        for row in map(json.loads, islice(file, NEWS)):
            print(json.dumps({"doc_key": row["doc_key"], "text": row["text"]}))
