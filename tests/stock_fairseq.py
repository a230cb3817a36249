"""Run fairseq's own commands, each in a process of its own."""

import subprocess
import sys

from tests.places import ROOT

BY_CONLL = ["--best-checkpoint-metric", "conll", "--maximize-best-checkpoint-metric"]


def fairseq(command, data, *flags, status=0):
    plugin = ["--user-dir", ROOT / "fairseq_coref", "--task", "coref"]
    arguments = [sys.executable, "-m", f"fairseq_cli.{command}", data, *plugin, *flags]
    done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr[-3000:]
    return done


def generate(data, checkpoint, log, *flags, subset="valid"):
    log.write_text(
        fairseq("generate", data, "--path", checkpoint, "--gen-subset", subset, *flags).stdout
    )
    return log
