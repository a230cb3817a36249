"""Documents for tests: written out as words and tags, or drawn by Hypothesis."""

from hypothesis import strategies as st

from fairseq_coref.core.document import Document, Mention, Word, in_order
from fairseq_coref.core.tags import decode_tags, without_interleaved

AWKWARD_WORDS = [
    *"<s> </s> <unk> <pad> [SEP] _ - # @@ a@@ | (1) 1) { * 7 begin document %20 </w> é 🙂".split(),
    *["New York", "a\u00a0b", "a\u2028b", "\x97", "#fairseq:overwrite"],
]


def document(text, tags=None, name="story", **fields):
    """Sentences are separated by ` / `."""
    sentences = tuple(tuple(map(Word, sentence.split())) for sentence in text.split(" / "))
    return Document(name, sentences, decode_tags((tags or "").split())[0], **fields)


def spans(document):
    return [[(mention.start, mention.end) for mention in entity] for entity in document.entities]


def texts(document):
    return [[word.text for word in sentence] for sentence in document.sentences]


@st.composite
def entities_over(draw, length, bracketable=True):
    positions = st.integers(0, length - 1)
    chosen = draw(st.sets(st.tuples(positions, positions).map(sorted).map(tuple), max_size=10))
    groups = {}
    for start, end in sorted(chosen):
        groups.setdefault(draw(st.integers(0, 3)), []).append(Mention(start, end))
    return in_order(map(without_interleaved, groups.values()) if bracketable else groups.values())


@st.composite
def documents(draw, name="story"):
    sentence = st.lists(st.sampled_from(AWKWARD_WORDS).map(Word), min_size=1, max_size=5)
    sentences = tuple(draw(st.lists(sentence.map(tuple), min_size=1, max_size=4)))
    entities = draw(entities_over(sum(map(len, sentences))))
    return Document(name, sentences, entities, part=draw(st.integers(0, 1)))


def conllu(*rows):
    """Rows of id, form, head and misc between spaces; comments and blank lines as they are."""
    lines = []
    for row in rows:
        if row and not row.startswith("#"):
            node, form, head, misc = row.split()
            relation = "_" if head == "_" else "dep"
            row = "\t".join([node, form, "_", "_", "_", "_", head, relation, "_", misc])
        lines.append(row)
    return "\n".join(lines) + "\n\n"


# A zero mention, a discontinuous one, a head that is not the tree's, and a multiword token.
RICH_CONLLU = conllu(
    "# newdoc id = rich",
    "# global.Entity = eid-etype-head-other",
    "# sent_id = rich-1",
    "# speaker = Ana",
    "1 A 2 Entity=(e1[1/2]-thing-1",
    "2 letter 3 Entity=e1[1/2])",
    "3 came 0 _",
    "4-5 del _ _",
    "4 de 6 Entity=(e1[2/2]-thing-1",
    "5 el 6 Entity=(e2-place-2",
    "6 port 2 Entity=e2)e1[2/2])|SpaceAfter=No",
    "",
    "# sent_id = rich-2",
    "0.1 it _ Bridge=e2<e1|Entity=(e1-thing-1)",
    "1 Smelled 0 _",
    "2 there 1 Entity=(e2-place-1)",
)
