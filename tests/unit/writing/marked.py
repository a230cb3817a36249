"""Resolved documents from text with its mentions marked: `{1 Ana} lost {1 her} keys.`"""

import re
from dataclasses import replace

from fairseq_coref.core.document import Mention
from fairseq_coref.resolving.results import Document
from fairseq_coref.text.given import Written
from fairseq_coref.text.intake import take_in
from fairseq_coref.text.quotations import find_quotations
from fairseq_coref.text.raw import TextSplitter


def marked(source, confidence=0.95, language="en", markup=None):
    text, opened, spans = "", [], []
    for part in re.split(r"(\{\d+ |\})", source):
        if re.fullmatch(r"\{\d+ ", part):
            opened.append((part, len(text)))
        elif part == "}":
            spans.append((*opened.pop(), len(text)))
        else:
            text += part
    document = take_in("text", Written(text, markup), TextSplitter(language))
    starts, ends = ([own[side] for own in document.offsets] for side in (0, 1))
    entities = {}
    for number, start, end in spans:
        mention = Mention(starts.index(start), ends.index(end), confidence=confidence)
        entities.setdefault(number, []).append(mention)
    document = replace(document, quotations=find_quotations(document))
    return Document(document.with_entities(entities.values()).without_singletons(), language)
