"""Language codes and names."""

import re

from fairseq_coref.core.errors import InputError

_NO_LANGUAGE = "xx"  # spaCy's code for a pipeline of any


def language_code(given: str) -> str:
    """`en`, for `EN`, `eng`, `en-US` and `en_GB` too."""
    match = re.fullmatch(r"([a-z]{2,3})([-_][a-z0-9_-]+)?", given.lower())
    if match and match[1] in ("en", _NO_LANGUAGE):
        return match[1]
    import langcodes

    if not match or not langcodes.tag_is_valid(match[1]):
        raise InputError(f"{given!r} is not a language code, such as en or eu.")
    return match[1] if len(match[1]) == 2 else langcodes.standardize_tag(match[1]).split("-")[0]


def own_name(language: str) -> str | None:
    """What a language calls itself, such as `Euskara`, where that is known."""
    from babel import Locale, UnknownLocaleError

    try:
        name = Locale.parse(language).get_language_name()
    except UnknownLocaleError:
        return None
    return name and name[0].upper() + name[1:]
