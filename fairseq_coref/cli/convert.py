"""Write a corpus, or a part of it, in another format."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from fairseq_coref.cli.options import (
    CORPUS_HELP,
    OUT_HELP,
    add_corpus_reading,
    add_multiwords,
    add_seed,
    positive,
    reader,
)
from fairseq_coref.core.document import Document, marks_singletons
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.data.augment.multiwords import split_multiwords
from fairseq_coref.data.augment.portions import cut_document, sample_words
from fairseq_coref.formats import output_format, write_corpus
from fairseq_coref.formats.tool_files import TOOLS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="IN", type=Path, help=CORPUS_HELP)
    parser.add_argument("out", metavar="OUT", type=Path, help=OUT_HELP)
    parser.add_argument(
        "--format", choices=TOOLS, help="write for an annotation tool; OUT is then a new folder"
    )
    genres = parser.add_mutually_exclusive_group()
    genres.add_argument("--genres", metavar="GENRE", nargs="+", help="keep only their documents")
    genres.add_argument(
        "--without-genres", metavar="GENRE", nargs="+", help="leave their documents out"
    )
    parser.add_argument(
        "--guess-heads",
        action="store_true",
        help="give each mention that has no head one by rule, for score --crac; OUT is CoNLL-U",
    )
    add_multiwords(parser)
    parser.add_argument(
        "--document-sentences",
        metavar="N",
        type=positive,
        help="cut into documents of about N sentences",
    )
    parser.add_argument(
        "--words", metavar="N", type=positive, help="keep documents at random, until N words"
    )
    add_seed(parser)
    add_corpus_reading(parser)


def run(options: Namespace) -> None:
    if output_format(options.out, options.format) != "conllu" and options.guess_heads:
        raise InputError("only CoNLL-U holds heads. For --guess-heads, end OUT in .conllu.")
    write_corpus(_converted(options), options.out, options.format)


def _converted(options: Namespace) -> list[Document]:
    documents, omissions = _of_genres(reader(options)(options.source), options), Omissions()
    if options.split_multiwords:
        documents = [split_multiwords(document, omissions) for document in documents]
    if size := options.document_sentences:
        keeps_singletons = marks_singletons(documents)
        documents = [piece for whole in documents for piece in cut_document(whole, size, omissions)]
        documents = (
            documents if keeps_singletons else list(map(omissions.drop_singletons, documents))
        )
    if options.words:
        documents = sample_words(documents, options.words, options.seed)
    omissions.warn("A document that is cut, or has new tokens,")
    if options.guess_heads:
        documents = [_with_heads(document, options.language) for document in documents]
    return documents


def _with_heads(document: Document, language: str) -> Document:
    from fairseq_coref.text.head_rules import with_guessed_heads
    from fairseq_coref.text.intake import in_language
    from fairseq_coref.text.language import code_or_auto

    document = in_language(document, code_or_auto(language))
    guessed = with_guessed_heads(document)
    return document if guessed is document else replace(guessed, heads_by_rule=True)


def _of_genres(documents: list[Document], options: Namespace) -> list[Document]:
    named = set(options.genres or options.without_genres or ())
    genres = {document.genre for document in documents if document.genre}
    if unknown := sorted(named - genres):
        raise InputError(
            f"{options.source}: has no genre {unknown[0]!r}. "
            f"It has: {', '.join(sorted(genres)) or 'none'}."
        )
    kept = [document for document in documents if (document.genre in named) == bool(options.genres)]
    if not kept:
        raise InputError(f"{options.source}: --without-genres leaves none of its documents.")
    return kept
