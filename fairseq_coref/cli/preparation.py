"""The options of `prepare` and `train` that shape the data."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import fields

from fairseq_coref.cli.options import add_seed, positive, whole_number
from fairseq_coref.core.document import Document
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.data.augment.multiwords import split_multiwords
from fairseq_coref.data.augment.pairing import ALL_PAIRS
from fairseq_coref.data.preparation import Preparation


def pair_cap(text: str) -> int:
    return ALL_PAIRS if text == "all" else positive(text)


def _weight(text: str) -> tuple[str, float]:
    match = re.fullmatch(r"(.+)=(\d{1,6}(?:\.\d{1,6})?)", text)
    if not match or not float(match[2]):
        raise ArgumentTypeError(f"expected a scheme and a weight, as in basque=3, not {text!r}")
    return match[1], float(match[2])


def add_preparation(parser: ArgumentParser, default_window: str) -> None:
    add_seed(parser)
    pairing = parser.add_argument_group("more training data")
    pairing.add_argument(
        "--sentence-pairs",
        metavar="all|N",
        type=pair_cap,
        help="add every two sentences of a document, or N pairs of each at random",
    )
    pairing.add_argument(
        "--self-pairs",
        metavar="BETWEEN",
        type=whole_number,
        help="add each sentence twice, with this many others between",
    )
    pairing.add_argument(
        "--augment", metavar="SCHEME", action="append", default=[], help="pair only these corpora"
    )
    tags = parser.add_argument_group("tex2kor")
    tags.add_argument(
        "--sentences", metavar="N", type=positive, help=f"in a window (default: {default_window})"
    )
    tags.add_argument("--bpe", metavar="MERGES", type=positive, help="learn aligned BPE on train")
    tags.add_argument(
        "--bpe-weight",
        metavar="SCHEME=W",
        type=_weight,
        action="append",
        default=[],
        help="count a corpus's words W times in learning BPE",
    )
    tags.add_argument("--unaligned", action="store_true", help="split the words, but not the tags")
    tags.add_argument("--vocabulary", metavar="N", type=positive, help="keep N source symbols")
    tags.add_argument("--mention-only", action="store_true", help="tags with no entity numbers")


def preparation(options: Namespace) -> Preparation:
    return Preparation(**{f.name: getattr(options, f.name) for f in fields(Preparation)})


def with_split_multiwords(subsets: dict[str, list[Document]]) -> dict[str, list[Document]]:
    omissions = Omissions()
    split = {name: [split_multiwords(d, omissions) for d in own] for name, own in subsets.items()}
    omissions.warn("A document with new tokens")
    return split
