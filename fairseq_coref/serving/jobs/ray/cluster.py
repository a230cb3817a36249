"""The work on Ray Data: tasks read parts, and a pool of actors resolves and writes them."""

import logging
import os
import pickle
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import ray

from fairseq_coref.core.errors import InputError
from fairseq_coref.formats.inputs import InputReader
from fairseq_coref.resolving.pipeline import Pipeline
from fairseq_coref.serving.jobs.ray.parts import read_parts
from fairseq_coref.serving.jobs.ray.worker import Report, resolve_part

# Parts cross Ray as bytes. Its own readers would give every row one schema, and so change fields.
Row = dict[str, Any]


class _Actor:
    """Lives for the whole run, so that it loads the model once."""

    def __init__(self, pipeline: Pipeline, folder: Path) -> None:
        self._pipeline, self._folder = pipeline, folder
        logging.getLogger("fairseq_coref").setLevel(logging.ERROR)  # reports carry the warnings

    def __call__(self, row: Row) -> Row:
        report = resolve_part(pickle.loads(row["part"]), self._pipeline, self._folder)
        return {"report": pickle.dumps(report)}


@contextmanager
def connected() -> Iterator[None]:
    """To the cluster in RAY_ADDRESS or on this machine, or else to one for this run alone."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        ray.init(include_dashboard=False, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError) as error:
        raise InputError(f"cannot reach the Ray cluster ({error}).") from None
    try:
        yield
    finally:
        ray.shutdown()


def plan_workers(workers: int | None, threads: int, device: str | None) -> tuple[int, int]:
    """The number of workers, and the GPUs of each. Ray would wait for ever for too many."""
    resources = ray.cluster_resources()
    cores, gpus = int(resources.get("CPU", 0)), int(resources.get("GPU", 0))
    on_gpu = device == "cuda" or (device is None and gpus > 0)
    room = min(cores // threads, gpus) if on_gpu else cores // threads
    if room < (workers or 1):
        raise InputError(
            f"the cluster has {cores} core(s) and {gpus} GPU(s): room for {room} worker(s). "
            "Check --workers, --threads and --device."
        )
    return workers or room, int(on_gpu)


def resolve_files(
    files: Sequence[Path],
    reader: InputReader,
    part_words: int,
    pipeline: Pipeline,
    folder: Path,
    *,
    workers: int,
    threads: int,
    gpus: int,
) -> Iterator[Report]:
    """A report for each part, once it is written."""

    def read(row: Row) -> Iterator[Row]:
        parts = read_parts(row["number"], Path(os.fsdecode(row["path"])), reader, part_words)
        return ({"part": pickle.dumps(part)} for part in parts)

    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    context.target_max_block_size = 1  # each part goes on alone, and as soon as it is read
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    rows = [{"number": number, "path": os.fsencode(path)} for number, path in enumerate(files)]
    reports = (
        ray.data.from_items(rows, override_num_blocks=min(len(rows), 1000))
        # Reading is light, and must go on while the actors hold every core.
        .flat_map(read, num_cpus=0, compute=ray.data.TaskPoolStrategy(size=-(-workers // 8)))
        .map(
            _Actor,
            fn_constructor_args=(pipeline, folder),
            compute=ray.data.ActorPoolStrategy(size=workers, max_tasks_in_flight_per_actor=2),
            num_cpus=threads,
            num_gpus=gpus,
            max_restarts=-1,
            max_task_retries=3,
        )
    )
    try:
        for row in reports.iter_rows():
            yield pickle.loads(row["report"])
    except ray.exceptions.RayError as error:
        cause = str(error).strip().splitlines()[-1]
        raise InputError(f"the cluster could not finish a part ({cause}).") from None
