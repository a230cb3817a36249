"""Every workaround for fairseq 0.12.3, each with its reason."""

import argparse
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import torch
from fairseq import checkpoint_utils
from fairseq.data import data_utils
from fairseq.distributed import LegacyDistributedDataParallel
from fairseq.distributed import utils as distributed
from fairseq.file_io import PathManager
from fairseq.logging import metrics, progress_bar
from fairseq.models import distributed_fairseq_model

from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import whole_file
from fairseq_coref.plugin.preprocessing import preprocess


def apply() -> None:
    """Called once, when the plugins are imported."""
    # Checkpoints hold a Namespace, which torch's safe loader refuses unless told.
    torch.serialization.add_safe_globals([argparse.Namespace])
    # The best checkpoint is copied over the last in place, so a kill could leave half of one.
    PathManager.copy = staticmethod(_copy_whole)
    # fairseq's commands have no notion of a user's mistake, and would print a traceback.
    sys.excepthook = _without_traceback_for_mistakes(sys.excepthook)
    distributed.call_main = _for_several_processes(distributed.call_main)
    distributed_fairseq_model.LegacyDistributedDataParallel = _sharing_only_gradients
    # Without TensorBoard, fairseq trains on and writes nothing.
    if progress_bar.SummaryWriter is None:
        progress_bar.TensorboardProgressBarWrapper = _ask_for_tensorboard
    for module in filter(None, map(sys.modules.get, ("fairseq_cli.preprocess", "__main__"))):
        if getattr(module.__spec__, "name", None) == "fairseq_cli.preprocess":
            vars(module)["main"] = partial(_preprocess, module.main)


def _ask_for_tensorboard(*_: Any) -> None:
    raise InputError("--tensorboard-logdir needs TensorBoard: pip install tensorboard")


def _preprocess(main: Any, options: argparse.Namespace) -> None:
    """A task has no say in what fairseq-preprocess writes, and that would lose unknown words."""
    if options.task == "coref_links":
        raise InputError("the data of --task coref_links is made by `fairseq-coref links`.")
    (preprocess if options.task == "coref" else main)(options)


def _for_several_processes(call_main: Any) -> Any:
    """Under torchrun with no GPU, fairseq divides by zero, or lets each process train alone."""

    def call(cfg: Any, main: Any, **options: Any) -> None:
        parallel = cfg.distributed_training
        if is_one_of_torchrun() and parallel.distributed_init_method is None:
            parallel.distributed_init_method, parallel.distributed_no_spawn = "env://", True
            parallel.distributed_world_size = int(os.environ["WORLD_SIZE"])
            parallel.distributed_rank = int(os.environ["RANK"])
            parallel.device_id = int(os.environ["LOCAL_RANK"])
            if cfg.common.cpu or not torch.cuda.is_available():
                parallel.distributed_backend = "gloo"
        if parallel.distributed_world_size > 1:
            # torch's own wrapper needs a GPU, and a gradient for every weight at every step.
            if parallel.ddp_backend in ("pytorch_ddp", "c10d"):
                parallel.ddp_backend = "legacy_ddp"
            # The safe loader refuses a checkpoint that is sent from one process to the rest.
            cfg.checkpoint.load_checkpoint_on_all_dp_ranks = True
        call_main(cfg, partial(_registered, main), **options)

    return call


def _sharing_only_gradients(module: Any, buffer_size: int, process_group: Any) -> Any:
    """fairseq sends its whole buffer at every step, and sizes it by the frozen weights too."""
    learning = sum(weight.numel() for weight in module.parameters() if weight.requires_grad)
    return LegacyDistributedDataParallel(module, process_group, min(buffer_size, learning))


def _registered(main: Any, *arguments: Any, **options: Any) -> None:
    """A spawned process has imported the package already, so fairseq skips the plugin."""
    import_module(__package__).register()
    main(*arguments, **options)


def check_precision(config: Any, has_own_precision: bool) -> None:
    """--bf16 sends fairseq to a TPU. --fp16 casts every weight, and merges them into one group."""
    if has_own_precision and (config.fp16 or config.bf16):
        raise InputError(
            f"--{'fp16' if config.fp16 else 'bf16'} does not work with this model. Leave it out: "
            "it uses bfloat16 wherever the hardware has it, unless you give --full-precision."
        )
    if config.bf16:
        raise InputError("--bf16 means a TPU to fairseq. On a GPU, use --fp16.")


def is_one_of_torchrun() -> bool:
    return torch.distributed.is_torchelastic_launched() and int(os.environ["WORLD_SIZE"]) > 1


def select_device(device: torch.device) -> list[str]:
    """The flags for it. In one process, fairseq ignores --device-id and takes the current GPU."""
    if device.index is not None:
        torch.cuda.set_device(device)
    return ["--cpu"] if device.type == "cpu" else []


def _copy_whole(src_path: str, dst_path: str, overwrite: bool = False) -> bool:
    with whole_file(Path(dst_path)) as draft:
        shutil.copyfile(src_path, draft)
    return True


def _without_traceback_for_mistakes(previous_hook: Any) -> Any:
    def hook(kind: type[BaseException], error: BaseException, traceback: Any) -> None:
        # fairseq wraps whatever goes wrong in loading a checkpoint.
        if mistakes := [e for e in (error, error.__context__) if isinstance(e, InputError)]:
            print(f"error: {mistakes[0]}", file=sys.stderr)
        else:
            previous_hook(kind, error, traceback)

    return hook


def batch_without_skipping(
    indices: Any, sizes: Sequence[int], max_tokens: int | None, max_sentences: int | None
) -> Any:
    """Batches that hold every index.

    fairseq skips or refuses a sample above --max-tokens, which here is a batch of its own. It also
    drops the last batch unless that fills --required-batch-size-multiple, which here is 1.
    """
    return data_utils.batch_by_size(
        indices,
        lambda index: min(sizes[index], max_tokens or sizes[index]),
        max_tokens=max_tokens,
        max_sentences=max_sentences,
        required_batch_size_multiple=1,
    )


def requested_shard(config: Any, num_shards: int, shard_id: int) -> tuple[int, int]:
    """fairseq-generate accepts --num-shards and --shard-id, but shards by world size alone."""
    if not 0 <= config.shard_id < config.num_shards:
        raise InputError(f"--shard-id must be from 0 to {config.num_shards - 1}.")
    return (config.num_shards, config.shard_id) if config.num_shards > 1 else (num_shards, shard_id)


def reserve_statistic(name: str) -> None:
    """fairseq looks the best-checkpoint metric up before `post_validate` can compute it."""
    metrics.log_scalar(name, 0.0, round=2)


def fill_statistic(stats: dict[str, Any], name: str, value: float) -> None:
    """Set a reserved statistic, as a plain float: the safe loader refuses numpy's."""
    stats[name] = round(float(value), 2)
    if f"best_{name}" in stats:
        stats[f"best_{name}"] = max(stats[f"best_{name}"], stats[name])


def from_all_workers(own: dict[int, Any]) -> dict[int, Any]:
    """Each worker validates a shard, and fairseq gathers only numbers."""
    if not torch.distributed.is_initialized():
        return own
    shards: list[Any] = [None] * torch.distributed.get_world_size()
    torch.distributed.all_gather_object(shards, own)
    return {key: value for shard in shards for key, value in shard.items()}


@contextmanager
def command_line(arguments: Sequence[str]) -> Iterator[None]:
    """Run fairseq-train in this process: it reads `sys.argv`, and keeps its best score global."""
    from fairseq_cli import train

    vars(checkpoint_utils.save_checkpoint).pop("best", None)
    previous, sys.argv = sys.argv, list(arguments)
    # A score of 0 says that learning has not shown yet, and not that it has stopped.
    # fairseq keeps its count of patience on whatever has this name, so that starts anew too.
    stops = train.should_stop_early
    train.should_stop_early = lambda cfg, score: bool(score) and stops(cfg, score)
    try:
        yield
    finally:
        sys.argv, train.should_stop_early = previous, stops


@contextmanager
def validating_first() -> Iterator[None]:
    """fairseq-train has no flag to score the model that it starts from."""
    from fairseq_cli import train

    train_epoch = train.train

    def validate_and_train(cfg: Any, trainer: Any, task: Any, epoch_itr: Any) -> Any:
        waits = cfg.dataset.disable_validation or cfg.dataset.validate_after_updates
        if not (waits or trainer.get_num_updates()):
            train.validate(cfg, trainer, task, epoch_itr, cfg.dataset.valid_subset.split(",")[:1])
        return train_epoch(cfg, trainer, task, epoch_itr)

    train.train = validate_and_train
    try:
        yield
    finally:
        train.train = train_epoch
