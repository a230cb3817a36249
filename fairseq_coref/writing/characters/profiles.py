"""The words that a text uses of a character, read off its trees."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from fairseq_coref.core.document import Entity, kind_of
from fairseq_coref.settling.naming import Namer, equated
from fairseq_coref.settling.persons import is_person
from fairseq_coref.text.english import people
from fairseq_coref.text.tree import SUBJECTS, Tree

_SURE = 0.7  # of a link, for its sentence to count
_NEGATIONS = frozenset("not n't never no".split())
_UNDERGOING = "obj", "iobj", "nsubj:pass"


@dataclass(frozen=True)
class Use:
    word: str  # in lower case
    count: int
    places: tuple[tuple[int, int], ...]  # (start_char, end_char)


@dataclass(frozen=True)
class Profile:
    """Each list has its commonest word first."""

    name: str
    aliases: tuple[str, ...]
    pronouns: tuple[Use, ...]
    does: tuple[Use, ...]
    undergoes: tuple[Use, ...]
    has: tuple[Use, ...]
    is_: tuple[Use, ...]

    @property
    def words(self) -> dict[str, tuple[Use, ...]]:
        return {"does": self.does, "undergoes": self.undergoes, "has": self.has, "is": self.is_}

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "aliases": list(self.aliases)} | {
            role: [vars(use) | {"places": list(map(list, use.places))} for use in uses]
            for role, uses in ({"pronouns": self.pronouns} | self.words).items()
        }


def is_character(namer: Namer, entity: Entity, speaks: bool) -> bool:
    """One person. A chain of pronouns alone counts only if it speaks, as a narrator does."""
    text = namer.text
    if not (is_person(text, entity) or (speaks and not kind_of(entity))):
        return False
    if namer.given_name(entity):
        return True
    if (name := namer.best_name(entity)) is None:
        return speaks and text.of(entity[0]).pronoun not in people.WE | people.THEY
    is_noun = not text.is_parsed or bool(name.name) or text.is_noun(name.head)
    return is_noun and not text.is_plural(name, kind_of(entity))


def profile_of(namer: Namer, entity: Entity, name: str, aliases: tuple[str, ...]) -> Profile:
    text, found = namer.text, defaultdict(set)
    sure = (own for own in entity[1:] if own.confidence is None or own.confidence >= _SURE)
    for wording in map(text.of, [entity[0], *sure]):
        # Anyone is "I" when they speak, so only the third person tells of the character.
        if wording.pronoun and text.pronouns.is_third_person(wording.pronoun, may_be_name=False):
            found["pronouns"].add(wording.head)
        for role, word in roles_of(text, wording.head):
            found[role].add(word)
    roles = "pronouns", "does", "undergoes", "has", "is"
    return Profile(name, aliases, *(_uses(text, found[role]) for role in roles))


def _uses(text: Tree, positions: Iterable[int]) -> tuple[Use, ...]:
    places = defaultdict(list)
    for position in sorted(positions):
        places[text.lower[position]].append(text.document.offsets[position])
    uses = (Use(word, len(own), tuple(own)) for word, own in places.items())
    return tuple(sorted(uses, key=lambda use: -use.count))


def roles_of(tree: Tree, head: int) -> Iterator[tuple[str, int]]:
    """What its sentence says of the phrase with this head. What is denied is left out."""
    for role, word in _said_of(tree, head):
        if _NEGATIONS.isdisjoint(tree.lower[own] for own in tree.children(word, "advmod", "det")):
            yield role, word


def _said_of(tree: Tree, head: int) -> Iterator[tuple[str, int]]:
    qualities = [*tree.children(head, "amod"), *equated(tree, head)]
    yield from (("is", own) for own in qualities if tree.tags[own] in ("JJ", "JJR", "JJS", "NN"))
    clauses = tree.children(head, "acl:relcl")
    relatives = [i for own in clauses for i in tree.children(own) if tree.tags[i] == "WP"]
    # Of "Ana and Tom left", the tree makes only Ana the subject.
    for word in tree.parents[head] if tree.relations[head] == "conj" else head, *relatives:
        relation, parent = tree.relations[word], tree.parents[word]
        if relation == "nmod:poss" and tree.tags[parent] in ("NN", "NNS"):
            yield "has", parent
        elif relation in SUBJECTS:
            joined = (
                own for own in tree.children(parent, "conj") if not tree.children(own, *SUBJECTS)
            )
            for predicate in parent, *joined:
                yield from _predicated(tree, predicate, parent)
        elif relation in (*_UNDERGOING, "obl:agent") and tree.tags[parent].startswith("VB"):
            yield "does" if relation == "obl:agent" else "undergoes", parent


def _predicated(tree: Tree, word: int, first: int) -> Iterator[tuple[str, int]]:
    tag = tree.tags[word]
    if tag.startswith("VB"):
        is_passive = tag == "VBN" and (
            tree.children(word, "aux:pass") or tree.children(first, "nsubj:pass")
        )
        yield "undergoes" if is_passive else "does", word
    elif tag.startswith("JJ") and tree.children(first, "cop") and not tree.children(word, "case"):
        yield "is", word
