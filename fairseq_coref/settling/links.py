"""How much, over a whole text, speaks for two identities being one."""

from collections import defaultdict

from fairseq_coref.core.support import support_of
from fairseq_coref.settling.identity import Choices, Identity
from fairseq_coref.settling.reading import Reading

_NOISE = 0.05


def weigh_links(reading: Reading, choices: Choices) -> dict[tuple[Identity, Identity], float]:
    """The model's links from names to names, also by way of pronouns."""
    links: dict[tuple[Identity, Identity], float] = defaultdict(float)

    def add(one: Identity | None, other: Identity | None, weight: float) -> None:
        if one and other and one is not other and weight > _NOISE:
            links[(other, one) if (other, one) in links else (one, other)] += weight

    owners: list[Identity | None] = []
    for number, antecedents in enumerate(reading.antecedents):
        shares = support_of(antecedents, owners.__getitem__)
        if len(choices.get(number, ())) == 1:
            owners.append(choices[number][0].root)
            for other, share in shares.items():
                add(owners[-1], other, share)
        else:
            owners.append(next((own for own, share in shares.items() if own and share > 0.5), None))
    return links
