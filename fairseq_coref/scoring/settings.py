"""What a score depends on, besides the key and the response."""

from dataclasses import dataclass

from fairseq_coref import __version__

MATCHES = ("exact", "partial", "head")
ZEROS = ("position", "dependency")


@dataclass(frozen=True)
class Settings:
    match: str = "exact"
    singletons: bool = True
    zeros: str = "position"
    by_characters: bool = False

    @property
    def signature(self) -> str:
        singletons = "kept" if self.singletons else "removed"
        zeros = "tokens:characters" if self.by_characters else f"zeros:{self.zeros}"
        return f"match:{self.match}|singletons:{singletons}|{zeros}|version:{__version__}"


SHARED_TASK = Settings("head", singletons=False, zeros="dependency")
