"""Run fairseq's own commands, each in a process of its own."""

import subprocess
import sys

from tests.places import ROOT
from tests.warm_commands import run_module

BY_CONLL = ["--best-checkpoint-metric", "conll", "--maximize-best-checkpoint-metric"]


def fairseq(command, data, *flags, status=0, run=run_module):
    plugin = ["--user-dir", ROOT / "fairseq_coref", "--task", "coref"]
    done = run(f"fairseq_cli.{command}", data, *plugin, *flags)
    assert done.returncode == status, done.stderr[-3000:]
    return done


def generate(data, checkpoint, log, *flags, subset="valid"):
    log.write_text(
        fairseq("generate", data, "--path", checkpoint, "--gen-subset", subset, *flags).stdout
    )
    return log


def under_torchrun(data, *flags):
    """The log of fairseq-train in two processes."""
    return fairseq("train", data, *flags, "--cpu", "--log-format", "json", run=_torchrun).stdout


def _torchrun(*arguments):
    command = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr"]
    command += ["127.0.0.1", "--nproc-per-node", 2, "-m", *arguments]
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
