"""How often resolved text names the right entity, and how many pronouns it replaces.

python benchmarks/english/replacements.py KEY.conllu [MODEL]

The model reads the key's raw text, from its `# text` and `# newpar` lines. A replacement is right
if the key has its pronoun and its name in one entity. A name is the key's mention with the same
head word and, of several, the one that fits best. Anything that the key lacks is wrong.
"""

import sys
from bisect import bisect_right
from collections import Counter
from pathlib import Path

from raw_text import raw_text

from fairseq_coref import Resolver
from fairseq_coref.core.document import Document, Mention
from fairseq_coref.core.heads import head_of
from fairseq_coref.formats import read_corpus
from fairseq_coref.settling.naming import Namer
from fairseq_coref.text.english import closed
from fairseq_coref.writing.resolved.rewriting import MIN_CONFIDENCE, RewriteOptions, Rewriter

PRONOUNS = closed.SUBJECTS_AND_OBJECTS | closed.POSSESSIVES


def word_starts(key: Document, text: str) -> list[int]:
    starts, end = [], 0
    for word in key.words:
        start = -1 if word.is_empty else text.find(word.text, end, end + len(word.text) + 20)
        starts.append(max(start, end))
        end = end if start < 0 else start + len(word.text)
    return starts


def verdicts(key: Document, document: Document, wording: RewriteOptions):
    """For each replacement, its target and whether it is right."""
    starts = word_starts(key, document.text)
    by_head = {}
    for number, entity in enumerate(key.entities):
        for mention in entity:
            head = head_of(mention._replace(head=None), key)
            by_head.setdefault(head, []).append((mention, number))

    def entity_of(own: Mention) -> int | None:
        first, end = document.characters(own)
        span = Mention(bisect_right(starts, first) - 1, bisect_right(starts, end - 1) - 1)
        found = by_head.get(head_of(span, key), [])
        apart = [(len({*mention.positions} ^ {*span.positions}), n) for mention, n in found]
        return min(apart)[1] if apart else None

    for target, _ in Rewriter(Namer(document), wording).changes():
        entity = entity_of(target.mention)
        if isinstance(target.name, str):  # a speaker's label, which is no mention in the key
            own = key.entities[entity] if entity is not None else ()
            names = {key.words[i].text.lower() for mention in own for i in mention.positions}
            yield target, target.name.split()[-1].lower() in names
        else:
            yield target, entity is not None and entity == entity_of(target.name.short)


def report(keys: list[Document], documents: list[Document]) -> None:
    every = sum(word.text.lower() in PRONOUNS for key in keys for word in key.words)
    named = 0
    for key in keys:
        for entity in key.entities:
            words = [key.words[m.start].text.lower() if m.start == m.end else "" for m in entity]
            if not set(words) <= closed.PRONOUNS:
                named += sum(word in PRONOUNS for word in words)
    print(f"{every} third-person pronouns, {named} of them in an entity with a name or description")
    for confidence in 0.0, 0.5, MIN_CONFIDENCE, 0.9:
        pairs = zip(keys, documents, strict=True)
        counts = Counter(
            right for own in pairs for _, right in verdicts(*own, RewriteOptions(confidence))
        )
        made = counts.total()
        print(
            f"min_confidence {confidence}: {counts[True] / max(1, made):.1%} of {made} right; "
            f"{made / every:.1%} of all pronouns replaced, {made / named:.1%} of the named"
        )


if __name__ == "__main__":
    gold = read_corpus(Path(sys.argv[1]))
    resolved = Resolver.load(*sys.argv[2:3]).pipe(map(raw_text, gold))
    report(gold, [result._document for result in resolved])
