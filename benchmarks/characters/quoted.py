"""Read the speakers of LitBank's quotations."""

import json

from fairseq_coref.core.files import read_lines


def gold_speakers(path):
    """For each document: by a quotation's first and last word, the spans of its speaker."""
    for row in map(json.loads, read_lines(path)):
        entities = dict(zip(row["cluster_names"], row["clusters"], strict=True))
        yield {
            (first, last): frozenset(map(tuple, entities[name]))
            for first, last, name in row["quotes"]
        }
