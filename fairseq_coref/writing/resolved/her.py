"""Tell the "her" of "lost her keys" from that of "made her cry"."""

from fairseq_coref.text.english import closed
from fairseq_coref.text.english.lexicon import entry, is_adverb
from fairseq_coref.writing.resolved.prose import Prose, past_adverbs

_NEED_A_RECIPIENT = frozenset(
    "afford allow award charge cost deny feed give grant hand lend loan offer owe promise serve "
    "spare teach wish".split()
)
_MAY_HAVE_A_RECIPIENT = frozenset(
    "ask bake bring buy cause cook earn email fetch fine get leave mail pass pay pour save "
    "sell send show tell text win write".split()
)
_TELLING = frozenset("assure convince inform promise remind tell warn".split())
_APPOINTING = frozenset("appoint crown declare elect name vote".split())
_WITH_A_STATE = closed.CAUSATIVES | frozenset(
    "call catch consider declare drive find get hold keep knock leave prove render set think "
    "want".split()
)
_WITH_A_DIRECTION = frozenset(
    "accompany ask bring call carry drag drive email escort fly follow get give help hold hug "
    "invite kiss lead pay phone pull push ring see send take text walk want wave welcome win "
    "write".split()
)
# Nouns too, but after "made her" or "saw her" they are verbs.
_DOINGS = frozenset(
    "blush break call change cough cry dance doubt drink drive fall fight frown gasp giggle go "
    "grin jump laugh leave lie look nod pause pay play promise rest run say scream shiver shout "
    "shudder sigh sing sit sleep slip smile sneeze sob sound stand start stay stop stumble swim "
    "take talk think tremble try turn wait walk want wave whisper win wince wonder work "
    "worry".split()
)
# Verbs too, but there they are nouns.
_BELONGINGS = frozenset(
    "arm bag bed book career case cat chance coat debut dog dress eye face film fortune guard hand "
    "head house mark mind name phone plan point report score share team voice way".split()
)
_PEOPLE = closed.ROLES | frozenset(
    "baby cat child class dad dog family guest kid mom mum parent patient people staff team".split()
)
_DAYS = frozenset("monday tuesday wednesday thursday friday saturday sunday".split())
_TIMES = _DAYS | frozenset(
    "second minute hour day night morning afternoon evening week weekend fortnight month year "
    "time spring summer autumn fall winter christmas january february march april may june july "
    "august september october november december".split()
)
_QUANTITIES = frozenset(
    "many most few several other one two three four five six seven eight nine ten every".split()
)
_NO_NOUN_PHRASE = (
    (closed.CLOSED - _QUANTITIES)
    | closed.CONJUNCTIONS
    | closed.SUBORDINATORS
    | closed.AUXILIARIES
    | frozenset(
        "again alone anything anyway aside away be been enough everything more much nothing "
        "something today together tomorrow tonight twice yesterday".split()
    )
)
_STARTS_AN_OBJECT = closed.DETERMINERS | closed.SUBJECTS_AND_OBJECTS | {"me", "us", "you"}


def is_possessive(prose: Prose, position: int) -> bool | None:
    """None where both readings stand, and the model's phrases favour neither."""
    before, after = prose.before(position), prose.after(position)
    is_phrase = position in prose.phrase_starts
    if after[0] in ('"', "'", "$", "£", "€") and after[1][:1].isalnum():
        if after[0] in "\"'" and not is_phrase:
            return False
        after = after[1:]
    if not after[0][:1].isalnum():
        return False
    if after[0] in _NO_NOUN_PHRASE:  # but for "her will", and "her then husband"
        return is_phrase and after[0] in ("will", "might", "then", "now", "once", "more", "much")
    verbs = entry(before[0]).verbs
    if after[0] == "own" or (not verbs and before[0] not in closed.PREPOSITIONS):
        return before[0] not in ("and", "or") or _has_noun(after)
    # As an object, the subject's own entity would be "herself".
    if verbs and _follows_own_subject(prose, position, before) and _has_noun(after):
        return True
    if _is_a_time(after, is_phrase) or not _has_noun(after):
        return False
    return _after_verb(prose, position, verbs, after)


def _after_verb(
    prose: Prose, position: int, verbs: frozenset[str], after: list[str]
) -> bool | None:
    first, is_phrase = entry(after[0]), position in prose.phrase_starts
    is_last, is_capital = not _is_noun(after[1]), prose.cased[position + 1][:1].isupper()
    if after[0] in ("home", "back") and verbs & _WITH_A_DIRECTION:
        return is_phrase and not is_last
    if verbs & closed.CAUSATIVES and first.can_be("VB") and not _is_person(after[0]):
        if after[0] in _DOINGS and "have" not in verbs:
            return False
        if after[0] not in _BELONGINGS and after[1] in _STARTS_AN_OBJECT:
            return False
        if after[0] not in _BELONGINGS and verbs & {"let", "help"}:
            return is_phrase and entry(after[1]).can_be("VB")  # "let her gaze wander"
    if verbs & _WITH_A_STATE and (first.is_adjective or first.can_be("VBG")) and is_last:
        return is_phrase and first.is_noun and "keep" not in verbs and "make" not in verbs
    if verbs & _APPOINTING or (is_capital and is_last and verbs & {"call", "nickname"}):
        return after[1] in ("as", "to") or not (is_capital or after[0] in closed.ROLES)
    if is_capital and verbs & _TELLING and not is_phrase:
        return False
    if verbs & (_NEED_A_RECIPIENT | _MAY_HAVE_A_RECIPIENT):
        stop = next(i for i, word in enumerate(after) if i and not _is_noun(word))
        has_other = after[stop] in _STARTS_AN_OBJECT - closed.DEFINITES | {"the", "away", "back"}
        goes_to = after[stop] == "to" and not entry(after[stop + 1]).can_be("VB")
        if has_other or goes_to or any(map(_is_person, after[:stop])):
            return True
        if verbs & _NEED_A_RECIPIENT:
            return False
        return is_phrase or (False if position + 1 in prose.starts else None)
    return is_phrase or position + 1 not in prose.starts or None


def _follows_own_subject(prose: Prose, position: int, before: list[str]) -> bool:
    index = past_adverbs(before, 1)
    while before[index] in closed.AUXILIARIES | closed.CLITICS:
        index = past_adverbs(before, index + 1)
    return bool(before[index]) and prose.ends_mention_of(position, position - index - 1)


def _is_a_time(after: list[str], is_phrase: bool) -> bool:
    """As in "last week" and "two days ago", but not "her last week in office"."""
    if after[0] in _DAYS:
        return not _is_noun(after[1]) or after[1] in _TIMES
    if after[1].removesuffix("s") not in _TIMES:
        return False
    if after[0] in ("last", "next", "every", "one"):
        is_owned = after[2] in ("of", "'s") or (is_phrase and after[2] in ("in", "at", "as", "on"))
        return not is_owned
    return after[1] == "times" or after[2] in ("ago", "later", "earlier", "before", "after")


def _has_noun(after: list[str]) -> bool:
    """Whether a noun comes, after any adverbs and adjectives."""
    for index, word in enumerate(after):
        own = entry(word)
        if word in ("first", "last", "best", "most") and not _is_noun(after[index + 1]):
            continue
        if _is_noun(word) or (index and word == "one"):
            return True
        joins = word in ("-", ",", "and") and entry(after[index + 1]).is_adjective
        describes = own.is_adjective or own.can_be("VBN", "VBG") or is_adverb(word)
        if not (describes or joins or word in _QUANTITIES):
            return False
    return False


def _is_noun(word: str) -> bool:
    """A word that the lexicon lacks is taken for one."""
    if not word[:1].isalnum() or word in _NO_NOUN_PHRASE | _QUANTITIES or is_adverb(word):
        return False
    return entry(word).is_noun or not entry(word).tags or word in _BELONGINGS


def _is_person(word: str) -> bool:
    return word in _PEOPLE or word.removesuffix("s") in _PEOPLE or word == "children"
