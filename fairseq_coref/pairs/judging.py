"""Answer a benchmark's questions from predicted entities, and score the answers."""

from collections.abc import Sequence

from fairseq_coref.document import Entity
from fairseq_coref.located import Located
from fairseq_coref.pairs.reading import Characters, Question

_EXTRA_WORDS = 3
_PREFIX = 4


def are_linked(resolved: Located, question: Question) -> bool:
    return any(
        len(entity) > 1
        and _mentions(resolved, entity, question.first, exactly=question.gender is not None)
        and _mentions(resolved, entity, question.second)
        for entity in resolved.document.entities
    )


def _mentions(resolved: Located, entity: Entity, span: Characters, exactly: bool = False) -> bool:
    """A mention stands for a span if it lies in it, or holds it and adds a few words at most."""
    start, end = span
    longest = len(resolved.text[start:end].split()) + (0 if exactly else _EXTRA_WORDS)
    return any(
        (start <= first and last <= end)
        or (first <= start and end <= last and len(resolved.text[first:last].split()) <= longest)
        for first, last in map(resolved.characters, entity)
    )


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
