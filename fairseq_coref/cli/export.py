"""Make a model folder of a checkpoint, or add its encoder to a model for use with no network."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fairseq_coref.cli.options import add_encoder
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.extras import require
from fairseq_coref.core.files import read_json, whole_folder, write_json, write_lines
from fairseq_coref.networks.model_folder import CONFIG, has_own_encoder, read_config
from fairseq_coref.networks.model_location import (
    MODEL_HELP,
    PARTNERS,
    locate_model,
    model_language,
    partners_of,
    reported_as_partner,
)
from fairseq_coref.resolving.architectures import load_predictor
from fairseq_coref.resolving.predictors import ModelChoice


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "models",
        metavar="MODEL",
        nargs="+",
        help=f"a checkpoint of fairseq-train, or several to average; or {MODEL_HELP}",
    )
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="a new folder to write")
    add_encoder(parser)
    checkpoint = parser.add_argument_group("a checkpoint")
    checkpoint.add_argument("--compact", action="store_true", help="store the weights as float16")
    checkpoint.add_argument(
        "--data", type=Path, help="tex2kor: the data that it was trained on, if that has moved"
    )


def run(options: Namespace) -> None:
    options.model, folder = options.models[0], options.folder
    given, *others = (Path(own).expanduser() for own in options.models)
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder}: exists already. Remove it, or name another folder.")
    if others or given.is_file() or (given.suffix == ".pt" and not given.exists()):
        _of_checkpoints([given, *others], options)
    elif options.compact or options.data:
        raise InputError("--compact and --data are for a checkpoint. Leave them out.")
    else:
        _with_encoder(locate_model(options.model), options)


def _of_checkpoints(checkpoints: list[Path], options: Namespace) -> None:
    for checkpoint in checkpoints:
        if not checkpoint.is_file():
            raise InputError(f"{checkpoint}: no such checkpoint.")
    if options.encoder:
        raise InputError("--encoder is for a model folder. Export the checkpoint, and then that.")
    require("exporting a checkpoint", "fairseq")
    from fairseq_coref.training.card import checkpoint_card_lines
    from fairseq_coref.training.checkpoints import export_checkpoints

    with whole_folder(options.folder) as draft:
        updates = export_checkpoints(checkpoints, draft, options.compact, options.data)
        write_lines(draft / "README.md", checkpoint_card_lines(read_config(draft), updates))


def _with_encoder(model: Path, options: Namespace) -> None:
    if options.folder.resolve().is_relative_to(model.resolve()):
        raise InputError(f"{options.folder}: is inside the model. Name a folder outside it.")
    if options.encoder and not _lacks_encoder(model):
        raise InputError(f"{options.model}: needs no --encoder. Leave it out.")
    with whole_folder(options.folder) as draft:
        _copy(model, draft)
        _add_encoder(draft, options.encoder)
        for partner in partners_of(model):
            place = draft / PARTNERS / partner.name
            if not place.exists():  # a bundled one
                _copy(partner, place)
            with reported_as_partner(partner):
                _add_encoder(place, None)
        load_predictor(ModelChoice(draft))  # a wrong encoder shows here, not on the server


def _lacks_encoder(model: Path) -> bool:
    return bool(read_config(model).settings.get("encoder")) and not has_own_encoder(model)


def _copy(model: Path, folder: Path) -> None:
    # Contents alone: an installed package's files may be read-only.
    for file in filter(Path.is_file, model.rglob("*")):
        copy = folder / file.relative_to(model)
        copy.parent.mkdir(exist_ok=True, parents=True)
        shutil.copyfile(file, copy)
    if language := model_language(model):
        write_json(folder / CONFIG, read_json(model / CONFIG) | {"language": language})


def _add_encoder(folder: Path, encoder: str | None) -> None:
    if _lacks_encoder(folder):
        from fairseq_coref.networks.encoder.pretrained import include_encoder

        settings = read_config(folder).settings
        name, layers = encoder or settings["encoder"], settings.get("encoder_layers", 0)
        include_encoder(folder, name, settings["revision"], layers)
