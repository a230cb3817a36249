"""Run fairseq's trainer in this process, so that none outlives a kill, and in any that help it."""

import logging
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial

import torch

from fairseq_coref import plugin
from fairseq_coref.core.processes import alongside, usable_cores
from fairseq_coref.networks.devices import choose_device
from fairseq_coref.plugin import fairseq_compat
from fairseq_coref.training.monitor import monitored
from fairseq_coref.training.recipes import Plan
from fairseq_coref.training.request import Request
from fairseq_coref.training.run_folder import RunFolder

logger = logging.getLogger(__name__)


def run_fairseq(run: RunFolder, plan: Plan, request: Request) -> None:
    import fairseq_cli.train  # noqa: F401  It sets logging up, which must precede `monitored`.

    command = [*plan.command, *fairseq_compat.select_device(choose_device(request.device))]
    processes, validates_first = request.processes or 1, bool(request.init)
    logger.info("fairseq's log is in %s.", run.log)
    with monitored(run, plan):
        if processes == 1:
            _train(command, validates_first)
            return
        meeting = run.folder.resolve() / "processes"
        meeting.unlink(missing_ok=True)  # a killed run's
        command += ["--distributed-init-method", f"file://{meeting}", "--distributed-no-spawn"]
        command += ["--distributed-backend", "gloo"]
        train_as = partial(_train_as_one_of, processes, command, validates_first)
        with alongside(train_as, range(1, processes)):
            train_as(0)


def _train(command: Sequence[str], validates_first: bool) -> None:
    from fairseq_cli.train import cli_main

    plugin.register()
    first = fairseq_compat.validating_first() if validates_first else nullcontext()
    with fairseq_compat.command_line(command), first:
        cli_main()


def _train_as_one_of(
    processes: int, command: Sequence[str], validates_first: bool, rank: int
) -> None:
    if rank:  # the first process says all that there is to say
        logging.captureWarnings(True)
        logging.disable(logging.WARNING)
    if sys.platform == "linux":  # or gloo listens on the network
        os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo")
    threads = torch.get_num_threads()
    torch.set_num_threads(max(1, min(threads, usable_cores() // processes)))
    try:
        _train([*command, "--distributed-rank", str(rank)], validates_first)
    finally:
        torch.set_num_threads(threads)
        if torch.distributed.is_initialized():
            torch.distributed.destroy_process_group()
