"""Make FOLDER an environment with only what a plain install brings where fairseq has no wheel.

python .ci/plain_environment.py FOLDER

Its libraries are links to those of the running environment, so that nothing is downloaded.
"""

import sys
import sysconfig
import venv
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement

_NO_FAIRSEQ_WHEEL = {"platform_machine": "aarch64"}


def needed(name: str, extra: str, found: set[tuple[str, str]]) -> set[tuple[str, str]]:
    """Each library that `name[extra]` brings, with each extra that is asked of it."""
    if (name, extra) not in found:
        found.add((name, extra))
        platform = _NO_FAIRSEQ_WHEEL if name == "fairseq-coref" else {}
        for own in map(Requirement, distribution(name).requires or ()):
            if not own.marker or own.marker.evaluate(platform | {"extra": extra}):
                for wanted in "", *own.extras:
                    needed(own.name, wanted, found)
    return found


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    venv.create(folder, symlinks=True)
    libraries = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    tops = {
        Path(str(distribution(name).locate_file(file.parts[0])))
        for name, _ in needed("fairseq-coref", "", set())
        for file in distribution(name).files or ()
        if file.parts[0] not in ("..", "__pycache__")
    }
    for top in tops:
        (libraries / top.name).symlink_to(top)
