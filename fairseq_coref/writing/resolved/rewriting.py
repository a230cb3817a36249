"""Resolved text: each pronoun replaced by the name of its entity, or followed by it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from fairseq_coref.core.document import Mention
from fairseq_coref.settling.naming import Namer, equated
from fairseq_coref.settling.spelling import gap_between, spelled
from fairseq_coref.text.english import closed
from fairseq_coref.writing.resolved.editing import Replacement, escaped, is_unmarked
from fairseq_coref.writing.resolved.grammar import Grammar
from fairseq_coref.writing.resolved.phrasing import first_word, reads_as_plural, usable
from fairseq_coref.writing.resolved.targets import Target, targets_of

MIN_CONFIDENCE = 0.75
_MAX_NESTED_NAMES = 3  # "Ana's brother's dog's bowl" is as far as a reader follows


@dataclass(frozen=True)
class RewriteOptions:
    min_confidence: float = MIN_CONFIDENCE
    descriptions: bool = False
    first_person: bool = False
    annotate: bool = False


class Rewriter:
    """A document that was not parsed as English can only be annotated."""

    def __init__(self, namer: Namer, options: RewriteOptions) -> None:
        self._document, self._options, self._text = namer.document, options, namer.text
        self._grammar = Grammar(namer.text)
        self._targets = targets_of(namer, options.min_confidence)

    def replacements(self) -> list[Replacement]:
        return _apart([edit for _, edits in self.changes() for edit in edits])

    def changes(self) -> Iterator[tuple[Target, list[Replacement]]]:
        """Each outermost mention that changes, with the changes to it and to its verbs."""
        free = 0
        for target in self._targets:
            is_wanted = self._is_pronoun(target) or (
                self._options.descriptions and self._is_description(target)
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
        word, pronouns = self._text.of(target.mention).pronoun, self._text.pronouns
        return bool(word) and (
            pronouns.is_third_person(word, may_be_name=False)
            or (self._options.first_person and pronouns.is_speaker_or_hearer(word))
        )

    def _is_description(self, target: Target) -> bool:
        """Such as "the company", of an entity with a proper name."""
        text, wording, name = self._text, self._text.of(target.mention), target.name
        if text.lower[target.mention.start] not in closed.DEFINITES or wording.pronoun:
            return False
        # In "Acme, the company" or "Acme is the company", the name would only repeat.
        return (
            (isinstance(name, str) or bool(name.name))
            and not wording.name
            and not any(map(text.is_proper, equated(text, wording.head)))
            and (isinstance(name, str) or name.head not in target.mention.positions)
        )

    def _edits(self, target: Target) -> list[Replacement]:
        """None where the result would be wrong, or would not be English."""
        mention = target.mention
        if not is_unmarked(self._document, mention.start, mention.end):
            return []
        if self._options.annotate:
            return self._annotation(target)
        is_possessive = self._grammar.is_possessive(mention)
        if not self._text.is_parsed or not (name := self._name(target, is_possessive, ())):
            return []
        is_plural = self._is_plural(target, is_possessive)
        return self._grammar.fit(mention, name, is_possessive, is_plural)

    def _annotation(self, target: Target) -> list[Replacement]:
        document, (start, last) = self._document, target.mention[:2]
        if self._text.is_parsed or isinstance(target.name, str):
            name = self._name(target, False, ())
            last += self._text.is_parsed and self._text.at(last + 1) in closed.CLITICS
        else:
            name = spelled(document, target.name.short)
        if not name:
            return []
        text, end = document.text or "", document.offsets[last][1]
        begin = document.offsets[start if is_unmarked(document, start, last) else last][0]
        note = f"[{escaped(name, document.markup)}]"
        if document.markup == "markdown" and text[end : end + 1] in ("(", "["):
            note = escaped(f"[{name}]", "markdown")  # or it would be a link
        return [Replacement(begin, end, f"{text[begin:end]} {note}")]

    def _is_plural(self, target: Target, is_possessive: bool) -> bool:
        text, name = self._text, target.name
        return not isinstance(name, str) and (
            reads_as_plural(text, name, is_possessive) or text.is_plural(name, target.kind)
        )

    def _name(self, target: Target, is_possessive: bool, inside: tuple[Mention, ...]) -> str | None:
        """As it would be written in mid-sentence, with its own pronouns replaced."""
        mention, name, text = target.mention, target.name, self._text
        if isinstance(name, str):
            return name
        is_circular = name.short in inside or mention.start <= name.head <= mention.end
        if is_circular or len(inside) > _MAX_NESTED_NAMES:
            return None
        if not (short := usable(text, name, is_possessive)) or mention.start in short.positions:
            return None
        words = {i: self._document.words[i].text for i in short.positions}
        words[short.start] = first_word(text, name, short.start)
        nested = self._nested(short, (*inside, name.short))
        # Another speaker's "my brother" is someone else.
        speaking = (text.lower[i] in closed.SPEAKING for i in words if i not in nested)
        if not name.name and any(speaking) and self._voice(mention.start) != self._voice(name.head):
            return None
        words |= nested
        gaps = ["", *(gap_between(self._document, *pair) for pair in pairwise(words))]
        return "".join(gap + word for gap, word in zip(gaps, words.values(), strict=True))

    def _voice(self, position: int) -> tuple[str | None, int | None]:
        """Equal for two words only if "I" means the same at both."""
        return self._document.words[position].speaker, self._text.quotation_of[position]

    def _nested(self, name: Mention, inside: tuple[Mention, ...]) -> dict[int, str]:
        words: dict[int, str] = {}
        for target in filter(self._is_pronoun, self._within(name.start, name.end)):
            is_possessive = self._grammar.is_possessive(target.mention)
            if target.mention.start in (*name.gaps, *words):
                continue
            if own := self._name(target, is_possessive, inside):
                owning = self._grammar.owning(own, self._is_plural(target, is_possessive))
                words[target.mention.start] = owning if is_possessive else own
        return words


def _apart(replacements: Sequence[Replacement]) -> list[Replacement]:
    """In order. A verb with two subjects changes once."""
    kept: list[Replacement] = []
    for replacement in sorted(replacements):
        if not kept or kept[-1].end_char <= replacement.start_char:
            kept.append(replacement)
    return kept
