"""The verbs of a pronoun that a name replaces: their contractions, and their agreement."""

from collections.abc import Iterator

from fairseq_coref.text.english import closed
from fairseq_coref.text.english.lexicon import entry, third_person
from fairseq_coref.writing.resolved.prose import Prose, past_adverbs

_IN_FULL = {"'ll": "will", "'re": "are", "'ve": "have", "'m": "am"}
_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does"}
_ONLY_AFTER_HAS = frozenset(
    "appeared arrived become been begun come died existed fallen got gotten grown had happened "
    "lived remained risen seemed stayed worked".split()
)
_MOSTLY_AFTER_IS = frozenset(
    "allowed based called concerned considered expected interested located married named scared "
    "supposed tired worried".split()
)
_TAKE_A_CLAUSE = frozenset(
    "admit agree assume believe bet doubt expect fear find forget guess hope imagine know mean "
    "realise realize reckon remember say suppose suspect think understand wish".split()
)
_START_A_CLAUSE = frozenset("after as before since than until like".split())
_NEW_CLAUSE = closed.SUBORDINATORS | closed.SUBJECTS - {"it", "you"} | {";", ":", '"'}
_OBJECTS = closed.DETERMINERS | closed.PRONOUNS - {"there", "here"}


def in_full(prose: Prose, clitic: int) -> str | None:
    """None for an 's or a 'd that could be either of its two verbs."""
    word, after = prose.words[clitic], prose.after(clitic)
    if word in _IN_FULL:
        return _IN_FULL[word]
    index = past_adverbs(after)
    verb, own = after[index], entry(after[index])
    if word == "'d":
        if verb in ("better", "best") or own.can_be("VB") != own.can_be("VBN"):
            return "had" if verb in ("better", "best") or own.can_be("VBN") else "would"
        return "would" if verb == "'ve" or "rather" in after[:index] else None
    if verb in _MOSTLY_AFTER_IS or not own.can_be("VBN") or after[index + 1] == "by":
        return "has" if verb in _ONLY_AFTER_HAS else "is"
    return "has" if verb in _ONLY_AFTER_HAS or after[index + 1] in _OBJECTS else None


def singular(verb: str) -> str:
    """Unchanged where it may be past, as "cut" may."""
    if verb in _SINGULAR or verb == "be" or entry(verb).can_be("VBD"):
        return _SINGULAR.get(verb, verb)
    return third_person(verb) if entry(verb).can_be("VB") else verb


def agreeing(prose: Prose, subject: int) -> Iterator[int]:
    """The positions of the verbs that agree with "I", "you" or "they"."""
    before, after = prose.before(subject), prose.after(subject)
    if (auxiliary := _inverted(before, after)) is not None:
        yield subject - 1 - auxiliary
    elif not _is_half_a_subject(prose, subject, before):
        index = _past_aside(after)
        if prose.words[subject] != "you" or _is_subject(before[0], after[index]):
            yield from (subject + 1 + own for own in _coordinated(after, index))


def _inverted(before: list[str], after: list[str]) -> int | None:
    """How far back the verb is, in "Do they know?" and "so are you"."""
    index = int(before[0] in ("n't", "not"))
    if before[index] not in closed.AUXILIARIES or after[0] in closed.CLITICS:
        return None
    opener = before[index + 1]
    is_opened = not opener.isalpha() or opener in closed.SUBORDINATORS | {"nor", "neither"}
    is_asked = "?" in after and opener not in closed.SUBJECTS
    return index if is_opened or is_asked else None


def _is_half_a_subject(prose: Prose, subject: int, before: list[str]) -> bool:
    """As in "Tom and I are", and not in "I called Tom and I am"."""
    if before[0] != "and":
        return False
    starts_clause = not before[2].isalpha() or before[2] in closed.SUBORDINATORS
    return subject in prose.phrase_ends or (starts_clause and subject - 2 in prose.starts)


def _past_aside(after: list[str]) -> int:
    """Where the verb is, in "they often go" and "they, however, go"."""
    is_aside = after[0] == "," and "," in after[2:6]
    return past_adverbs(after, after.index(",", 2) + 1 if is_aside else 0)


def _is_subject(previous: str, verb: str) -> bool:
    if previous in closed.PREPOSITIONS - _START_A_CLAUSE:
        return False
    governing = entry(previous).verbs
    if verb in closed.CLITICS or verb in closed.AUXILIARIES:
        return verb not in ("do", "have") or not governing & {"help", "let", "make"}
    is_noun_too = entry(previous).is_noun and not entry(verb).is_noun  # "the plan you want"
    is_free = not governing or is_noun_too or bool(governing & _TAKE_A_CLAUSE)
    return is_free and not governing & closed.CAUSATIVES


def _coordinated(after: list[str], first: int) -> Iterator[int]:
    """The first verb, and those joined to it: "they design ships and sell them"."""
    if not (entry(after[first]).verbs or after[first] in closed.AUXILIARIES | closed.CLITICS):
        return
    yield first
    last, verb = first, after[first]
    # After "will buy" or "want to buy", a bare verb goes on from "buy".
    is_finite = verb not in closed.MODALS | {"do", "'ll", "'d"} and not entry(verb).can_be("VBD")
    for index in range(first + 1, len(after) - 4):
        word = after[index]
        if word in _NEW_CLAUSE:
            return
        if word in closed.MODALS or (word == "to" and entry(after[index + 1]).can_be("VB")):
            is_finite = False
        if word in closed.CONJUNCTIONS or word == ",":
            own = past_adverbs(after, index + 1)
            if _goes_on(after, own, index == last + 1, is_finite or word == "but"):
                last = own
                yield own


def _goes_on(after: list[str], index: int, is_next: bool, is_finite: bool) -> bool:
    word, following = after[index : index + 2]
    if word in _SINGULAR:
        is_tag = "?" in after[index : index + 4]
        return not is_tag and (is_finite or word not in ("have", "do") or following == "n't")
    own = entry(word)
    if not is_finite or not own.can_be("VB") or word in ("please", "like", "thank"):
        return False
    takes_more = following in _OBJECTS or following == "to"
    return is_next or takes_more or not (own.is_noun or own.is_adjective)
