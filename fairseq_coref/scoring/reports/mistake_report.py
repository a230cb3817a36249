"""Mistakes, counted and shown in context."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from fairseq_coref.core.terminal import printable
from fairseq_coref.scoring.mistakes import KINDS, Mistake, Sighting

_CONTEXT_WORDS = 6


def summarize_mistakes(mistakes: Mapping[str, Sequence[Mistake]], examples: int) -> dict[str, Any]:
    return {
        kind: {
            "count": len(own),
            "mentions": sum(mistake.mentions for mistake in own),
            "examples": [list(map(_in_context, m.sightings)) for m in _choose(own, examples)],
        }
        for kind, own in mistakes.items()
    }


def _choose(mistakes: Sequence[Mistake], count: int) -> Sequence[Mistake]:
    """The largest or, where all are of one size, a spread over the documents."""
    if count and mistakes and mistakes[0].mentions == 1:
        return mistakes[:: max(1, len(mistakes) // count)][:count]
    return mistakes[:count]


def _in_context(sighting: Sighting) -> dict[str, str]:
    role, document, mention = sighting

    def text(start: int, stop: int) -> str:
        return " ".join(word.text for word in document.words[max(0, start) : stop])

    return {
        "role": role,
        "place": document.place(mention.start),
        "before": text(mention.start - _CONTEXT_WORDS, mention.start),
        "mention": " ".join(document.words[position].text for position in mention.positions),
        "after": text(mention.end + 1, mention.end + 1 + _CONTEXT_WORDS),
    }


def mistake_lines(summary: Mapping[str, Any]) -> Iterator[str]:
    for kind, found in summary.items():
        affected = f", with {found['mentions']} mentions" if kind.endswith("entities") else ""
        yield ""
        yield f"{kind.replace('_', ' ').capitalize()}: {found['count']}{affected} ({KINDS[kind]})"
        for example in found["examples"]:
            yield printable(f"  {example[0]['place']}")
            for seen in example:
                yield printable("    {role:<11}{before} [[{mention}]] {after}".format(**seen))
