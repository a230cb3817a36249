"""Say how to get a library that the plain install leaves out."""

from importlib.util import find_spec

from fairseq_coref.core.errors import InputError

_EXTRA_OF = {
    "fairseq": "train",
    "mwparserfromhell": "train",
    "mwxml": "train",
    "fastapi": "server",
    "uvicorn": "server",
    "docx": "documents",
    "pypdfium2": "documents",
    "ray": "ray",
    "pyarrow": "ray",
}


def require(purpose: str, *modules: str) -> None:
    for module in modules:
        if not find_spec(module):
            raise InputError(
                f"{purpose} needs {module}. Install the extra, in a clone of fairseq-coref: "
                f'pip install ".[{_EXTRA_OF[module]}]"'
            )
