"""The one workaround that cannot wait for `fairseq_compat`: without it, `import fairseq` fails.

fairseq knows `Optional[X]` by its printed form, which is `X | None` from Python 3.14 on.
"""

import sys
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from types import NoneType
from typing import Any, get_args


def import_fairseq() -> None:
    """Mend the module that makes flags of types, and only then run the package that uses it."""
    if "fairseq" in sys.modules or not (spec := find_spec("fairseq")) or not spec.loader:
        return
    sys.modules["fairseq"] = package = module_from_spec(spec)
    flags: Any = import_module("fairseq.dataclass.utils")
    interpret = flags.interpret_dc_type

    def flag_type(field_type: Any) -> Any:
        members = get_args(field_type)
        return members[0] if members[1:] == (NoneType,) else interpret(field_type)

    flags.interpret_dc_type = flag_type
    spec.loader.exec_module(package)
