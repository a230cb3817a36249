"""One person or thing, as far as the text has been settled."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fairseq_coref.settling.names import Name

MOST_NAMES = 40  # of one identity that are compared, so that time stays linear


@dataclass(eq=False)
class Identity:
    names: list[Name] = field(default_factory=list)
    label: str | None = None  # its name in the cast, or as a speaker
    is_cast: bool = False
    is_voice: bool = False  # a known speaker, or a narrator
    gender: float = 0  # the votes of its pronouns and nouns, above 0 for male
    mentions: int = 0  # that are sure to be its own
    _absorbed_by: "Identity | None" = None

    @property
    def root(self) -> "Identity":
        """Itself, or what it has become part of."""
        root = self
        while root._absorbed_by:
            root = root._absorbed_by
        if root is not self:
            self._absorbed_by = root
        return root

    @property
    def is_narrator(self) -> bool:
        return self.is_voice and not self.label

    @property
    def titled_gender(self) -> int:
        return next((name.gender for name in self.names[:MOST_NAMES] if name.gender), 0)

    def is_known_apart(self, other: "Identity") -> bool:
        return (self.is_cast and other.is_cast) or bool(
            self.is_voice and other.is_voice and (self.label or other.label)
        )

    def absorb(self, other: "Identity") -> None:
        if other is self:
            return
        other._absorbed_by = self
        self.names += other.names
        self.label = other.label if other.is_cast else self.label or other.label
        self.is_cast |= other.is_cast
        self.is_voice |= other.is_voice
        self.gender += other.gender
        self.mentions += other.mentions


Choices = dict[int, tuple[Identity, ...]]  # by mention: those that it may be, mostly one


class Anchors(NamedTuple):
    choices: Choices
    certain: Container[int]
    apart: Sequence[tuple[int, int]] = ()  # mentions that are unlikely to be one
    conflict: Callable[[Name, Name], bool] | None = None  # None where names are not compared
    may_join: Callable[[Identity, Identity], bool] | None = None
