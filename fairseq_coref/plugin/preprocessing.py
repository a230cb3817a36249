"""`fairseq-preprocess --task coref`: parallel files of words and tags, as prepared data."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from fairseq_coref.core.errors import InputError, flag
from fairseq_coref.data.folder import PreparedData, prepare
from fairseq_coref.data.preparation import Preparation
from fairseq_coref.data.sequences.parallel_files import read_parallel

_SENTENCES = 2  # in the windows that the model is given later, as in the thesis
_DEFAULTS_ONLY = {
    "joined_dictionary": False,
    "thresholdsrc": 0,
    "thresholdtgt": 0,
    "nwordstgt": -1,
    "dict_only": False,
    "alignfile": None,
    "align_suffix": None,
    "bpe": None,
    "tokenizer": None,
}


def preprocess(options: Namespace) -> None:
    _check(options)
    like = PreparedData.open(Path(options.srcdict).parent) if options.srcdict else None
    schemes = like.schemes if like else ("default",)
    subsets = {}
    for name, prefix in _prefixes(options):
        tags = None if options.only_source else Path(f"{prefix}.{options.target_lang}")
        documents = read_parallel(Path(f"{prefix}.{options.source_lang}"), tags)
        subsets[name] = [replace(document, scheme=schemes[0]) for document in documents]
    cap = options.nwordssrc if options.nwordssrc > 0 else None
    choices = Preparation(sentences=_SENTENCES, vocabulary=cap)
    prepare(Path(options.destdir), subsets, schemes, choices, like.encoding if like else None)


def _prefixes(options: Namespace) -> Iterator[tuple[str, str]]:
    """Under fairseq's names: valid, valid1 and so on."""
    if options.trainpref:
        yield "train", options.trainpref
    for name, given in ("valid", options.validpref), ("test", options.testpref):
        for number, prefix in enumerate(given.split(",") if given else ()):
            yield f"{name}{number or ''}", prefix


def _check(options: Namespace) -> None:
    for name, default in _DEFAULTS_ONLY.items():
        if getattr(options, name) != default:
            raise InputError(f"{flag(name)} does not apply to --task coref. Leave it out.")
    if not (options.source_lang and (options.target_lang or options.only_source)):
        raise InputError("name the files' extensions, as in -s words -t tags.")
    if not options.srcdict and (options.only_source or options.tgtdict or not options.trainpref):
        raise InputError("give --trainpref with its tags, or --srcdict DATA/dict.source.txt.")
    if options.srcdict and options.nwordssrc > 0:
        raise InputError("--nwordssrc comes from --srcdict. Leave it out.")
    if (
        options.srcdict
        and Path(options.srcdict).parent.resolve() == Path(options.destdir).resolve()
    ):
        raise InputError("--destdir would replace the data of --srcdict. Give it a new folder.")
    if not any(_prefixes(options)):
        raise InputError("give the files with --trainpref, --validpref or --testpref.")
