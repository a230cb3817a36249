"""Write a model with its encoder, for a machine with no network."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fairseq_coref.cli.options import add_encoder
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import read_json, whole_folder, write_json
from fairseq_coref.networks.model_folder import CONFIG, has_own_encoder, read_config
from fairseq_coref.networks.model_location import MODEL_HELP, locate_model, model_language
from fairseq_coref.resolving.architectures import load_predictor
from fairseq_coref.resolving.predictors import ModelChoice


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="a new folder to write")
    add_encoder(parser)


def run(options: Namespace) -> None:
    model, folder = locate_model(options.model), options.folder
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder}: exists already. Remove it, or name another folder.")
    if folder.resolve().is_relative_to(model.resolve()):
        raise InputError(f"{folder}: is inside the model. Name a folder outside it.")
    with whole_folder(folder) as draft:
        # Contents alone: an installed package's files may be read-only.
        for file in filter(Path.is_file, model.rglob("*")):
            copy = draft / file.relative_to(model)
            copy.parent.mkdir(exist_ok=True, parents=True)
            shutil.copyfile(file, copy)
        if language := model_language(model):
            write_json(draft / CONFIG, read_json(model / CONFIG) | {"language": language})
        settings = read_config(model).settings
        if settings.get("encoder") and not has_own_encoder(model):
            from fairseq_coref.networks.encoder.pretrained import include_encoder

            include_encoder(draft, options.encoder or settings["encoder"], settings["revision"])
        elif options.encoder:
            raise InputError(f"{options.model}: needs no --encoder. Leave it out.")
        load_predictor(ModelChoice(draft))  # a wrong encoder shows here, not on the server
