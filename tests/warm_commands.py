"""Run commands in forks of a process that has imported fairseq, which saves ten seconds on each.

The plugin is not imported beforehand, so each command still has to find it.
"""

import logging
import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from multiprocessing.connection import Listener
from pathlib import Path
from threading import Thread

_MODULES = {
    "fairseq-train": "fairseq_cli.train",
    "fairseq-generate": "fairseq_cli.generate",
    "fairseq-coref": "fairseq_coref",
}
_STAND_IN = """#!{python} -I
import os, sys
from multiprocessing.connection import Client
with Client({address!r}) as server:
    server.send([os.getcwd(), {module!r}, *sys.argv[1:]])
    done = server.recv()
sys.stdout.write(done.stdout)
sys.stderr.write(done.stderr)
sys.exit(done.returncode)
"""

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(["fairseq", "torch._dynamo", "transformers.modeling_utils"])


def run_module(*arguments, cwd="."):
    """As `python -m` with its output captured."""
    arguments = list(map(str, arguments))
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, "out"), Path(folder, "err")]
        given = arguments, streams, dict(os.environ), cwd
        child = _forks.Process(target=_as_main, args=given)
        child.start()
        child.join()
        return subprocess.CompletedProcess(arguments, child.exitcode, *map(Path.read_text, streams))


def _as_main(arguments, streams, environment, cwd):
    os.chdir(cwd)
    for descriptor, path in enumerate(streams, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    os.environ.update(environment)
    logging.root.handlers.clear()  # importing fairseq added one, and its commands add their own
    sys.argv = arguments
    try:
        if arguments[0]:
            runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)
        else:
            sys.argv = arguments[1:]
            sys.path.insert(0, str(Path(sys.argv[0]).parent))
            runpy.run_path(sys.argv[0], run_name="__main__")
    except Exception:
        sys.excepthook(*sys.exc_info())  # as Python does, and multiprocessing does not
        sys.exit(1)


def install_warm_commands(folder, and_scripts=False):
    """Write commands that a shell script can call. They work until this process ends.

    With `and_scripts`, one is `python SCRIPT`.
    """
    listener = Listener()
    for name, module in (_MODULES | ({"python": ""} if and_scripts else {})).items():
        script = _STAND_IN.format(python=sys.executable, address=listener.address, module=module)
        (folder / name).write_text(script)
        (folder / name).chmod(0o755)

    def serve():
        while True:
            with listener.accept() as client:
                cwd, *arguments = client.recv()
                client.send(run_module(*arguments, cwd=cwd))

    Thread(target=serve, daemon=True).start()
    return folder
