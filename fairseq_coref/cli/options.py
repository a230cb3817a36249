"""Options that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fairseq_coref.core.document import Document
from fairseq_coref.core.overwriting import check_apart
from fairseq_coref.data.corpora import Corpus, Reader, read_subsets
from fairseq_coref.formats import read_corpus
from fairseq_coref.text.language import AUTO

CORPUS_HELP = "a corpus file, gzipped or not, or a folder of them"
OUT_HELP = "a file ending in .conll, .conllu, .jsonl or .tags, and optionally .gz"
_SUBSETS = ("train", "valid", "test")


def whole_number(text: str) -> int:
    if not text.isdecimal() or len(text) > 9:
        raise ArgumentTypeError(f"expected a whole number of up to 9 digits, not {text!r}")
    return int(text)


def positive(text: str) -> int:
    if whole_number(text) == 0:
        raise ArgumentTypeError("expected a number above 0")
    return int(text)


def probability(text: str) -> float:
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"expected a number from 0 to 1, not {text!r}")


def _encoding(name: str) -> str:
    try:
        "text".encode(name)
    except LookupError:
        raise ArgumentTypeError(f"{name!r} is not a text encoding") from None
    return name


def add_encoding(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", type=_encoding, default="utf-8", help="of the input (default: utf-8)"
    )


def add_reading(parser: ArgumentParser) -> None:
    add_encoding(parser)
    parser.add_argument(
        "--lenient", action="store_true", help="drop a broken mention with a warning, and go on"
    )
    parser.add_argument(
        "--tokenized",
        action="store_true",
        help="texts, as in brat, have a sentence on each line and spaces between all tokens",
    )


def add_corpus_reading(parser: ArgumentParser) -> None:
    add_reading(parser)
    parser.add_argument(
        "--language", default=AUTO, help="of a corpus that has no tokens, as a code (default: auto)"
    )


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", metavar="N", type=whole_number, default=1, help="(default: 1)")


def add_multiwords(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--split-multiwords", action="store_true", help="make two tokens of Euskal_Herria"
    )


def add_encoder(parser: Any) -> None:
    parser.add_argument(
        "--encoder", metavar="FOLDER", help="read the encoder under a model's adapters from here"
    )


def add_device(parser: Any) -> None:
    parser.add_argument("--device", help="cpu, cuda or cuda:N (default: a GPU, where there is one)")


def input_paths(options: Namespace) -> list[Path]:
    """Every option that is a path, but --out, names something to read."""
    given = [value for name, value in vars(options).items() if name != "out"]
    values = [own for value in given for own in (value if isinstance(value, list) else [value])]
    paths = [value.path if isinstance(value, Corpus) else value for value in values]
    return [path for path in paths if isinstance(path, Path)]


def reader(options: Namespace) -> Reader:
    out, language = getattr(options, "out", None), getattr(options, "language", None) or AUTO

    def read(path: Path) -> list[Document]:
        if out:
            check_apart(out, path)
        return read_corpus(
            path,
            lenient=options.lenient,
            encoding=options.encoding,
            language=language,
            tokenized=options.tokenized,
            out=out,
        )

    return read


def add_subsets(parser: ArgumentParser, train_required: bool) -> None:
    for name in _SUBSETS:
        parser.add_argument(
            f"--{name}",
            action="append",
            default=[],
            type=Corpus.parse,
            required=train_required and name == "train",
            metavar="[SCHEME=]PATH",
            help=f"{CORPUS_HELP}; repeat it for corpora with different annotation rules"
            if name == "train"
            else f"the {name} documents, likewise",
        )


def subsets(
    options: Namespace, known_schemes: Sequence[str] = ()
) -> tuple[dict[str, list[Document]], tuple[str, ...]]:
    given = {name: getattr(options, name) for name in _SUBSETS}
    return read_subsets(given, reader(options), known_schemes)
