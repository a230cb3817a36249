"""The corpora given to `prepare` and `train`, each under the name of its annotation scheme."""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.garbage import without_collections
from fairseq_coref.data.splits import text_of

logger = logging.getLogger(__name__)

_SPLIT_NAMES = ("train", "training", "dev", "development", "valid", "validation", "val", "test")

Reader = Callable[[Path], list[Document]]


class Corpus(NamedTuple):
    path: Path
    scheme: str | None

    @classmethod
    def parse(cls, argument: str) -> "Corpus":
        """PATH, or SCHEME=PATH."""
        named = re.fullmatch(r"([\w.-]+)=(.+)", argument)
        if named and not Path(argument).exists():
            return cls(Path(named[2]).expanduser(), named[1])
        return cls(Path(argument), None)

    @property
    def default_scheme(self) -> str:
        """`litbank.conll`, `litbank-train.conll` and `litbank/train` are all `litbank`."""
        path = self.path.resolve()
        words = re.split(r"[-_. ]", path.name.split(".")[0])
        name = "-".join(word for word in words if word.lower() not in _SPLIT_NAMES)
        return name or path.parent.name or "default"


@without_collections()
def read_subsets(
    given: dict[str, Sequence[Corpus]], read: Reader, known_schemes: Sequence[str] = ()
) -> tuple[dict[str, list[Document]], tuple[str, ...]]:
    """The documents of each subset, and the schemes. Unless known, `train` defines those."""
    by_position = list(known_schemes) or training_schemes(given["train"])
    schemes = tuple(dict.fromkeys(by_position))
    subsets: dict[str, list[Document]] = {}
    for name, corpora in given.items():
        defines = name == "train" and not known_schemes
        chosen = by_position if defines else matched_schemes(corpora, schemes, by_position)
        for corpus, scheme in zip(corpora, chosen, strict=True):
            documents = [replace(document, scheme=scheme) for document in read(corpus.path)]
            if not any(document.words for document in documents):
                raise InputError(f"{corpus.path}: its documents have no words.")
            subsets.setdefault(name, []).extend(documents)
    _warn_of_leaks(subsets)
    return subsets, schemes


def training_schemes(corpora: Sequence[Corpus]) -> list[str]:
    """Corpora share a scheme only where the user gave them one name."""
    schemes: list[str] = []
    named = {corpus.scheme for corpus in corpora}
    for number, corpus in enumerate(corpora, 1):
        default = corpus.default_scheme
        taken = default in schemes or default in named
        schemes.append(corpus.scheme or (f"{default}-{number}" if taken else default))
    return schemes


def matched_schemes(
    corpora: Sequence[Corpus], schemes: Sequence[str], by_position: Sequence[str]
) -> list[str]:
    """By name or else, where the corpora are as many, by position."""
    are_parallel = len(corpora) == len(by_position)
    return [
        _choose_scheme(corpus, schemes, by_position[position] if are_parallel else None)
        for position, corpus in enumerate(corpora)
    ]


def _choose_scheme(corpus: Corpus, schemes: Sequence[str], fallback: str | None) -> str:
    if corpus.scheme in schemes:
        return str(corpus.scheme)
    if corpus.scheme is None:
        clashed = any(re.fullmatch(rf"{re.escape(corpus.default_scheme)}-\d+", s) for s in schemes)
        if corpus.default_scheme in schemes and not clashed:
            return corpus.default_scheme
        if fallback or len(schemes) == 1:
            return fallback or schemes[0]
    raise InputError(
        f"{corpus.path}: say whose annotation rules it follows, as SCHEME=PATH. "
        f"The schemes are: {', '.join(schemes)}."
    )


def _warn_of_leaks(subsets: dict[str, list[Document]]) -> None:
    trained = {text_of(document) for document in subsets.get("train", ()) if document.words}
    for name in sorted(subsets.keys() - {"train"}):
        if leaked := [document for document in subsets[name] if text_of(document) in trained]:
            logger.warning(
                "%d %s document(s) are also in train, so their scores will be too high. "
                "The first is at %s.",
                len(leaked),
                name,
                leaked[0].place(),
            )
