"""The processor time of one sentence from a cold start, as a multiple of that of `import torch`.

python benchmarks/start.py [MODEL ...]

Each figure is the median of rounds in which the commands take turns. One round fills the caches.
"""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median

ROUNDS = 5
TEXT = "Marie lost her keys."


def seconds(command: list[str]) -> float:
    before = os.times()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


commands = {"import torch": [sys.executable, "-c", "import torch"]}
for model in sys.argv[1:] or ["english-fast", "english"]:
    resolve = [str(Path(sys.executable).with_name("fairseq-coref")), "resolve", "--text", TEXT]
    program = f"from fairseq_coref import Resolver; Resolver.load({model!r})({TEXT!r}).entities"
    commands[f"{model}, the command"] = [*resolve, "--model", model]
    commands[f"{model}, in Python"] = [sys.executable, "-c", program]

_, *rounds = ({name: seconds(own) for name, own in commands.items()} for _ in range(1 + ROUNDS))
medians = {name: median(own[name] for own in rounds) for name in commands}
for name, own in medians.items():
    print(f"{name:28}{own:6.2f} s{own / medians['import torch']:6.2f} times")
