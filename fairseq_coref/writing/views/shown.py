"""What a view reads of a resolved document. The public results have this shape."""

from collections.abc import Sequence
from typing import Protocol

from fairseq_coref.writing.characters.profiles import Profile


class Span(Protocol):
    @property
    def start_char(self) -> int: ...
    @property
    def end_char(self) -> int: ...


class Mention(Span, Protocol):
    @property
    def text(self) -> str: ...
    @property
    def confidence(self) -> float | None: ...


class Entity(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def type(self) -> str | None: ...
    @property
    def aliases(self) -> Sequence[str]: ...
    @property
    def mentions(self) -> Sequence[Mention]: ...
    @property
    def profile(self) -> Profile | None: ...


class Quotation(Span, Protocol):
    @property
    def speaker(self) -> Entity | None: ...


class Shown(Protocol):
    @property
    def language(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def entities(self) -> Sequence[Entity]: ...
    @property
    def quotations(self) -> Sequence[Quotation]: ...
