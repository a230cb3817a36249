"""One or several checkpoints of fairseq-train, as a model folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fairseq_coref import plugin  # before fairseq, which it may have to mend

# isort: split
from fairseq import checkpoint_utils

from fairseq_coref.core import versions
from fairseq_coref.core.errors import InputError, reported_as_damaged
from fairseq_coref.networks.weights import first_misfit
from fairseq_coref.plugin.models.document_model import DocumentModel
from fairseq_coref.plugin.tasks.base import RecordingTask, SharedConfig
from fairseq_coref.plugin.tex2kor.folder import Tex2korFolder


def export_checkpoints(
    checkpoints: Sequence[Path], folder: Path, compact: bool = False, data: Path | None = None
) -> list[int]:
    """Write the mean of their weights, and return the number of updates of each.

    `data` is where a Tex2kor model's dictionaries are now.
    """
    plugin.register()
    checkpoint, (state, updates) = checkpoints[0], _averaged(checkpoints)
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
    return updates


def _averaged(checkpoints: Sequence[Path]) -> tuple[dict[str, Any], list[int]]:
    states = map(_read, checkpoints)  # one at a time
    first = next(states)
    updates = [_updates(first)]
    weights = {name: own.clone() for name, own in first["model"].items() if own.is_floating_point()}
    for path, state in zip(checkpoints[1:], states, strict=True):
        if _origin(state) != _origin(first) or first_misfit(state["model"], first["model"]):
            raise InputError(
                f"{path}: not from the same start as {checkpoints[0]}, so the mean of their "
                "weights is no model. Average the checkpoints of one run, or use an ensemble."
            )
        updates.append(_updates(state))
        for name, mean in weights.items():
            mean.lerp_(state["model"][name].to(mean.dtype), 1 / len(updates))
    first["model"].update(weights)
    return first, updates


def _updates(state: dict[str, Any]) -> int:
    return int(state["optimizer_history"][-1]["num_updates"])


def _origin(state: dict[str, Any]) -> list[Any]:
    """What two checkpoints must share for a weight to mean the same in both."""
    config, task = state["cfg"], state["task_state"]
    start = getattr(config.model, "init_model", None) or config.checkpoint.finetune_from_model
    encoder = (task.get("model") or {}).get("encoder")
    return [
        config.model._name,
        encoder,
        task["schemes"],
        task["vocabulary"],
        start or config.common.seed,
    ]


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
