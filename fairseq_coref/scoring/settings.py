"""What a score depends on, besides the key and the response."""

from dataclasses import dataclass

from fairseq_coref import __version__

MATCHES = ("exact", "partial", "head")


@dataclass(frozen=True)
class Settings:
    match: str = "exact"
    singletons: bool = True

    @property
    def signature(self) -> str:
        singletons = "kept" if self.singletons else "removed"
        return f"match:{self.match}|singletons:{singletons}|zeros:position|version:{__version__}"
