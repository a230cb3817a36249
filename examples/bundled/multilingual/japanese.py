"""Give a Japanese corpus the words and sentences that its raw text would get."""

from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate

from fairseq_coref.core.cuts import cut_at
from fairseq_coref.core.document import Document, Mention
from fairseq_coref.core.zeros import is_zero, with_empty_nodes
from fairseq_coref.formats.conllu import empty_nodes_of
from fairseq_coref.text.intake import take_in
from fairseq_coref.text.raw import splitter_of


def as_raw_text(gold: Document) -> Document:
    """With its entities and zeros. A mention's head is its last word, as in the corpus."""
    spelled = ["" if word.is_empty else "".join(word.text.split()) for word in gold.words]
    starts = list(accumulate(map(len, spelled), initial=0))
    overt = (mention for mention in gold.mentions if not is_zero(mention, gold))
    edges = sorted({starts[edge] for own in overt for edge in (own.start, own.end + 1)})
    cut = cut_at(take_in(gold.name, "".join(spelled), splitter_of("ja")), edges)

    def word_at(document: Document, character: int) -> int:
        """An empty node holds no character, so it is never the one."""
        return bisect_right(document.offsets, character, key=lambda own: own[1])

    nodes = sorted(empty_nodes_of(gold), key=lambda node: node.governor)
    raw = with_empty_nodes(cut, [(word_at(cut, starts[n.governor]), n.relation) for n in nodes])
    zeros = {old.position: new.position for old, new in zip(nodes, raw.empty_nodes, strict=True)}

    def moved(mention: Mention) -> Mention:
        if is_zero(mention, gold):
            return Mention(zeros[mention.start], zeros[mention.start])
        last = word_at(raw, starts[mention.end + 1] - 1)
        return Mention(word_at(raw, starts[mention.start]), last, head=last)

    return replace(raw, name=f"{gold.name}-raw").with_entities(map(moved, e) for e in gold.entities)
