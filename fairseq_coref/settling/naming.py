"""Choose the words that name an entity best."""

from collections import Counter
from collections.abc import Iterator

from fairseq_coref.core.document import Document, Entity, Mention
from fairseq_coref.settling.names import Name
from fairseq_coref.settling.persons import is_person
from fairseq_coref.settling.spelling import spelled
from fairseq_coref.settling.wordings import Wording, Wordings
from fairseq_coref.text.english import closed
from fairseq_coref.text.tree import SUBJECTS, Tree

Named = tuple[Mention, Wording]

_MANY = 50
_INTRODUCTION = 10  # mentions, within which the text says who someone is


class Namer:
    def __init__(self, document: Document) -> None:
        self.document, self.text = document, Wordings(document)
        self._labels = {mention.span: label for mention, label in document.labels}

    def name(self, entity: Entity) -> str:
        """A contract's party is named by the company, though its defined term is commoner."""
        if given := self.given_name(entity):
            return given
        names = [name for _, name in self.proper_names(entity)]
        terms = {own.name for own in names if self._is_defined_term(own)}
        best = self._usual([own for own in names if own.name not in terms], entity)
        best = best or self.best_name(entity)
        return spelled(self.document, (best or self.text.of(entity[0])).short)

    def given_name(self, entity: Entity) -> str | None:
        """Its name in the cast, or as a speaker whom the text names no better."""
        return next(filter(None, (self._labels.get(mention.span) for mention in entity)), None)

    def best_name(self, entity: Entity) -> Wording | None:
        """What stands for it in a sentence: its usual name, else its first description."""
        if name := self._usual([name for _, name in self.proper_names(entity)], entity):
            return name
        wordings = list(map(self.text.of, entity))
        pronouns = {own.head for own in wordings if own.pronoun}
        # "a man with his dog" cannot stand for "his".
        fitting = [w for w in wordings if not w.pronoun and pronouns.isdisjoint(w.short.positions)]
        return min(fitting, key=lambda own: not self.text.is_noun(own.head), default=None)

    def _usual(self, names: list[Wording], entity: Entity) -> Wording | None:
        """Not shouted, and with its article if it mostly has one."""
        if not names:
            return None
        forms = _commonest(names, is_person(self.text, entity))
        has_article = 2 * sum(own.has_article for own in forms) >= len(forms)
        words = self.text.words
        return min(forms, key=lambda w: (words[w.core[1]].isupper(), w.has_article != has_article))

    def proper_names(self, entity: Entity) -> list[Named]:
        """Each with the mention that is it or, if none is, that it is said of."""
        own = [(mention, wording) for mention in entity if (wording := self.text.of(mention)).name]
        # "The CFO" is written like a name, and gives way to one.
        if all(wording.has_article and mention.kind == "person" for mention, wording in own):
            said = [(m, name) for m in entity[:_INTRODUCTION] for name in self._said_of(m)]
            own = said or own
        return self._with_own_apostrophe(own)

    def _with_own_apostrophe(self, names: list[Named]) -> list[Named]:
        """The 's is part of a name that always has it, even as a subject: "Moody's said"."""
        text = self.text
        has_it = all(text.at(m.end) == "'s" and own.short.end == m.end - 1 for m, own in names)
        if not (has_it and any(text.relations[own.head] in SUBJECTS for _, own in names)):
            return names
        return [(m, own._replace(short=own.short._replace(end=m.end))) for m, own in names]

    def _said_of(self, mention: Mention) -> Iterator[Wording]:
        """Predicates and appositions, which the `ontonotes` scheme leaves out of an entity."""
        text, wording = self.text, self.text.of(mention)
        if wording.pronoun in closed.VAGUE or text.tags[wording.head] in ("NNS", "NNPS", "PRP$"):
            return
        for head in filter(text.is_proper, equated(text, wording.head)):
            phrase = sorted(own for own in _phrase(text, head) if own != wording.head)
            own = text.of(Mention(phrase[0], phrase[-1], kind=mention.kind))
            is_office = mention.kind == "person" and (
                own.has_article or text.children(head, "nmod")
            )
            if own.name and own.head == head and not is_office:
                yield own

    def _is_defined_term(self, wording: Wording) -> bool:
        start, end = wording.core
        return (
            self.text.at(start - 1) == self.text.at(end + 1) == '"' and self.text.at(end + 2) == ")"
        )

    def aliases(self, entity: Entity) -> tuple[str, ...]:
        """Its proper names, commonest first. Those that differ only in case count as one."""
        counts = Counter(spelled(self.document, own.short) for _, own in self.proper_names(entity))
        usual = {name.upper(): name for name in sorted(counts, key=_case) if not name.isupper()}
        for name in list(counts):
            if (its := usual.get(name.upper(), name)) != name:
                counts[its] += counts.pop(name)
        return tuple(name for name, _ in counts.most_common())


def _case(name: str) -> tuple[bool, bool]:
    """The last in this order is as the middle of a sentence would have it."""
    return not name.islower(), not name.startswith("The ")


def equated(text: Tree, head: int) -> Iterator[int]:
    """The heads of the phrases that its sentence says are the same thing."""
    parent, relation = text.parents[head], text.relations[head]
    yield from text.children(head, "appos")
    is_subject = relation in SUBJECTS and _is_plain_predicate(text, parent)
    if parent != head and (relation == "appos" or is_subject):
        yield parent
    if _is_plain_predicate(text, head):
        yield from text.children(head, *SUBJECTS)


def _is_plain_predicate(text: Tree, word: int) -> bool:
    """Not "is in Leeds", "is not Ana", "may be Ana", "is Ana's" or "is he Ana?"."""
    own = text.children(word)
    is_hedged = any(
        text.relations[i] in ("case", "mark")
        or text.tags[i] == "MD"
        or text.lower[i] in closed.DOUBTS
        for i in own
    )
    return bool(text.children(word, "cop")) and not is_hedged


def _phrase(text: Wordings, head: int) -> Iterator[int]:
    yield head
    for part in text.children(
        head, "det", "compound", "amod", "flat", "nmod", "nmod:desc", "nummod"
    ):
        yield from text.below(part)


def _commonest(names: list[Wording], is_a_person: bool) -> list[Wording]:
    """Those of the commonest name, in its fullest form.

    A thing's full name is the one that introduces it.
    """
    forms: dict[Name, list[Wording]] = {}
    for own in names:
        assert own.name
        forms.setdefault(own.name, []).append(own)
    uses = Counter(word for own in names if own.name for word in set(own.name.words))
    usual = max(forms, key=lambda name: (max(map(uses.__getitem__, name.words)), len(forms[name])))
    least = 1 + (len(forms[usual]) >= _MANY)  # among many, a form seen once is more often a slip
    fuller = [
        name
        for name, own in forms.items()
        if set(usual.words) <= set(name.words)
        and len(own) >= least
        and (is_a_person or own[0].head <= forms[usual][0].head)
    ]
    longest = 2 if is_a_person else 3  # middle names add nothing
    best = max(
        fuller,
        key=lambda name: (
            min(longest, len(name.words)),
            name.title == usual.title,
            len(forms[name]),
        ),
    )
    return forms[best]
