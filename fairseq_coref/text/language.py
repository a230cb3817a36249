"""Language codes."""

import re

from fairseq_coref.errors import InputError


def language_code(given: str) -> str:
    """`en`, for `EN`, `en-US` and `en_GB` too."""
    match = re.fullmatch(r"([a-z]{2,3})([-_][a-z0-9_-]+)?", given.lower())
    if not match:
        raise InputError(f"{given!r} is not a language code, such as en or eu.")
    return match[1]
