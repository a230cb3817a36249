"""Language codes and names."""

import re
from functools import cache, lru_cache

from fairseq_coref.core.errors import InputError

AUTO = "auto"
NO_LANGUAGE = "xx"  # spaCy's code for a pipeline of any
_NO_ONE_LANGUAGE = "und", "mul", "mis", "zxx"
_CODE = re.compile(r"([a-z]{2,3})([-_][a-z0-9_-]+)?")


@lru_cache(maxsize=1024)
def known_language(given: str) -> str | None:
    """For a field that may hold anything. "php" and "sql" are codes too, of rare languages."""
    try:
        code = code_or_auto(given)
    except InputError:
        return None
    is_known = code == AUTO or len(code) == 2 or (code not in _NO_ONE_LANGUAGE and own_name(code))
    return code if is_known else None


def code_or_auto(given: str) -> str:
    return AUTO if str(given).lower() == AUTO else language_code(str(given))


def language_code(given: str) -> str:
    """`en`, for `EN`, `eng`, `en-US` and `en_GB` too."""
    match = _CODE.fullmatch(given.lower())
    if match and match[1] in ("en", NO_LANGUAGE):
        return match[1]
    import langcodes

    if not match or not langcodes.tag_is_valid(match[1]):
        raise InputError(f"{given[:40]!r} is not a language code, such as en or eu.")
    return (
        match[1]
        if len(match[1]) == 2
        else langcodes.standardize_tag(match[1], macro=True).split("-")[0]
    )


@cache
def own_name(language: str) -> str | None:
    """What a language calls itself, such as `Euskara`, where that is known."""
    from babel import Locale, UnknownLocaleError

    try:
        name = Locale.parse(language).get_language_name()
    except UnknownLocaleError:
        return None
    return name and name[0].upper() + name[1:]
