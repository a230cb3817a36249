"""What a model might predict, written as `[Ana]1 lost [[her]1 keys]`."""

import re
from dataclasses import replace

from fairseq_coref.core.document import Mention
from fairseq_coref.resolving.grammar import with_grammar
from fairseq_coref.settling.settling import settle
from fairseq_coref.text.intake import take_in
from fairseq_coref.text.raw import TextSplitter

SPLITTER = TextSplitter()
SURE, RUNNER_UP = 0.9, 0.08


def predicted(marked, has_doubts=True, language="en", kind=None):
    """Each mention points to the last of its entity, and after `]1/2` a little to entity 2."""
    text, opened, found = "", [], []
    for match in re.finditer(r"\[|\](\d*)(?:/(\d+))?|[^\[\]]+", marked):
        if match[0] == "[":
            opened.append(len(text))
        elif match[0].startswith("]"):
            found.append((opened.pop(), len(text), match[1] or match.start(), match[2]))
        else:
            text += match[0]
    document = with_grammar(replace(take_in("text", text, SPLITTER), language=language), language)
    starts, ends = ({own[side]: n for n, own in enumerate(document.offsets)} for side in (0, 1))
    entities, latest, antecedents = {}, {}, []
    for number, (start, end, key, other) in enumerate(sorted(found, key=lambda m: (m[0], -m[1]))):
        links = [(latest[k], p) for k, p in ((key, SURE), (other, RUNNER_UP)) if k in latest]
        confidence = SURE if key in latest else 1 - sum(share for _, share in links)
        mention = Mention(starts[start], ends[end], confidence=confidence if has_doubts else None)
        entities.setdefault(key, []).append(mention._replace(kind=kind))
        antecedents.append(tuple(links))
        if not any(own[0] == start and own[1] < end and own[2] == key for own in found):
            latest[key] = number  # a mention does not point to one around it
    document = document.with_entities(entities.values())
    return replace(document, antecedents=tuple(antecedents)) if has_doubts else document


def texts(document):
    return [[document.text_of(mention) for mention in own] for own in document.entities]


def settled(marked, has_doubts=True, language="en", **options):
    return texts(settle(predicted(marked, has_doubts, language), **options))
