"""Language codes and names."""

import re

from fairseq_coref.core.errors import InputError


def language_code(given: str) -> str:
    """`en`, for `EN`, `en-US` and `en_GB` too."""
    match = re.fullmatch(r"([a-z]{2,3})([-_][a-z0-9_-]+)?", given.lower())
    if not match:
        raise InputError(f"{given!r} is not a language code, such as en or eu.")
    return match[1]


def own_name(language: str) -> str | None:
    """What a language calls itself, such as `Euskara`, where that is known."""
    from babel import Locale, UnknownLocaleError

    try:
        name = Locale.parse(language).get_language_name()
    except UnknownLocaleError:
        return None
    return name and name[0].upper() + name[1:]
