"""How much, over a whole text, speaks for two identities being one."""

from collections import defaultdict
from collections.abc import Sequence

from fairseq_coref.settling.identity import Choices, Identity
from fairseq_coref.settling.reading import Reading
from fairseq_coref.settling.speech.utterances import Utterance, answered_calls

_NOISE = 0.05
_ANSWERED_CALL = 0.5  # the next to speak is often another than the one just called by name


def weigh_links(
    reading: Reading, choices: Choices, utterances: Sequence[Utterance]
) -> dict[tuple[Identity, Identity], float]:
    """The model's links from names to names, also by way of pronouns, and calls answered."""
    links: dict[tuple[Identity, Identity], float] = defaultdict(float)

    def add(one: Identity | None, other: Identity | None, weight: float) -> None:
        if one and other and one is not other and weight > _NOISE:
            links[(other, one) if (other, one) in links else (one, other)] += weight

    owners: list[Identity | None] = []
    for number, antecedents in enumerate(reading.antecedents):
        shares: dict[Identity, float] = defaultdict(float)
        for earlier, share in antecedents:
            if owner := owners[earlier]:
                shares[owner] += share
        if len(choices.get(number, ())) == 1:
            owners.append(choices[number][0].root)
            for other, share in shares.items():
                add(owners[-1], other, share)
        else:
            owners.append(next((own for own, share in shares.items() if share > 0.5), None))
    for called, answering in answered_calls(utterances):
        if called in choices:
            add(owners[called], owners[answering], _ANSWERED_CALL)
    # Whoever "said Ivo" is written of is not the one who writes "I".
    tags = (own.tag for own in utterances if own.tag is not None)
    told_of = {owners[tag] for tag in tags if reading.wordings[tag].name}
    return {
        pair: weight
        for pair, weight in links.items()
        if told_of.isdisjoint(pair) or not any(own.is_narrator for own in pair)
    }
