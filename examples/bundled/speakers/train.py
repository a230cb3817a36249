"""train.py CORPORA WORK: learn who speaks from what read.py kept in WORK, and store the weights.

The loss is that of a conditional random field, summed over all speakers who are not known.
"""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from dialogues import Example, from_litbank, from_novels

from fairseq_coref.core.files import write_json
from fairseq_coref.settling.speech.chain import MOVES, carried
from fairseq_coref.settling.speech.dialogue import PLACES, probabilities
from fairseq_coref.settling.speech.network import (
    WEIGHTS,
    Features,
    Network,
    stored_networks,
    table_of,
)

LENGTH, BATCH, EPOCHS, RATE = 24, 32, 15, 0.03
HIDDEN, RAREST = (24, 8), (20, 100)  # for candidates, and for moves
DECAY = 2e-4, 6e-3  # of the direct weights, and of the others
# No label says who hears, so these starting values say what the second of a pair means.
START = (
    {
        "vocative": [-2, 2],
        "vocative, by name": [-1, 1],
        "told": [-2, 3],
        "tag": [2, -1],
        "tag, by role": [2, 0],
    },
    {
        "paragraphs 0": [0, 4, 0, 2, 0, 0, 0],
        "paragraphs 1": [0, 0, 3, 0, 1, 1, 0],
        "untagged, paragraphs 1": [0, -1, 1, -1, 0, 0, 0],
        "no words": [0, 0, 4, 0, 1, 1, 0],
    },
)


def untrained(rows: Sequence[Features], side: int) -> Network:
    counts = Counter(name for row in rows for name in row)
    names = sorted(name for name, count in counts.items() if count >= RAREST[side])
    outputs = (2, MOVES)[side]
    return Network(
        {name: number for number, name in enumerate(names)},
        torch.tensor([START[side].get(name, [0] * outputs) for name in names]).float(),
        0.15 * torch.randn(len(names), HIDDEN[side]),
        0.05 * torch.randn(HIDDEN[side], outputs),
    )


def in_pieces(array: np.ndarray) -> torch.Tensor:
    """[quotations, ...] to [pieces, LENGTH, ...]. A piece may join the ends of two texts."""
    whole = len(array) // LENGTH * LENGTH
    return torch.tensor(array[:whole]).unflatten(0, (-1, LENGTH))


def loss_of(networks: Sequence[Network], cues, gaps, allowed, same, right) -> torch.Tensor:
    voices, moves = networks[0](cues).double().exp(), networks[1](gaps).double().exp()
    free = voices[..., :, None, 0] * voices[..., None, :, 1] * allowed
    weights = torch.stack([free, free * right[..., None]]).unbind(2)  # each [2, pieces, places²]
    total, belief = 0, None
    for own, kept, move in zip(weights, same.double().unbind(1), moves.unbind(1), strict=True):
        belief = own if belief is None else own * carried(belief, kept, move.T[..., None, None])
        size = belief.sum((-2, -1), keepdim=True)
        total, belief = total + size.log(), belief / size
    return (total[0] - total[1]).sum()


def train(examples: Sequence[Example]) -> list[Network]:
    torch.manual_seed(1)
    dialogues = [own.dialogue for own in examples]
    rows = [r for own in dialogues for r in own.cues], [r for own in dialogues for r in own.gaps]
    networks = [untrained(own, side) for side, own in enumerate(rows)]
    cues, gaps = (table_of(r, n.columns).astype("f") for r, n in zip(rows, networks, strict=True))
    right = np.concatenate([own.right for own in examples])
    allowed = np.concatenate([own.allowed for own in dialogues])
    same = np.concatenate(
        [own.same * (np.arange(len(own.same)) > 0)[:, None, None] for own in dialogues]
    )
    arrays = [*map(in_pieces, (cues.reshape(len(gaps), PLACES, -1), gaps, allowed, same, right))]
    weights = [own.requires_grad_() for network in networks for own in network[1:]]
    starts = [network.direct.detach().clone() for network in networks]
    batches = [b for _ in range(EPOCHS) for b in torch.randperm(len(arrays[0])).split(BATCH)]
    optimizer = torch.optim.Adam(weights, RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.02, len(batches))
    labels_in_a_piece = (~right.all(1)).mean() * LENGTH
    for batch in batches:
        loss = loss_of(networks, *(own[batch] for own in arrays)) / (BATCH * labels_in_a_piece)
        for network, start in zip(networks, starts, strict=True):
            loss += DECAY[0] * (network.direct - start).square().sum()
            loss += DECAY[1] * (network.inner.square().sum() + network.outer.square().sum())
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    return networks


def store(networks: Sequence[Network]) -> None:
    rounded = [
        [
            list(own.columns),
            *(part.detach().double().round(decimals=2).tolist() for part in own[1:]),
        ]
        for own in networks
    ]
    write_json(WEIGHTS, rounded)
    stored_networks.cache_clear()


def report(name: str, examples: Sequence[Example]) -> None:
    shares = np.concatenate([probabilities(own.dialogue).sum(2) for own in examples])
    right = np.concatenate([own.right for own in examples])
    shares, right = (own[~right.all(1)] for own in (shares, right))
    accuracy = np.take_along_axis(right, shares.argmax(1)[:, None], 1).mean()
    loss = -np.log((shares * right).sum(1)).mean()
    print(f"{name}: {accuracy:.1%} of {len(right):,} right, with a loss of {loss:.3f}")


if __name__ == "__main__":
    corpora, work = map(Path, sys.argv[1:])
    store(train([*from_novels(corpora, work, scored=False), *from_litbank(corpora, work)]))
    report("Hidden tags of the scored novels", list(from_novels(corpora, work, scored=True)))
