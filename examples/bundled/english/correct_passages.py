"""Show the passages that draft_passages.py labelled, and store them as corrected.

python examples/bundled/english/correct_passages.py CORPORA DRAFTS.jsonl SHARE show [COUNT]
python examples/bundled/english/correct_passages.py CORPORA DRAFTS.jsonl SHARE apply < EDITS
"""

import json
import re
import sys
from pathlib import Path

from corrected import CORRECTED, Passage, Row, document_of, read_rows
from passage_edits import UNSURE_BELOW, Sheet

from fairseq_coref.core.errors import InputError

BATCH = 6


def unsure(draft: Row) -> set[tuple[int, int]]:
    return {
        (start, end)
        for entity, confidences in zip(draft["entities"], draft["confidences"], strict=True)
        for (start, end), confidence in zip(entity, confidences, strict=True)
        if confidence is not None and confidence < UNSURE_BELOW
    }


def show(corpora: Path, drafts: list[Row], folder: Path, count: int) -> None:
    """Dev first, as all of it is to be corrected, and then the most unsure."""
    done = set(map(Passage.of, read_rows(folder.glob("*.jsonl"))))
    left = [own for own in drafts if Passage.of(own) not in done]
    left.sort(key=lambda own: (own["part"] != "dev", -len(unsure(own))))
    for draft in left[:count]:
        sheet = Sheet(document_of(corpora, draft), unsure(draft))
        print(f"#{draft['number']} {sheet.document.name}\n{sheet.shown()}\n")
    print(f"{len(left)} of {len(drafts)} passages are still to be corrected.")


def store(corpora: Path, draft: Row, edits: str, folder: Path) -> None:
    """In place of any earlier correction of the passage."""
    sheet, passage = Sheet(document_of(corpora, draft), set()), Passage.of(draft)
    sheet.apply(edits)
    entities = [list(map(sheet.document.characters, own)) for own in sheet.entities()]
    path = folder / f"{draft['part']}-{draft['share']}.jsonl"
    rows = {Passage.of(row): row for row in read_rows(folder.glob(path.name))}
    labels = {"digest": draft["digest"], "edits": sheet.edits, "entities": entities}
    rows[passage] = passage._asdict() | labels
    lines = (json.dumps(rows[own], separators=(",", ":")) + "\n" for own in sorted(rows))
    path.write_text("".join(lines), encoding="utf-8")


def apply(corpora: Path, drafts: list[Row], folder: Path, edits: str) -> list[str]:
    """What was refused. A passage is stored with all its edits, or not at all."""
    numbered, refusals = {str(own["number"]): own for own in drafts}, []
    before, *pieces = re.split(r"^#(\d+)", edits, flags=re.MULTILINE)
    if before.strip():
        return ["The edits of a passage start with its number, such as #12."]
    for number, own in zip(pieces[::2], pieces[1::2], strict=True):
        try:
            if number not in numbered:
                raise InputError("this share has no such passage.")
            store(corpora, numbered[number], own, folder)
        except InputError as error:
            refusals.append(f"#{number} is not stored: {error}")
    return refusals


if __name__ == "__main__":
    if sys.argv[4:5] not in (["show"], ["apply"]):
        sys.exit(__doc__)
    corpora, drafted = map(Path, sys.argv[1:3])
    share, command, *count = sys.argv[3:]
    drafts = [row for row in read_rows([drafted]) if row["share"] == int(share)]
    if command == "show":
        show(corpora, drafts, CORRECTED, int(count[0]) if count else BATCH)
    else:
        sys.exit("\n".join(apply(corpora, drafts, CORRECTED, sys.stdin.read())) or None)
