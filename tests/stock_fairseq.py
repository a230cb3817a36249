"""Run fairseq's own commands, each in a process of its own."""

import subprocess
import sys

from tests.places import ROOT

BY_CONLL = ["--best-checkpoint-metric", "conll", "--maximize-best-checkpoint-metric"]


def fairseq(command, data, *flags, status=0, launcher=()):
    plugin = ["--user-dir", ROOT / "fairseq_coref", "--task", "coref"]
    arguments = [sys.executable, "-m", *launcher, f"fairseq_cli.{command}", data, *plugin, *flags]
    done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr[-3000:]
    return done


def generate(data, checkpoint, log, *flags, subset="valid"):
    log.write_text(
        fairseq("generate", data, "--path", checkpoint, "--gen-subset", subset, *flags).stdout
    )
    return log


def under_torchrun(data, *flags):
    """The log of fairseq-train in two processes."""
    launcher = ["torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"]
    launcher += ["--nproc-per-node", 2, "-m"]
    return fairseq("train", data, *flags, "--cpu", "--log-format", "json", launcher=launcher).stdout
