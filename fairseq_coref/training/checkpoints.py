"""A checkpoint of fairseq-train, as a model folder."""

from pathlib import Path
from typing import Any

from fairseq_coref import plugin  # before fairseq, which it may have to mend

# isort: split
from fairseq import checkpoint_utils

from fairseq_coref.core import versions
from fairseq_coref.core.errors import InputError, reported_as_damaged
from fairseq_coref.plugin.models.document_model import DocumentModel
from fairseq_coref.plugin.tasks.base import RecordingTask, SharedConfig
from fairseq_coref.plugin.tex2kor.folder import Tex2korFolder


def export_checkpoint(
    checkpoint: Path, folder: Path, compact: bool = False, data: Path | None = None
) -> int:
    """Returns its number of updates. `data` is where a Tex2kor model's dictionaries are now."""
    plugin.register()
    state = _read(checkpoint)
    config = state["cfg"]
    task: Any = None
    if config.model._name != "tex2kor":
        task = RecordingTask(SharedConfig(fp16=False, bf16=False))  # its own would open the data
    elif data:
        config.task.data = str(data)
    elif not Path(config.task.data).is_dir():
        raise InputError(
            f"{checkpoint}: needs the dictionaries of {config.task.data}, which is not there. "
            "Give the folder that it was trained on as --data."
        )
    with reported_as_damaged(checkpoint):
        (model,), _, task = checkpoint_utils.load_model_ensemble_and_task(
            [str(checkpoint)], task=task, state=state
        )
    if compact:
        model.half()
    if isinstance(model, DocumentModel):
        model.save(folder)
    else:
        Tex2korFolder(model, task.data.encoding).save(folder)
    return int(state["optimizer_history"][-1]["num_updates"])


def _read(checkpoint: Path) -> dict[str, Any]:
    try:
        state = checkpoint_utils.load_checkpoint_to_cpu(str(checkpoint))
    except PermissionError:
        raise
    except Exception:  # torch's safe loader has no one error for a file that is not its own
        raise InputError(
            f"{checkpoint}: not a checkpoint of `fairseq-train --task coref`, or cut short."
        ) from None
    versions.check_stamp(state.get("task_state"), versions.CHECKPOINT, checkpoint)
    return state
