"""The right speaker of each quotation that has one, as the number of one of their mentions."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from fairseq_coref.core.document import Mention
from fairseq_coref.settling.wordings import Span, Wordings

NEAR = 1500  # words within which "the doctor" is taken to be the same one


def by_hidden_tags(
    text: Wordings, mentions: Sequence[Mention], speakers: Mapping[int, str]
) -> Iterator[tuple[int, int]]:
    """A word of the quotation, and the nearest narrated mention that has the tag's words."""
    worded = defaultdict(list)
    for number, mention in enumerate(mentions):
        if text.quotation_of[mention.start] is None:
            first, last = text.of(mention).core
            worded[" ".join(text.lower[first : last + 1])].append(number)
    starts = [start for start, _ in text.document.offsets]
    for character, words in speakers.items():
        position = bisect_right(starts, character) - 1
        distances = {number: abs(mentions[number].start - position) for number in worded[words]}
        nearest = min(distances, key=distances.__getitem__, default=None)
        if nearest is not None and (distances[nearest] < NEAR or not words.startswith("the ")):
            yield position, nearest


def by_annotation(
    text: Wordings, mentions: Sequence[Mention], owners: Sequence, row: Mapping
) -> Iterator[tuple[int, int]]:
    """For a row of LitBank: one of the entity with most of the speaker's narrated mentions."""
    entities = dict(zip(row["cluster_names"], row["clusters"], strict=True))
    numbers: dict[Span, int] = {mention[:2]: number for number, mention in enumerate(mentions)}
    for first, last, name in row["quotes"]:
        own = [numbers[start, end] for start, end in entities[name] if (start, end) in numbers]
        own = [n for n in own if text.quotation_of[mentions[n].start] is None] or own
        counts = Counter(owners[number] for number in own)
        if own:
            yield (first + last) // 2, max(own, key=lambda number: counts[owners[number]])
