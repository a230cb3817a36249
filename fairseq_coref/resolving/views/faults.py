"""A resolved document's mistakes against a key, placed in its text."""

from collections.abc import Mapping
from dataclasses import replace

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.resolving.views.html import Fault
from fairseq_coref.scoring.mistakes import find_mistakes
from fairseq_coref.scoring.pairing import pair_documents
from fairseq_coref.scoring.scores import score
from fairseq_coref.scoring.settings import Settings

_LABELS = {
    "missed_mentions": ("missed", "in the key, but not found"),
    "extra_mentions": ("extra", "found, but not in the key"),
    "wrong_boundaries": ("boundary", "the key has"),
    "split_entities": ("split", "should be one entity with"),
    "fused_entities": ("fused", "should be apart from"),
}


def find_faults(key: Mapping[str, Document], response: Document) -> tuple[list[Fault], float]:
    """The faults, and the CoNLL F1. A key of one document serves whatever the input is called."""
    gold = key.get(response.key) or (next(iter(key.values())) if len(key) == 1 else None)
    if gold is None:
        raise InputError(f"{response.place()}: --key has no document {response.key!r}.")
    gold = replace(Omissions().drop_empty_nodes(gold), name=response.name, part=response.part)
    pairs, settings = (
        pair_documents([gold], [response]),
        Settings(singletons=response.keeps_singletons),
    )
    faults = []
    for kind, mistakes in find_mistakes(pairs, settings).items():
        label, note = _LABELS[kind]
        for mistake in mistakes:
            mentions = [sighting.mention for sighting in mistake.sightings]
            here, *other = reversed(mentions) if kind == "wrong_boundaries" else mentions
            about = "".join(f' "{response.text_of(mention)}"' for mention in other)
            faults.append(Fault(label, *response.characters(here), note + about))
    return faults, score(pairs, settings)["conll"]
