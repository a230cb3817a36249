"""Join the entities of windows into those of a document, and repair broken tags on the way."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence

from fairseq_coref.core.document import Document, Entity, Mention, in_order
from fairseq_coref.core.pieces import gather_tags
from fairseq_coref.core.tags import NO_MENTION, decode_tags, parse_tag, without_repeats
from fairseq_coref.core.windows import Window, word_range

logger = logging.getLogger(__name__)


def merge_windows(
    document: Document, predictions: Iterable[tuple[Window, Sequence[Entity]]]
) -> tuple[Entity, ...]:
    """The paper's merge. Windows come in order, and count their words from their own start.

    Each adds the mentions that end past the window before it. An entity that repeats a span of
    the overlap continues that span's entity; where its spans disagree, most of them win, and
    then the latest.
    """
    entities: list[list[Mention]] = []
    entity_of: dict[tuple[int, int, tuple[int, ...]], int] = {}
    covered = 0
    for window, predicted in predictions:
        words = word_range(document, window)
        for entity in predicted:
            mentions = [mention.shifted(words.start) for mention in entity]
            votes = Counter(entity_of[m.span] for m in reversed(mentions) if m.span in entity_of)
            number = votes.most_common(1)[0][0] if votes else len(entities)
            if not votes:
                entities.append([])
            for mention in mentions:
                if mention.end >= covered:
                    entities[number].append(mention)
                    entity_of[mention.span] = number
        covered = words.stop
    return in_order(entities)


class Repairs:
    """Reads entities from a model's tags, however broken, and counts what that took."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    def read_entities(self, tags: Sequence[str], lengths: Sequence[int]) -> tuple[Entity, ...]:
        """`lengths` holds the number of pieces, and so of tags, that each word should have."""
        expected = sum(lengths)
        self.counts["missing tags added"] += max(0, expected - len(tags))
        self.counts["extra tags removed"] += max(0, len(tags) - expected)
        fitted = [self._readable(tag) for tag in tags[:expected]]
        fitted += [NO_MENTION] * (expected - len(fitted))
        entities, unmatched = decode_tags(gather_tags(fitted, lengths))
        self.counts["unmatched brackets removed"] += len(unmatched)
        distinct, repeats = without_repeats(entities)
        self.counts["repeated spans removed"] += len(repeats)
        return in_order(distinct)

    def _readable(self, tag: str) -> str:
        try:
            parse_tag(tag)
        except ValueError:
            self.counts["unreadable tags blanked"] += 1
            return NO_MENTION
        return tag

    def warn(self) -> None:
        if repairs := [f"{count} {kind}" for kind, count in (+self.counts).items()]:
            logger.warning("Repaired the model's output: %s.", ", ".join(repairs))
