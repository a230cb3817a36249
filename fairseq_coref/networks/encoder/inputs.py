"""A document as the tensors that the network reads."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import torch
from torch import Tensor

from fairseq_coref.core.document import MASK, Document, Word
from fairseq_coref.text.cues import SHAPES, normalize, read_cues

CUE_KINDS = 1 + SHAPES * 4  # 0 is for subwords that belong to no word
MAX_SUBWORDS = 16  # of one word; a longer one is read as its start and its last subword
_STEM_LENGTH = 4
_SPEAKER_SUBWORDS = 6
_SHORT_WORDS = 12
_LABEL_WORDS = 16


@dataclass(frozen=True)
class Segment:
    """What the encoder reads at once."""

    subwords: Tensor  # [subwords]
    word_of: Tensor  # [subwords], from 1 in each segment; 0 for markers and speakers' names
    cues: Tensor  # [words]

    @property
    def key(self) -> Hashable:
        return tuple(own.numpy().tobytes() for own in (self.subwords, self.word_of, self.cues))


@dataclass(frozen=True)
class WordFacts:
    """One value per word, of documents end to end. All but the last are numbers for things."""

    document: Tensor
    sentence: Tensor
    form: Tensor
    stem: Tensor
    speaker: Tensor  # -1 where unknown
    quotes_before: Tensor


def word_facts(documents: Sequence[Document], device: torch.device) -> WordFacts:
    words = [word for document in documents for word in document.words]
    forms = [normalize(word.text).casefold() for word in words]
    cues = [(number, cue) for number, own in enumerate(documents) for cue in read_cues(own)]
    columns = (
        [number for number, _ in cues],
        _numbered((number, cue.sentence) for number, cue in cues),
        _numbered(forms),
        _numbered(form[:_STEM_LENGTH] for form in forms),
        _numbered(word.speaker for word in words),
        [cue.quotes_before for _, cue in cues],
    )
    return WordFacts(*(torch.tensor(column, device=device) for column in columns))


def _numbered(values: Iterable[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {None: -1}
    return [numbers.setdefault(value, len(numbers)) for value in values]


def split_into_segments(
    document: Document, tokenizer: Any, length: int, language_name: str | None = None
) -> Iterator[Segment]:
    """Segments of at most `length` subwords. A speaker's name is read before each turn.

    The name of its language is read after a text that is too short to show it.
    """
    words = document.words
    if not words:
        return
    turns = {word.speaker: f"{word.speaker}:" for word in words if word.speaker}
    hint = f"{language_name}." if language_name and len(words) <= _SHORT_WORDS else None
    texts = {word.text for word in words} | set(turns.values()) | ({hint} if hint else set())
    spelled = _spell(texts, tokenizer)
    end = tokenizer.sep_token_id
    ending = [end, end, *spelled[hint], end] if hint else [end]  # as the second text of a pair

    def introduction(position: int, opens_segment: bool = False) -> list[int]:
        speaker = words[position].speaker
        if speaker is None or not (opens_segment or speaker != words[position - 1].speaker):
            return []
        if _is_labelled(words[position : position + _LABEL_WORDS]):
            return []
        name = spelled[turns[speaker]]
        return name[:-1][: _SPEAKER_SUBWORDS - 1] + name[-1:]

    sizes = [len(introduction(i)) + len(spelled[word.text]) for i, word in enumerate(words)]
    room = length - 1 - len(ending) - (_SPEAKER_SUBWORDS if turns else 0)
    cues = [1 + 4 * c.shape + 2 * c.starts_sentence + c.is_quoted for c in read_cues(document)]
    for first, stop in pairwise(_cut_points(sizes, set(document.sentence_starts), room)):
        subwords, word_of = [tokenizer.cls_token_id], [0]
        for number, position in enumerate(range(first, stop), 1):
            name, pieces = introduction(position, number == 1), spelled[words[position].text]
            subwords += name + pieces
            word_of += [0] * len(name) + [number] * len(pieces)
        yield Segment(
            torch.tensor(subwords + ending),
            torch.tensor(word_of + [0] * len(ending)),
            torch.tensor(cues[first:stop]),
        )


def _is_labelled(turn: Sequence[Word]) -> bool:
    """Whether the text itself says who speaks, as "Ana:" or "<ana>" does."""
    spelled, name = "".join(word.text for word in turn), "".join(str(turn[0].speaker).split())
    return any(f"{name}{mark}".casefold() in spelled.casefold() for mark in ":>")


def _spell(texts: set[str], tokenizer: Any) -> dict[str, list[int]]:
    # The space marks a word's start for byte-level vocabularies. A literal [SEP] stays text.
    encoded = tokenizer(
        [f" {normalize(text)}" for text in texts],
        add_special_tokens=False,
        split_special_tokens=True,
        verbose=False,
    )["input_ids"]
    unknown = [tokenizer.unk_token_id or tokenizer.sep_token_id]
    spelled = {
        text: (pieces[:-1][: MAX_SUBWORDS - 1] + pieces[-1:]) or unknown
        for text, pieces in zip(texts, encoded, strict=True)
    }
    return spelled | {MASK: [tokenizer.mask_token_id] if tokenizer.mask_token_id else unknown}


def _cut_points(sizes: Sequence[int], sentence_starts: set[int], room: int) -> Iterator[int]:
    """Cut into segments of about equal size, between sentences wherever one is in reach."""
    offsets = list(accumulate(sizes, initial=0))
    start = 0
    while start < len(sizes):
        yield start
        left = offsets[-1] - offsets[start]
        if left <= room:
            break
        # Aim a little under the room, as sentences will not fill it exactly.
        ideal = offsets[start] + left / -(-left // int(room * 0.95))
        reach = range(start + 1, min(start + room, len(sizes)) + 1)
        fitting = [cut for cut in reach if offsets[cut] - offsets[start] <= room]
        cuts = [cut for cut in fitting if cut in sentence_starts] or fitting
        start = min(cuts, key=lambda cut: abs(offsets[cut] - ideal))
    yield len(sizes)
