"""The Python interface to annotated corpora: `read_corpus` and `score`. Neither loads torch."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from fairseq_coref import formats
from fairseq_coref.core import document as core
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.formats.original_text import with_text
from fairseq_coref.resolving.results import Document
from fairseq_coref.scoring.settings import chosen_settings
from fairseq_coref.text.head_rules import with_guessed_heads
from fairseq_coref.text.intake import in_language
from fairseq_coref.text.language import AUTO, code_or_auto

Corpus = str | PathLike[str] | Document | Iterable[Document]


def read_corpus(
    path: str | PathLike[str],
    *,
    language: str = AUTO,
    encoding: str = "utf-8",
    lenient: bool = False,
    tokenized: bool = False,
) -> list[Document]:
    """The documents of a corpus file or folder, in any format that `fairseq-coref train` reads.

    language: a code such as "eu"; by default it is detected.
    lenient: drop a broken mention with a warning, rather than raise `InputError`.
    tokenized: a text, as in brat, has a sentence on each line and spaces between all its tokens.
    """
    language, documents = code_or_auto(language), []
    for whole in _read(
        path, language=language, encoding=encoding, lenient=lenient, tokenized=tokenized
    ):
        shown = with_text(whole, Omissions())  # `score` is given the whole, so nothing is lost
        shown = in_language(shown, language)
        documents.append(Document(shown, shown.language or language, _whole=whole))
    return documents


def score(
    key: Corpus,
    response: Corpus,
    *,
    match: str | None = None,
    singletons: bool | None = None,
    zeros: str | None = None,
    crac: bool = False,
    by_characters: bool = False,
) -> dict[str, Any]:
    """Percentages, as `fairseq-coref score --json` prints them: `["conll"]`, `["muc"]["f1"]`, ...

    Each side is a path, or documents from `read_corpus` or a `Resolver`. The latter have no names,
    and are paired in order.

    match: "exact" (the default), "partial" or "head".
    singletons: False leaves out the entities of one mention.
    zeros: match them by "position" (the default) or "dependency".
    crac: the shared task's settings for the three above.
    by_characters: for files with two tokenizations of one text.
    """
    from fairseq_coref.scoring import scores
    from fairseq_coref.scoring.pairing import pair_documents

    settings = chosen_settings(match, singletons, zeros, crac, by_characters)
    gold, predicted = _documents(key, "key"), _documents(response, "response")
    if len(gold) != len(predicted) and any(d.format == "python" for d in (*gold, *predicted)):
        raise InputError(f"the key has {len(gold)} document(s), and the response {len(predicted)}.")
    return scores.score(pair_documents(gold, predicted, by_characters), settings)


def _read(path: str | PathLike[str], **reading: Any) -> list[core.Document]:
    try:
        "".encode(reading.get("encoding", "utf-8"))
    except LookupError:
        raise InputError(f"{reading['encoding']!r} is not a text encoding.") from None
    try:
        return formats.read_corpus(Path(path), **reading)
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror}.") from None


def _documents(given: Corpus, side: str) -> list[core.Document]:
    if isinstance(given, str | PathLike):
        return _read(given)
    views = [given] if isinstance(given, Document) else list(given)
    if not all(isinstance(view, Document) for view in views):
        raise TypeError(f"the {side} must be a path, or documents of read_corpus or a Resolver.")
    if not views:
        raise InputError(f"the {side} holds no documents.")
    documents = [view._whole or _predicted(view, side, n) for n, view in enumerate(views, 1)]
    formats.check_distinct(documents)
    return documents


def _predicted(view: Document, side: str, number: int) -> core.Document:
    """With the heads that CoNLL-U would give it, and a place for messages to name."""
    source = core.Source("python", side, number, (), names_document=False)
    document = with_guessed_heads(view._with_zeros or view._document)
    return replace(document, name=f"{side} {number}", source=source)
