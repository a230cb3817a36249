"""Resolved text: each pronoun replaced by the name of its entity, or followed by it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from fairseq_coref.core.document import Document, Mention
from fairseq_coref.settling.naming import Namer
from fairseq_coref.settling.spelling import gap_between, spelled
from fairseq_coref.text.english import closed
from fairseq_coref.writing.resolved.editing import Replacement, escaped, is_unmarked
from fairseq_coref.writing.resolved.grammar import Grammar
from fairseq_coref.writing.resolved.phrasing import Phrasing
from fairseq_coref.writing.resolved.prose import Prose
from fairseq_coref.writing.resolved.targets import Target, Targets

MIN_CONFIDENCE = 0.5
_MAX_NESTED_NAMES = 3  # "Ana's brother's dog's bowl" is as far as a reader follows


@dataclass(frozen=True)
class RewriteOptions:
    min_confidence: float = MIN_CONFIDENCE
    descriptions: bool = False
    first_person: bool = False
    annotate: bool = False


class Rewriter:
    def __init__(self, document: Document, language: str, wording: RewriteOptions) -> None:
        self._document, self._wording, self._is_english = document, wording, language == "en"
        self._prose, self._namer = Prose(document), Namer(document)
        self._phrasing = Phrasing(self._prose, self._namer)
        self._grammar = Grammar(self._prose)
        self._kinds = Targets(self._prose, self._namer, language)
        self._targets = [
            target
            for target in self._kinds.in_order()
            if target.confidence >= wording.min_confidence
        ]

    def replacements(self) -> list[Replacement]:
        return _apart([edit for _, edits in self.changes() for edit in edits])

    def changes(self) -> Iterator[tuple[Target, list[Replacement]]]:
        """Each outermost mention that changes, with the changes to it and to its verbs."""
        free = 0
        for target in self._targets:
            is_wanted = self._is_pronoun(target) or (
                self._wording.descriptions and self._is_description(target)
            )
            if is_wanted and target.mention.start >= free and (edits := self._edits(target)):
                free = target.mention.end + 1
                yield target, edits

    def _within(self, first: int, last: int) -> Iterator[Target]:
        index = bisect_left(self._targets, first, key=lambda target: target.mention.start)
        while index < len(self._targets) and self._targets[index].mention.start <= last:
            if self._targets[index].mention.end <= last:
                yield self._targets[index]
            index += 1

    def _is_pronoun(self, target: Target) -> bool:
        return self._kinds.is_third_person(target.mention) or (
            self._wording.first_person and self._kinds.is_speaker_or_hearer(target.mention)
        )

    def _is_description(self, target: Target) -> bool:
        """Such as "the company", of an entity with a proper name."""
        mention, name = target.mention, target.name
        return (
            self._prose.words[mention.start] in closed.DEFINITES
            and (isinstance(name, str) or self._namer.is_name(name))
            and not self._namer.is_pronoun(mention)
            and not self._namer.is_name(mention)
            and not self._holds_name(target)
            and not self._is_beside_another(target)
        )

    def _name_words(self, target: Target) -> set[str]:
        if isinstance(target.name, str):
            return set(target.name.lower().split())
        return {self._prose.words[i] for i in target.name.positions} - closed.DETERMINERS

    def _holds_name(self, target: Target) -> bool:
        return self._name_words(target) <= {self._prose.words[i] for i in target.mention.positions}

    def _is_beside_another(self, target: Target) -> bool:
        """As in "Acme, the company" or "Acme is the company", where the name would only repeat."""
        return any(
            later.start - earlier.end <= 2
            and set(self._prose.words[earlier.end + 1 : later.start]) <= closed.EQUATING
            for earlier, later in pairwise(
                target.entity[max(0, target.place - 1) : target.place + 2]
            )
        )

    def _edits(self, target: Target) -> list[Replacement]:
        """None where the result would be wrong, or would not be English."""
        mention = target.mention
        if not is_unmarked(self._document, mention.start, mention.end):
            return []
        if self._wording.annotate:
            return self._annotation(target)
        is_possessive = self._grammar.is_possessive(mention)
        if is_possessive is None or not (name := self._name(target, is_possessive, ())):
            return []
        return self._grammar.fit(mention, name, is_possessive, self._is_plural(target))

    def _annotation(self, target: Target) -> list[Replacement]:
        document, (start, last) = self._document, target.mention[:2]
        if self._is_english:
            name = self._name(target, False, ())
            last += self._prose.after(last)[0] in closed.CLITICS
        else:
            name = target.name if isinstance(target.name, str) else spelled(document, target.name)
        if not name:
            return []
        text, end = document.text or "", document.offsets[last][1]
        begin = document.offsets[start if is_unmarked(document, start, last) else last][0]
        note = f"[{escaped(name, document.markup)}]"
        if document.markup == "markdown" and text[end : end + 1] in ("(", "["):
            note = escaped(f"[{name}]", "markdown")  # or it would be a link
        return [Replacement(begin, end, f"{text[begin:end]} {note}")]

    def _is_plural(self, target: Target) -> bool:
        name, word = target.name, self._prose.words[target.mention.start]
        return not isinstance(name, str) and self._phrasing.is_plural(name, target.entity, word)

    def _name(self, target: Target, is_possessive: bool, inside: tuple[Mention, ...]) -> str | None:
        """As it would be written in mid-sentence, with its own pronouns replaced."""
        mention, name, prose = target.mention, target.name, self._prose
        if isinstance(name, str):
            return name
        pronoun = prose.words[mention.start]
        is_circular = name in inside or mention.start <= name.start <= mention.end
        if is_circular or len(inside) > _MAX_NESTED_NAMES:
            return None
        if self._is_pronoun(target) and not self._phrasing.agrees(name, target.entity, pronoun):
            return None
        if not (short := self._phrasing.usable(name, pronoun, is_possessive)):
            return None
        words = {i: self._document.words[i].text for i in short.positions}
        words[short.start] = self._phrasing.first_word(short, pronoun)
        nested = self._nested(short, (*inside, name))
        # Another speaker's "my brother" is someone else.
        speaking = (prose.words[i] in closed.SPEAKING for i in words if i not in nested)
        if any(speaking) and prose.voice(mention.start) != prose.voice(name.start):
            return None
        words |= nested
        gaps = ["", *(gap_between(self._document, *pair) for pair in pairwise(words))]
        return "".join(gap + word for gap, word in zip(gaps, words.values(), strict=True))

    def _nested(self, name: Mention, inside: tuple[Mention, ...]) -> dict[int, str]:
        words = {}
        for target in filter(self._is_pronoun, self._within(name.start, name.end)):
            is_possessive = self._grammar.is_possessive(target.mention)
            if target.mention.start in name.gaps or is_possessive is None:
                continue
            if own := self._name(target, is_possessive, inside):
                owning = self._grammar.owning(own, self._is_plural(target))
                words[target.mention.start] = owning if is_possessive else own
        return words


def _apart(replacements: Sequence[Replacement]) -> list[Replacement]:
    """In order. A verb with two subjects changes once."""
    kept: list[Replacement] = []
    for replacement in sorted(replacements):
        if not kept or kept[-1].end_char <= replacement.start_char:
            kept.append(replacement)
    return kept
