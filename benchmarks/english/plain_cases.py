"""Check a model on short texts that any reader gets right, and print those that it fails.

python benchmarks/english/plain_cases.py CASES.jsonl [MODEL]

In a row, `words#n` is the nth occurrence of those words in `text`. Each group in `same` must be in
one entity, and no pair in `different`. Resolved text must have or lack the strings given.
"""

import json
import re
import sys
from pathlib import Path

from fairseq_coref import Document, Resolver


def entities_at(document: Document, place: str) -> set[int]:
    """Those with a mention that holds the words and ends where they end."""
    words, _, number = place.rpartition("#")
    found = list(re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", document.text))[int(number) - 1]
    return {
        index
        for index, entity in enumerate(document.entities)
        for mention in entity.mentions
        if mention.start_char <= found.start() and mention.end_char == found.end()
    }


def passes(document: Document, case: dict) -> bool:
    def are_one(places: list[str]) -> bool:
        return bool(set.intersection(*(entities_at(document, place) for place in places)))

    resolved = document.resolved_text()
    return (
        all(map(are_one, case.get("same", ())))
        and not any(map(are_one, case.get("different", ())))
        and all(text in resolved for text in case.get("resolved_has", ()))
        and not any(text in resolved for text in case.get("resolved_lacks", ()))
    )


if __name__ == "__main__":
    cases = list(map(json.loads, Path(sys.argv[1]).read_bytes().splitlines()))
    documents = Resolver.load(*sys.argv[2:]).pipe(case["text"] for case in cases)
    failed = [(d, case) for d, case in zip(documents, cases, strict=True) if not passes(d, case)]
    for document, case in failed:
        chains = [[mention.text for mention in entity.mentions] for entity in document.entities]
        print(f"{case['kind']}: {document.text!r}\n    {chains}\n    {document.resolved_text()!r}")
    print(f"{len(cases) - len(failed)} of {len(cases)} pass.")
