"""Find a model by name: one in the package, a folder, or a repository on the Hugging Face hub."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import read_json
from fairseq_coref.core.hub import reported_as_dropped, without_telemetry
from fairseq_coref.networks.model_folder import CONFIG, WEIGHTS, read_config
from fairseq_coref.text.language import AUTO, code_or_auto

DEFAULT_MODEL = "english"
MODEL_HELP = "english, english-large, english-fast, multilingual, rules, a folder, or a hub name"

PARTNERS = "partners"  # a key of the config, and the folder that may hold them

_BUNDLED = Path(__file__).parents[1] / "bundled"
_LANGUAGES = {"english": "en", "multilingual": AUTO}  # by how a bundled model's name starts
_OWN_FILES = [
    CONFIG,
    WEIGHTS,
    "README.md",
    "dict.*.txt",
    "bpe.codes",
    "words.json",
    "words.safetensors",
    "encoder/*.json",
    "encoder/*.safetensors",
]
_FILES = [*_OWN_FILES, *(f"{PARTNERS}/*/{pattern}" for pattern in _OWN_FILES)]


def locate_model(name: str | Path) -> Path:
    """A model folder of this name comes before a bundled model, and that before the hub."""
    bundled = sorted(config.parent.name for config in _BUNDLED.glob(f"*/{CONFIG}"))
    folder = Path(name).expanduser()
    if not (folder / CONFIG).is_file() and name in bundled:
        folder = _BUNDLED / name
    elif not folder.exists():
        hub_name = (
            re.fullmatch(r"(\w[\w.-]*/[\w.-]+)(?:@(.+))?", name) if isinstance(name, str) else None
        )
        # A mistyped path under an existing folder is not for the hub to hear of.
        if not hub_name or folder.parent.is_dir():
            raise InputError(
                f"{name}: no such model. Give a folder made by `fairseq-coref train`, a hub name "
                f"such as user/model, or one of: {', '.join(bundled)}."
            )
        folder = _download(hub_name[1], hub_name[2])
    read_config(folder)
    return folder


def partners_of(folder: Path) -> list[Path]:
    """The models that it always predicts with: in its own folder, or else bundled."""
    names = read_json(folder / CONFIG).get(PARTNERS, [])
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError(f"{folder / CONFIG}: {PARTNERS} must be a list of names.")
    known = {own.name: own for place in (_BUNDLED, folder / PARTNERS) for own in place.glob("*")}
    if missing := [name for name in names if name not in known]:
        raise InputError(f"{folder}: its partner {missing[0]!r} is not in {folder / PARTNERS}.")
    partners = [known[name] for name in names]
    if nested := [own for own in partners if read_json(own / CONFIG).get(PARTNERS)]:
        raise InputError(f"{folder}: its partner {nested[0].name!r} has partners, and may not.")
    return partners


@contextmanager
def reported_as_partner(folder: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(
            f"the partner {folder.name!r} (which takes no --encoder): {error}"
        ) from None


def model_language(folder: Path) -> str | None:
    """The language that it is for, or `auto` for many. A copy of a bundled model states it."""
    if folder.parent.resolve() == _BUNDLED.resolve():
        return _LANGUAGES.get(folder.name.partition("-")[0])
    stated = read_json(folder / CONFIG).get("language")
    return stated and code_or_auto(stated)


def default_language(folder: Path) -> str:
    return model_language(folder) or "en"


def model_files(model: Path, encoder: str | None = None) -> list[Path]:
    """What loading a model may read."""
    own = [file for pattern in _FILES for file in model.glob(pattern)]
    return own + (list(Path(encoder).glob("*.*")) if encoder else [])


def encoder_location(name: str | Path | None) -> str | None:
    """A folder by its full path, so that a process in another folder finds it too."""
    return (str(Path(name).absolute()) if Path(name).is_dir() else str(name)) if name else None


@without_telemetry()
def _download(repository: str, revision: str | None) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download

    try:
        with reported_as_dropped(repository):
            # The config first, so that another kind of model is refused before its weights come.
            read_config(Path(hf_hub_download(repository, CONFIG, revision=revision)).parent)
            return Path(snapshot_download(repository, revision=revision, allow_patterns=_FILES))
    except (OSError, ValueError) as error:
        raise InputError(
            f"{repository}: not a folder, and cannot be fetched from the Hugging Face hub "
            f"({str(error).splitlines()[0]})."
        ) from None
