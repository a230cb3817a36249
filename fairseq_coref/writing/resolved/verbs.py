"""The verbs of a pronoun that a name replaces: their contractions, and their agreement."""

import re
from collections.abc import Iterator

from fairseq_coref.text.english import closed
from fairseq_coref.text.tree import AUXILIARIES, SUBJECTS, Tree

_IN_FULL = {"'ll": "will", "'re": "are", "'ve": "have", "'m": "am"}
_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
_ALSO_PAST = frozenset("put cut set let hit hurt read shut quit cost spread split".split())
# The tagger may take any of these for a present tense.
_UNCHANGING = (_ALSO_PAST | closed.AUXILIARIES | {"be", "got", "'d", "'ll"}) - _SINGULAR.keys()
_ALSO_PARTICIPLES = _ALSO_PAST | {"come", "become", "run"}


def in_full(tree: Tree, clitic: int) -> str | None:
    """None for a 'd that could be either of its two verbs."""
    word, parent = tree.lower[clitic], tree.parents[clitic]
    if word in _IN_FULL:
        return _IN_FULL[word]
    later = (own for own in tree.children(parent, *AUXILIARIES) if own > clitic)
    verb = next(later, parent) if tree.relations[clitic] in AUXILIARIES else clitic
    is_perfect = tree.tags[verb] in ("VBN", "VBD") or tree.at(clitic + 1) == "better"
    if word == "'d":
        return None if tree.lower[verb] in _ALSO_PARTICIPLES else "had" if is_perfect else "would"
    return "has" if is_perfect and (tree.relations[clitic] == "aux" or verb != parent) else "is"


def singular(verb: str) -> str:
    if verb in _SINGULAR:
        return _SINGULAR[verb]
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search("(s|x|z|ch|sh|[^o]o)$", verb) else "s")


def agreeing(tree: Tree, subject: int) -> Iterator[int]:
    """The verbs in the present tense, and "were", that agree with this word alone."""
    if tree.relations[subject] not in SUBJECTS or tree.children(subject, "conj"):
        return
    first = tree.parents[subject]
    is_bare = tree.finite_verb(first) == first and not tree.children(first, "xcomp", "mark")
    joined = (own for own in tree.children(first, "conj") if not tree.children(own, *SUBJECTS))
    for verb in map(tree.finite_verb, [first, *joined]):
        # With no auxiliary before it, a bare verb can only be in the present.
        is_present = tree.tags[verb] == "VBP" or (tree.tags[verb] == "VB" and is_bare)
        if tree.lower[verb] in _SINGULAR or tree.lower[verb] in _IN_FULL:
            is_present |= tree.tags[verb] != "VB"
        if is_present and tree.lower[verb] not in _UNCHANGING:
            yield verb
