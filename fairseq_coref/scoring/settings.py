"""What a score depends on, besides the key and the response."""

from dataclasses import dataclass

from fairseq_coref import __version__
from fairseq_coref.core.errors import InputError

MATCHES = ("exact", "partial", "head")
ZEROS = ("position", "dependency")


@dataclass(frozen=True)
class Settings:
    match: str = "exact"
    singletons: bool = True
    zeros: str = "position"
    by_characters: bool = False
    heads_by_rule: bool = False  # the key's

    @property
    def signature(self) -> str:
        singletons = "kept" if self.singletons else "removed"
        zeros = "tokens:characters" if self.by_characters else f"zeros:{self.zeros}"
        heads = "|heads:rules" if self.heads_by_rule and self.match != "exact" else ""
        return f"match:{self.match}{heads}|singletons:{singletons}|{zeros}|version:{__version__}"


SHARED_TASK = Settings("head", singletons=False, zeros="dependency")


def chosen_settings(
    match: str | None, singletons: bool | None, zeros: str | None, crac: bool, by_characters: bool
) -> Settings:
    """None is a choice that the user left open."""
    for name, value, choices in ("match", match, MATCHES), ("zeros", zeros, ZEROS):
        if value not in (None, *choices):
            raise InputError(f"{name} must be one of {', '.join(choices)}, and not {value!r}.")
    if crac and (match or zeros or singletons):
        raise InputError("--crac sets --match and --zeros, and drops singletons. Leave them out.")
    if by_characters and (crac or zeros):
        raise InputError(
            "--by-characters leaves zeros out, and so goes without --crac and --zeros."
        )
    if crac:
        return SHARED_TASK
    keeps = singletons is None or bool(singletons)
    return Settings(match or "exact", keeps, zeros or "position", by_characters)
