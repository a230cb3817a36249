"""Settle a predicted document: its names, its voices, and then all that hangs on them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from fairseq_coref.core.document import Document, Mention, Quotation
from fairseq_coref.settling.cast import Cast
from fairseq_coref.settling.certainties import Certainties, narrators
from fairseq_coref.settling.decoding import Decoding, decode
from fairseq_coref.settling.gathering import gather
from fairseq_coref.settling.identity import Anchors, Identity
from fairseq_coref.settling.reading import Reading
from fairseq_coref.settling.speech import unparsed
from fairseq_coref.settling.speech.attribution import Voices, attribute
from fairseq_coref.settling.speech.dashes import with_dashed_speech
from fairseq_coref.settling.speech.tags import find_speech, unmarked_speakers
from fairseq_coref.settling.speech.transcripts import settle_you
from fairseq_coref.settling.speech.utterances import Utterance, read_utterances
from fairseq_coref.settling.spotting import capitalised_runs, missed_names
from fairseq_coref.settling.statements import stated_spans
from fairseq_coref.settling.unparsed_names import UnparsedWordings
from fairseq_coref.settling.wordings import Span, Wordings
from fairseq_coref.text.quotations import find_quotations


def settle(document: Document, cast: Cast = (), given_mentions: bool = False) -> Document:
    """With its quotations, and their speakers. Mentions are added, unless they were given."""
    document = with_quotations(document)
    if linked := link(document, cast, given_mentions):
        return _written(*linked[:2], attribute(*linked))
    return document


def with_quotations(document: Document) -> Document:
    marked = find_quotations(document)
    find_more = with_dashed_speech if document.grammar else unparsed.with_dashed_speech
    return replace(document, quotations=find_more(document, marked))


def link(
    document: Document, cast: Cast = (), given_mentions: bool = False
) -> tuple[Reading, Decoding, list[Utterance]] | None:
    """All but who speaks its quotations. None if there is nothing to settle."""
    text = Wordings(document) if document.grammar else UnparsedWordings(document)
    is_english = text.is_parsed
    by_grammar = is_english and bool(document.antecedents)
    known = Certainties(text, cast)
    speech = list((find_speech if is_english else unparsed.find_speech)(text))
    if not (document.antecedents or known.spans or speech):
        return None
    needed = {*known.spans, *(unmarked_speakers(text, speech) if by_grammar else ())}
    likely = _likely_spans(text) if by_grammar else []
    likely += known.second_persons() if is_english else ()
    reading = Reading(text, () if given_mentions else _missing(text, needed, likely))
    utterances = read_utterances(reading, speech)
    certain = known.by_mention(reading)
    if document.antecedents:
        certain |= narrators(reading) if speech else {}
        anchors = gather(reading, certain, known.identities, utterances)
    else:
        anchors = Anchors({number: (identity,) for number, identity in certain.items()}, certain)
    decoding = decode(reading, anchors)
    if is_english or document.antecedents:
        settle_you(reading, decoding, known)
    return reading, decoding, utterances


def _likely_spans(text: Wordings) -> list[Span]:
    runs = list(capitalised_runs(text))
    return [*missed_names(text, runs), *stated_spans(text, runs)]


def _missing(text: Wordings, certain: set[Span], likely: Iterable[Span]) -> set[Span]:
    """Those that are no mention's core. A guess must keep clear of their edges, and of others."""
    mentions = text.document.mentions
    found = {span for own in mentions for span in (own[:2], text.of(own).core)}
    starts = {mention.start for mention in mentions}
    ends = {mention.end for mention in mentions}
    guessed, taken = set(), {i for start, end in certain for i in range(start, end + 1)}
    for start, end in sorted(likely, key=lambda span: (span[0], -span[1])):
        words = range(start, end + 1)
        if starts.isdisjoint(words) and ends.isdisjoint(words) and taken.isdisjoint(words):
            guessed.add((start, end))
            taken.update(words)
    return (guessed | certain) - found


def _written(reading: Reading, decoding: Decoding, voices: Mapping[Quotation, Voices]) -> Document:
    entities: dict[Identity, list[Mention]] = defaultdict(list)
    for mention, owner, share in zip(
        reading.mentions, decoding.owners, decoding.confidences, strict=True
    ):
        entities[owner].append(
            mention._replace(confidence=share) if reading.has_doubts else mention
        )
    firsts: dict[Identity | None, Mention] = {
        owner: entity[0] for owner, entity in entities.items()
    }
    document = reading.document
    return replace(
        document.with_entities(entities.values()),
        antecedents=tuple(reading.antecedents) if reading.has_doubts else (),
        quotations=tuple(
            Quotation(own.start, own.end, *(firsts.get(who) for who in voices.get(own, ())))
            for own in document.quotations
        ),
        labels=tuple(
            (entity[0], label)
            for owner, entity in entities.items()
            if (label := _label(reading.text, owner, entity))
        ),
    )


def _label(text: Wordings, owner: Identity, entity: list[Mention]) -> str | None:
    """A cast's name holds, as a full name does. "BEN" gives way to a "Ben" in the text."""
    if not owner.label or owner.is_cast or (owner.label.istitle() and " " in owner.label):
        return owner.label
    cores = (own.core for own in map(text.of, entity) if own.name)
    if any(not text.words[core[0]].isupper() for core in cores):
        return None
    return owner.label.title() if owner.label.isupper() and len(owner.label) > 2 else owner.label
