"""Who speaks to whom, and who appears with whom, as GraphML, a document at a time."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping
from itertools import groupby, product
from xml.etree.ElementTree import Element, SubElement, tostring

from fairseq_coref.core.document import Mention
from fairseq_coref.core.terminal import printable
from fairseq_coref.settling.cast import spelling
from fairseq_coref.settling.wordings import Wordings
from fairseq_coref.text.english import people

Pair = tuple[int, int]  # of entities, by their numbers in the document

_NOBODY = -1
_NEAR = 30  # mentions, so that a long list of names gives no more than linear work
_KEYS = {
    "node": {"label": "string", "document": "string", "mentions": "int", "quotations": "int"},
    "edge": {"speaks": "int", "together": "int", "weight": "double"},
}
START = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    + "".join(
        f'<key id="{name}" for="{part}" attr.name="{name}" attr.type="{kind}"/>\n'
        for part, keys in _KEYS.items()
        for name, kind in keys.items()
    )
    + '<graph edgedefault="directed">\n'
)
END = "</graph>\n</graphml>\n"


def graphml(text: Wordings, names: Mapping[int, str], document_name: str, first_id: int) -> str:
    """`names` are those of the entities that are characters."""
    document = text.document
    entity_of = {m.span: number for number in names for m in document.entities[number]}
    mentions = [own for own in document.mentions if own.span in entity_of]

    def number_of(mention: Mention | None) -> int:
        return entity_of.get(mention.span, _NOBODY) if mention else _NOBODY

    said = [(number_of(own.speaker), number_of(own.hearer)) for own in document.quotations]
    quotations = Counter(speaker for speaker, _ in said)
    speaks = Counter([*said, *_in_turns(text, mentions, entity_of)])
    together = Counter(_together(text, mentions, entity_of))
    lines = [
        _element(
            "node",
            {"id": first_id + number},
            label=name,
            document=document_name,
            mentions=len(document.entities[number]),
            quotations=quotations[number],
        )
        for number, name in names.items()
    ]
    for pair in sorted(
        own for own in {*speaks, *together} if _NOBODY not in own and len({*own}) > 1
    ):
        ends = dict(zip(("source", "target"), (first_id + own for own in pair), strict=True))
        counts = {"speaks": speaks[pair], "together": together[pair]}
        lines.append(_element("edge", ends, **counts, weight=sum(counts.values())))
    return "".join(lines)


def _together(text: Wordings, mentions: list[Mention], entity_of: Mapping) -> Iterator[Pair]:
    """Each pair both ways, once for a paragraph. A corpus has only sentences."""
    document = text.document
    part_of = text.paragraph_of.__getitem__ if document.paragraph_starts else document.sentence_of
    for _, inside in groupby(mentions, lambda mention: part_of(mention.start)):
        recent, pairs = deque[int](maxlen=_NEAR), set[Pair]()
        for entity in (entity_of[own.span] for own in inside):
            pairs.update(pair for other in recent for pair in ((entity, other), (other, entity)))
            recent.append(entity)
        yield from pairs


def _in_turns(text: Wordings, mentions: list[Mention], entity_of: Mapping) -> Iterator[Pair]:
    """In a transcript, a turn is spoken to whoever is "you" in it."""
    words = text.document.words
    voices: dict[str, Counter[int]] = defaultdict(Counter)
    turns = []
    for speaker, inside in groupby(mentions, lambda mention: words[mention.start].speaker):
        hearers = set()
        for mention in inside if speaker else ():
            pronoun = text.quotation_of[mention.start] is None and text.of(mention).pronoun
            written = "".join(text.words[mention.start : mention.end + 1])
            if pronoun in people.ME or spelling(written) == spelling(str(speaker)):
                voices[str(speaker)][entity_of[mention.span]] += 1
            elif pronoun in people.YOU:
                hearers.add(entity_of[mention.span])
        turns.append((str(speaker), hearers))
    for speaker, hearers in turns:
        yield from product(dict(voices[speaker].most_common(1)), hearers)


def _element(tag: str, ids: Mapping[str, int], **data: object) -> str:
    element = Element(tag, {name: f"n{number}" for name, number in ids.items()})
    for key, value in data.items():
        written = printable(str(value)).translate(dict.fromkeys((0xFFFE, 0xFFFF)))  # not in XML
        SubElement(element, "data", key=key).text = written
    return tostring(element, "unicode") + "\n"
