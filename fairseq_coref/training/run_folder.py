"""MODEL.training: the data, checkpoints and history that let a killed run go on."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from fairseq_coref.core import versions
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import read_json, write_json
from fairseq_coref.training.recipes import Plan

HOLD_OUT_SEED = 1  # whatever the run's own, so that runs can be compared


@dataclass
class RunFolder:
    folder: Path
    record: dict[str, Any]

    @property
    def data(self) -> Path:
        return self.folder / "data"

    @property
    def checkpoints(self) -> Path:
        return self.folder / "checkpoints"

    @property
    def log(self) -> Path:
        return self.folder / "train.log"

    @property
    def curve(self) -> Path:
        return self.folder / "learning-curve.png"

    @property
    def plan(self) -> Plan | None:
        """None until there is a checkpoint, so that a run that never began may be changed."""
        began = any(self.checkpoints.glob("checkpoint*.pt"))
        if not (began and "plan" in self.record):
            return None
        return Plan(**self.record["plan"]).moved_to(self.data, self.checkpoints)

    def is_bound(self, model: Path) -> bool:
        """Whether it has come too far for its settings to change."""
        return bool(self.plan) or is_written(model)

    def hold_out_seed(self, model: Path) -> int:
        """A run that does not record it held documents out by its own seed."""
        if not self.is_bound(model):
            return HOLD_OUT_SEED
        return int(self.record.get("hold_out_seed", self.record["identity"].get("seed", 1)))

    def update(self, **entries: Any) -> None:
        self.record |= entries
        write_json(self.folder / "run.json", self.record)


def is_written(model: Path) -> bool:
    return model.is_dir() and any(model.iterdir())


def began_with_entities_alone(model: Path) -> bool:
    """Whether a run is beside it whose data is from before a teacher's probabilities were kept."""
    manifest = RunFolder(_folder_of(model), {}).data / "manifest.json"
    return manifest.is_file() and read_json(manifest).get("format_version") in (1, 2, 3)


def _folder_of(model: Path) -> Path:
    return model.resolve().with_name(f"{model.resolve().name}.training")


def check_out(model: Path, identity: dict[str, Any]) -> RunFolder:
    """The run beside `model`, with an empty record if there is none. Nothing is overwritten."""
    model = model.resolve()
    folder = _folder_of(model)
    run = RunFolder(folder, {})
    if (folder / "run.json").is_file():
        run.record = read_json(folder / "run.json")
        versions.check_stamp(run.record, versions.RUN, folder / "run.json")
    elif folder.exists() and any(entry.name != "lock" for entry in folder.iterdir()):
        raise InputError(f"{folder}: is in the way of this run's files. Choose another --out.")
    if model.is_file() or (is_written(model) and not run.record.get("trained")):
        raise InputError(f"{model}: exists already. Remove it, or choose another --out.")
    if run.is_bound(model) and (earlier := run.record["identity"]) != identity:
        changed = [key for key in identity | earlier if earlier.get(key) != identity.get(key)]
        raise InputError(
            f"{folder}: holds a run with other {' and '.join(changed).replace('_', ' ')}. Repeat "
            "its command to resume it, remove the folder to start anew, or choose another --out."
        )
    return run


@contextmanager
def open_run(model: Path, identity: dict[str, Any]) -> Iterator[RunFolder]:
    """The run that makes `model`: a new one, or the earlier one with the same identity."""
    run = check_out(model, identity)
    folder = run.folder
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / "lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"{folder}: another process is training this model now.") from None
    with lock:
        if not run.is_bound(model):
            shutil.rmtree(run.data, ignore_errors=True)
            run.record = versions.stamp(versions.RUN)
            run.update(identity=identity, history=[], trained=False, hold_out_seed=HOLD_OUT_SEED)
        yield run
