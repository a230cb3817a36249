"""Match zero mentions by what they depend on, as the CRAC shared tasks do."""

from collections import defaultdict
from collections.abc import Sequence

from fairseq_coref.core.document import Document, Mention
from fairseq_coref.core.heads import head_of
from fairseq_coref.formats.conllu import dependencies_of
from fairseq_coref.scoring.assignment import best_assignment

_RELATION_WEIGHT = 10  # a governor with its relation, against the governor alone

Dependencies = set[tuple[str, str]]


def match_zeros(
    key: Document, in_key: Sequence[Mention], response: Document, in_response: Sequence[Mention]
) -> list[tuple[int, int]]:
    """Pairs of indices into the two lists. A zero matches only in its own sentence."""
    found = _zeros(response, in_response)
    weights = {
        (i, j): _RELATION_WEIGHT * _f1(own, other) + _f1(_governors(own), _governors(other))
        for sentence, zeros in _zeros(key, in_key).items()
        for i, own in zeros
        for j, other in found[sentence]
    }
    return best_assignment({pair: weight for pair, weight in weights.items() if weight})


def _zeros(
    document: Document, mentions: Sequence[Mention]
) -> defaultdict[int, list[tuple[int, Dependencies]]]:
    by_sentence = defaultdict(list)
    for index, mention in enumerate(mentions):
        head = head_of(mention, document)
        if head is not None and document.words[head].is_empty:
            by_sentence[document.sentence_of(head)].append((index, dependencies_of(document, head)))
    return by_sentence


def _governors(dependencies: Dependencies) -> Dependencies:
    return {(governor, "") for governor, _ in dependencies}


def _f1(first: Dependencies, second: Dependencies) -> float:
    return 2 * len(first & second) / max(1, len(first) + len(second))
