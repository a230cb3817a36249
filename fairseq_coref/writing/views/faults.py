"""A resolved document's mistakes against a key, placed in its text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from fairseq_coref.core.document import Document, Entity, Mention
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.scoring.mistakes import Mistake, find_mistakes
from fairseq_coref.scoring.pairing import pair_documents
from fairseq_coref.scoring.scores import score
from fairseq_coref.scoring.settings import Settings
from fairseq_coref.settling.naming import Namer
from fairseq_coref.writing.views.html import Comparison, Fault, shortened


def find_faults(key: Mapping[str, Document], response: Document) -> tuple[Comparison, float]:
    """The faults, and the CoNLL F1. A key of one document serves whatever the input is called."""
    gold = key.get(response.key) or (next(iter(key.values())) if len(key) == 1 else None)
    if gold is None:
        raise InputError(f"{response.place()}: --key has no document {response.key!r}.")
    gold = replace(Omissions().drop_empty_nodes(gold), name=response.name, part=response.part)
    pairs = pair_documents([gold], [response])
    settings = Settings(singletons=response.keeps_singletons)
    sides = _Sides(gold, response)
    mistakes = (mistake for own in find_mistakes(pairs, settings).values() for mistake in own)
    faults = [fault for mistake in mistakes for fault in sides.faults(mistake)]
    in_key = {
        response.characters(m): sides.in_key[m.span]
        for m in response.mentions
        if m.span in sides.in_key
    }
    return Comparison(faults, in_key, sides.key_names), score(pairs, settings)["conll"]


def _told_apart(names: Iterable[str]) -> Iterator[str]:
    """The key's entities show no numbers, so namesakes are counted: "Ana", "Ana (2)"."""
    seen = Counter[str]()
    for name in names:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} ({seen[name]})"


class _Sides:
    """The entities of key and response, each numbered from 1, and what to say of a mistake."""

    def __init__(self, key: Document, response: Document) -> None:
        self.response, self._namer = response, Namer(response)
        self.in_key, self.in_ours = (
            {m.span: n for n, entity in enumerate(side.entities, 1) for m in entity}
            for side in (key, response)
        )
        self.key_names = list(_told_apart(map(self._name, key.entities)))
        self._our_names = list(map(self._name, response.entities))
        self._alone_in_key = {entity[0].span for entity in key.entities if len(entity) == 1}
        self._left_out = {mention.span for mention in response.left_out}

    def faults(self, mistake: Mistake) -> Iterator[Fault]:
        first, last = mistake.sightings[0].mention, mistake.sightings[-1].mention
        place, number = self.response.characters, self.in_key.get(first.span)
        theirs = "The key links it to nothing."
        if number and first.span not in self._alone_in_key:
            whose = "another entity," if mistake.kind == "fused_entities" else "the entity"
            theirs = f"The key has it in {whose} “{self.key_names[number - 1]}”."
        match mistake.kind:
            case "missed_mentions":
                ours = "linked it to nothing" if first.span in self._left_out else "did not find it"
                yield Fault("missed", *place(first), f"We {ours}. {theirs}", number)
            case "extra_mentions":
                yield Fault("extra", *place(first), theirs if number else "The key lacks it.")
            case "wrong_boundaries":
                wording = " ".join(self.response.text_of(first).split())
                note = f"The key's mention is “{wording}”."
                yield Fault("boundary", *place(last), note, number, wording)
            case "split_entities":
                note = (
                    f"{theirs} We put it in {self._ours(first)}, and most of the others in "
                    f"{self._ours(last)}."
                )
                yield from (Fault("split", *place(mention), note) for mention in mistake.part)
            case "fused_entities":
                # Our entity's own name may come from this very mention, and so would say nothing.
                other = self.key_names[self.in_key[last.span] - 1]
                joined = (
                    f"We joined it to the key's “{other}”, in entity {self.in_ours[last.span]}."
                )
                note = f"{joined} {theirs}"
                yield from (Fault("fused", *place(mention), note) for mention in mistake.part)

    def _ours(self, mention: Mention) -> str:
        number = self.in_ours[mention.span]
        return f"entity {number}, “{self._our_names[number - 1]}”"

    def _name(self, entity: Entity) -> str:
        return shortened(self._namer.name(entity))
