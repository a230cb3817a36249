"""Answer a benchmark's questions from predicted entities, and score the answers."""

import re
from collections.abc import Sequence

from fairseq_coref.core.document import Document
from fairseq_coref.scoring.benchmarks.reading import Characters, Question

_EXTRA_WORDS = 3
# "Mary's mother", "the son of Mary" and "Mary and Bob" are not Mary.
_ANOTHER = re.compile(r"['’]s?\s+\w|\b(and|or|of)\b")
_PREFIX = 4


def are_linked(resolved: Document, question: Question) -> bool:
    first, second = (_entity_at(resolved, span) for span in (question.first, question.second))
    return first is not None and first == second


def _entity_at(resolved: Document, span: Characters) -> int | None:
    """That of the mention nearest in length, among those in the span or just around it."""
    start, end = span
    candidates, text = [], resolved.text or ""
    for number, entity in enumerate(resolved.entities):
        for first, last in map(resolved.characters, entity):
            added = f"{text[first:start]} {text[end:last]}"
            is_around = first <= start and end <= last and len(added.split()) <= _EXTRA_WORDS
            if (start <= first and last <= end) or (is_around and not _ANOTHER.search(added)):
                candidates.append((abs(last - first - (end - start)), number))
    return min(candidates)[1] if candidates else None


def share_a_prefix(text: str, question: Question) -> bool:
    """The baseline: the spans hold words with the same first four letters."""
    first, second = (
        {word[:_PREFIX].lower() for word in text[start:end].split()}
        for start, end in (question.first, question.second)
    )
    return bool(first & second)


def accuracy(questions: Sequence[Question], answers: Sequence[bool]) -> float:
    right = sum(q.corefer == answer for q, answer in zip(questions, answers, strict=True))
    return round(100 * right / len(questions), 2)


def gap_scores(questions: Sequence[Question], answers: Sequence[bool]) -> dict[str, float | None]:
    """F1 of the links, overall and by the pronoun's gender, and feminine over masculine."""

    def f1(*genders: str) -> float:
        own = [
            (q.corefer, a) for q, a in zip(questions, answers, strict=True) if q.gender in genders
        ]
        claimed = sum(gold + answer for gold, answer in own)
        return 200 * own.count((True, True)) / claimed if claimed else 0.0

    feminine, masculine = f1("feminine"), f1("masculine")
    return {
        "f1": round(f1("feminine", "masculine"), 2),
        "feminine_f1": round(feminine, 2),
        "masculine_f1": round(masculine, 2),
        "gender_ratio": round(feminine / masculine, 3) if masculine else None,
    }
