"""Give an English document its tags and trees."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from fairseq_coref.core.document import Document, Syntax
from fairseq_coref.core.files import read_json
from fairseq_coref.networks.grammar.network import GrammarNetwork, like_lengths
from fairseq_coref.networks.grammar.spelling import features_of
from fairseq_coref.networks.model_folder import WEIGHTS
from fairseq_coref.networks.weights import read_weights
from fairseq_coref.text.cues import DECORATION, normalize

_BUNDLED = Path(__file__).parents[2] / "bundled/grammar"
_LONGEST = 200  # words that are parsed as one sentence
_WORDS_AT_ONCE = 250  # more would pad the few sentences of a page to their longest
_MARKUP = Syntax("SYM", 0, "punct")


def parsed(document: Document) -> Document:
    """Emoji and marks of emphasis are passed over, so that `_Miss_ _Lane_` is a name."""
    words = [normalize(word.text) for word in document.words if not word.is_empty]
    pieces = list(_pieces(document, words))
    grammar = [_MARKUP] * len(words)
    for batch in like_lengths(list(map(len, pieces)), _WORDS_AT_ONCE):
        places = [pieces[number] for number in batch]
        analyses = _parser()([[words[place] for place in own] for own in places])
        for own, analysis in zip(places, analyses, strict=True):
            for place, tag, parent, relation in zip(own, *analysis, strict=True):
                grammar[place] = Syntax(tag, own[parent] - place, relation)
    return replace(document, grammar=tuple(grammar))


def _pieces(document: Document, words: Sequence[str]) -> Iterator[list[int]]:
    start = 0
    for sentence in document.sentences:
        stop = start + sum(not word.is_empty for word in sentence)
        read = [place for place in range(start, stop) if not DECORATION.fullmatch(words[place])]
        yield from (read[first : first + _LONGEST] for first in range(0, len(read), _LONGEST))
        start = stop


class _Parser:
    def __init__(self, folder: Path) -> None:
        names = read_json(folder / "vocabulary.json")
        self._tags, self._relations = names["tags"], names["relations"]
        self._numbers = {feature: number for number, feature in enumerate(names["features"], 1)}
        self._spelled = lru_cache(maxsize=50_000)(self._spell)
        weights = {name: own.float() for name, own in read_weights(folder / WEIGHTS).items()}
        self._table = weights.pop("features")
        with torch.random.fork_rng([]):  # a seeded run must not depend on when this loads
            self._network = GrammarNetwork(**names["sizes"]).eval()
        self._network.load_state_dict(weights)

    def _spell(self, word: str) -> list[int]:
        return [self._numbers.get(feature, 0) for feature in features_of(word)]

    def _vectors(self, sentences: Sequence[Sequence[str]], longest: int) -> Tensor:
        padded = (word for own in sentences for word in [*own, *["."] * (longest - len(own))])
        features = torch.tensor(list(map(self._spelled, padded)))
        return embedding_bag(features, self._table, mode="sum").unflatten(0, (-1, longest))

    @torch.inference_mode()
    def __call__(
        self, sentences: Sequence[Sequence[str]]
    ) -> list[tuple[list[str], list[int], list[str]]]:
        lengths = list(map(len, sentences))
        analysis = self._network(self._vectors(sentences, max(lengths)), torch.tensor(lengths))
        rows = zip(lengths, *(own.tolist() for own in analysis), strict=True)
        return [
            (
                [self._tags[number] for number in tags[:length]],
                without_cycles(parents[:length]),
                [self._relations[number] for number in relations[:length]],
            )
            for length, tags, parents, relations in rows
        ]


@cache
def _parser() -> _Parser:
    return _Parser(_BUNDLED)


def without_cycles(parents: list[int]) -> list[int]:
    """Each word chooses its parent alone. The word that closes a cycle becomes a root."""
    reached_from: dict[int, int] = {}
    for start in range(len(parents)):
        word = start
        while word not in reached_from:
            reached_from[word] = start
            if reached_from.get(parents[word]) == start:
                parents[word] = word
            word = parents[word]
    return parents
