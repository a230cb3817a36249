"""Run a BiLSTM of one layer over many sequences."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence, pack_sequence, pad_sequence

_SIDE_BY_SIDE = 16
_LONG = 200  # from here on, a sequence is as quick alone
_LENGTH_STEP = 16  # kernels are compiled and kept for each length, at half a megabyte


def run_bilstm(lstm: nn.LSTM, sequences: Sequence[Tensor]) -> list[Tensor]:
    """Each is [length, inputs], and gives [length, outputs]."""
    if not sequences[0].is_cpu:
        return _packed(lstm, sequences)
    # A CPU has no quick kernel for packed sequences, and their gradient takes quadratic time.
    order = sorted(range(len(sequences)), key=lambda index: len(sequences[index]))
    short = [index for index in order if len(sequences[index]) < _LONG]
    groups = [short[first : first + _SIDE_BY_SIDE] for first in range(0, len(short), _SIDE_BY_SIDE)]
    outputs = {}
    for group in groups + [[index] for index in order[len(short) :]]:
        ahead = _one_way(lstm, 0, [sequences[index] for index in group])
        back = _one_way(lstm, 1, [sequences[index].flip(0) for index in group])
        for index, left, right in zip(group, ahead, back, strict=True):
            outputs[index] = torch.cat([left, right.flip(0)], -1)
    return [outputs[index] for index in range(len(sequences))]


def _packed(lstm: nn.LSTM, sequences: Sequence[Tensor]) -> list[Tensor]:
    """Only the rows' numbers are packed: torch would copy each sequence and each step apart."""
    rows, sizes = torch.cat(list(sequences)), list(map(len, sequences))
    packed = pack_sequence(list(torch.arange(len(rows)).split(sizes)), enforce_sorted=False)
    order, back = (own.to(rows.device) for own in (packed.data, packed.data.argsort()))
    outputs, _ = lstm(PackedSequence(rows.index_select(0, order), packed.batch_sizes))
    return list(outputs.data.index_select(0, back).split(sizes))


def _one_way(lstm: nn.LSTM, direction: int, sequences: list[Tensor]) -> list[Tensor]:
    """The padding comes last, so it changes nothing."""
    zeros = sequences[0].new_zeros(1, len(sequences), lstm.hidden_size)
    steps = pad_sequence(sequences)
    if len(steps) >= _LONG:
        steps = nn.functional.pad(steps, (0, 0, 0, 0, 0, -len(steps) % _LENGTH_STEP))
    states, *_ = torch.lstm(
        steps,
        [zeros, zeros],
        tuple(lstm.all_weights[direction]),
        has_biases=True,
        num_layers=1,
        dropout=0.0,
        train=lstm.training,
        bidirectional=False,
        batch_first=False,
    )
    return [own[: len(given)] for own, given in zip(states.unbind(1), sequences, strict=True)]
