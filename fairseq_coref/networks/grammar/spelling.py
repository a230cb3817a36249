"""What the parser sees of a word: the word itself, and its parts for when that is unknown."""

import regex

_SHAPES = {
    "X": regex.compile(r"\p{Lu}"),
    "x": regex.compile(r"[\p{Ll}\p{Lo}]"),
    "0": regex.compile(r"\d"),
}
_RUN = regex.compile(r"(.)\1{2,}")
_LONGEST = 40


def features_of(word: str) -> tuple[str, ...]:
    """The whole word comes first."""
    shape = word = word if len(word) <= _LONGEST else word[:3] + word[-5:]
    for mark, letters in _SHAPES.items():
        shape = letters.sub(mark, shape)
    lower, shape = word.lower(), _RUN.sub(r"\1\1", shape)[:6]
    return f"w {lower}", f"s {shape}", f"b {lower[:3]}", f"e {lower[-2:]}", f"e {lower[-4:]}"
