"""What `Resolver` returns: the entities of a text, with offsets into it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from fairseq_coref.core import document as core
from fairseq_coref.core.errors import InputError
from fairseq_coref.resolving.grammar import with_grammar
from fairseq_coref.resolving.zeros import Dropped
from fairseq_coref.settling.naming import Namer
from fairseq_coref.writing.characters.profiles import Profile, is_character, profile_of
from fairseq_coref.writing.chunks.cutting import cut
from fairseq_coref.writing.chunks.passages import MAX_WORDS, PLACES_OF_NAMES, Chunk, chunks_of
from fairseq_coref.writing.resolved.editing import Replacement, apply
from fairseq_coref.writing.resolved.rewriting import MIN_CONFIDENCE, RewriteOptions, Rewriter


@dataclass(frozen=True)
class Mention:
    """`text` is always `document.text[start_char:end_char]`."""

    text: str
    start_char: int
    end_char: int
    first_token: int
    last_token: int  # inclusive; tokens count from the start of the document
    confidence: float | None  # of its link or, for a first mention, of its being new


@dataclass(frozen=True)
class Entity:
    name: str
    mentions: tuple[Mention, ...]
    type: str | None = None  # such as "person"; None from a model that learned no types
    aliases: tuple[str, ...] = ()  # each proper name that the text calls it, commonest first
    profile: Profile | None = field(default=None, repr=False)  # None unless it is one person


@dataclass(frozen=True)
class Quotation:
    """`text` is `document.text[start_char:end_char]`, with its quotation marks."""

    text: str
    start_char: int
    end_char: int
    speaker: Entity | None


@dataclass(frozen=True)
class Zero:
    """A dropped word. It is a mention of no width, so `start_char` equals `end_char`."""

    start_char: int
    end_char: int
    governor: int | None  # the token that it depends on; None only where a corpus does not say
    relation: str | None  # as the training corpus names it, such as "nsubj"
    entity: Entity | None  # None if no overt mention is linked to it
    chain: int | None  # the same for the zeros of one entity, and None for one in no entity
    confidence: float | None


@dataclass(frozen=True, repr=False)
class Document:
    """Made by `Resolver` or `read_corpus`, not by hand."""

    _document: core.Document = field(hash=False)
    _language: str  # that the run or call asked for; its row or its text may have said otherwise
    _dropped: tuple[Dropped, ...] | None = None  # None where zeros were not asked for
    _whole: core.Document | None = field(default=None, hash=False)  # in its corpus, with its zeros
    _with_zeros: core.Document | None = field(default=None, hash=False)  # as resolved, for `score`

    @property
    def name(self) -> str | None:
        """Its `doc_key` in a corpus. None for a resolved text."""
        return self._whole.key if self._whole else None

    @property
    def language(self) -> str:
        """The code of the language that it was read in."""
        return self._document.language or self._language

    @property
    def text(self) -> str:
        return self._document.text or ""

    @property
    def sentences(self) -> list[list[str]]:
        return [[word.text for word in sentence] for sentence in self._document.sentences]

    @cached_property
    def entities(self) -> list[Entity]:
        """In order of first mention."""
        return list(map(self._entity, self._document.entities))

    @cached_property
    def named_once(self) -> list[Entity]:
        """The singletons that `entities` leaves out, if they have a proper name."""
        wording = self._namer.text.of
        # "Acme" in "Acme, a bakery" is no second thing.
        taken = {wording(own).core for own in self._document.mentions}
        alone = {wording(own).core: own for own in self._document.left_out if wording(own).name}
        return [self._entity((own,)) for words, own in alone.items() if words not in taken]

    def _entity(self, entity: core.Entity) -> Entity:
        name, aliases = self._namer.name(entity), self._namer.aliases(entity)
        mentions, profile = tuple(map(self._mention, entity)), None
        number = self._cluster_of(entity[0])
        if is_character(self._namer, entity, number is not None and number in self._speaking):
            profile = profile_of(self._namer, entity, name, aliases)
        return Entity(name, mentions, core.kind_of(entity), aliases, profile)

    @cached_property
    def _namer(self) -> Namer:
        return Namer(with_grammar(self._document, self._language))

    @property
    def people(self) -> list[Entity]:
        """The entities that are one person each, and so have a profile. Most mentioned first."""
        people = (entity for entity in self.entities if entity.profile)
        return sorted(people, key=lambda entity: -len(entity.mentions))

    @cached_property
    def _speaking(self) -> set[int | None]:
        return set(self._speakers)

    @cached_property
    def quotations(self) -> list[Quotation]:
        quotations = []
        for own, speaker in zip(self._document.quotations, self._speakers, strict=True):
            start, end = self._document.characters(core.Mention(own.start, own.end))
            entity = None if speaker is None else self.entities[speaker]
            quotations.append(Quotation(self.text[start:end], start, end, entity))
        return quotations

    @cached_property
    def zeros(self) -> list[Zero]:
        """In reading order. There are none unless the resolver was loaded with `zeros=True`."""
        zeros = []
        for own in self._dropped or ():
            place = self._document.offsets[own.after - 1][1] if own.after else 0
            number = self._cluster_of(own.partner)
            entity = None if number is None else self.entities[number]
            confidence = None if own.confidence is None else round(own.confidence, 3)
            zeros.append(
                Zero(place, place, own.governor, own.relation, entity, own.chain, confidence)
            )
        return zeros

    @cached_property
    def _speakers(self) -> list[int | None]:
        """Of each quotation, as an index into `entities`."""
        return [self._cluster_of(own.speaker) for own in self._document.quotations]

    @cached_property
    def _clusters(self) -> dict[tuple[int, int, tuple[int, ...]], int]:
        return {m.span: n for n, entity in enumerate(self._document.entities) for m in entity}

    def _cluster_of(self, mention: core.Mention | None) -> int | None:
        return self._clusters.get(mention.span) if mention else None

    def _mention(self, mention: core.Mention) -> Mention:
        start, end = self._document.characters(mention)
        confidence = None if mention.confidence is None else round(mention.confidence, 3)
        return Mention(self.text[start:end], start, end, mention.start, mention.end, confidence)

    def replacements(
        self,
        *,
        min_confidence: float = MIN_CONFIDENCE,
        descriptions: bool = False,
        first_person: bool = False,
        annotate: bool = False,
    ) -> list[Replacement]:
        """What `resolved_text` changes, as (start_char, end_char, text), in order."""
        if self.language not in ("en", self._language):  # its caller could not know
            descriptions, annotate = False, True
        if self.language != "en" and (descriptions or not annotate):
            raise InputError(
                "resolved text follows English grammar. In other languages, pronouns can be "
                "annotated (annotate=True), and descriptions stay."
            )
        wording = RewriteOptions(min_confidence, descriptions, first_person, annotate)
        return Rewriter(self._namer, wording).replacements()

    def resolved_text(
        self,
        *,
        min_confidence: float = MIN_CONFIDENCE,
        descriptions: bool = False,
        first_person: bool = False,
        annotate: bool = False,
    ) -> str:
        """The text with each third-person pronoun replaced by its entity's name.

        min_confidence: leave a pronoun whose name is less likely than this to be right.
        descriptions: also replace phrases such as "the company".
        first_person: also replace "I" and "you".
        annotate: keep the pronoun, and add the name in brackets. This works in any language.
        """
        changes = self.replacements(
            min_confidence=min_confidence,
            descriptions=descriptions,
            first_person=first_person,
            annotate=annotate,
        )
        return apply(self.text, changes, 0, len(self.text))

    def chunks(
        self,
        max_words: int = MAX_WORDS,
        *,
        spans: Iterable[tuple[int, int]] | None = None,
        names: str | None = None,
        min_confidence: float = MIN_CONFIDENCE,
        first_person: bool = False,
        annotate: bool = False,
    ) -> list[Chunk]:
        """Passages for retrieval, each with the names of the entities that it mentions.

        They are cut between paragraphs, else sentences, unless `spans` gives (start_char,
        end_char) for each.

        names: "before" lists them above the unchanged passage. "inside" puts each in place of its
            first pronoun, as the other options say. The default is "before", or "both" where
            one of those options is given.
        """
        if not isinstance(max_words, int) or max_words < 1:
            raise InputError("max_words must be a whole number above 0. For own cuts, use spans=.")
        if names not in (None, *PLACES_OF_NAMES):
            raise InputError(f"names must be 'before', 'inside' or 'both', and not {names!r}.")
        is_worded = first_person or annotate or min_confidence != MIN_CONFIDENCE
        names = names or ("both" if is_worded else "before")
        document, annotate = self._document, annotate or self.language != "en"
        wording = RewriteOptions(min_confidence, first_person=first_person, annotate=annotate)
        rewriter = None if names == "before" else Rewriter(self._namer, wording)
        language = None if names == "inside" else self.language
        spans = cut(document, max_words) if spans is None else spans
        return list(chunks_of(document, spans, self.entities, self.named_once, rewriter, language))

    def to_dict(self) -> dict[str, Any]:
        """The fields of a jsonlines row, less `doc_key`."""
        mentions = [entity.mentions for entity in self.entities]
        return {
            "text": self.text,
            "sentences": self.sentences,
            "clusters": [[[m.first_token, m.last_token] for m in own] for own in mentions],
            "char_clusters": [[[m.start_char, m.end_char] for m in own] for own in mentions],
            "names": [entity.name for entity in self.entities],
            "types": [entity.type for entity in self.entities],
            "aliases": [list(entity.aliases) for entity in self.entities],
            "named_once": [
                {
                    "name": entity.name,
                    "type": entity.type,
                    "span": [own.start_char, own.end_char],
                    "tokens": [own.first_token, own.last_token],
                }
                for entity in self.named_once
                for own in entity.mentions
            ],
            "quotations": [
                {"span": [own.start_char, own.end_char], "speaker": speaker}
                for own, speaker in zip(self.quotations, self._speakers, strict=True)
            ],
            "confidences": [[m.confidence for m in own] for own in mentions],
        } | ({} if self._dropped is None else {"zeros": self._zero_rows(self._dropped)})

    def _zero_rows(self, dropped: Iterable[Dropped]) -> list[dict[str, Any]]:
        return [
            {
                "span": [zero.start_char, zero.end_char],
                "governor": zero.governor,
                "relation": zero.relation,
                "cluster": self._cluster_of(own.partner),
                "chain": zero.chain,
                "confidence": zero.confidence,
            }
            for zero, own in zip(self.zeros, dropped, strict=True)
        ]

    def _repr_html_(self) -> str:
        from fairseq_coref.writing.views.html import notebook_frame

        return notebook_frame(self, self.language)

    def __repr__(self) -> str:
        excerpt = self.text[:60] + ("..." if len(self.text) > 60 else "")
        return f"<Document {excerpt!r}, {len(self.entities)} entities>"
