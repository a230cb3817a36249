"""The closed classes of English that naming an entity and replacing a pronoun rely on."""

SUBJECTS_AND_OBJECTS = frozenset("he him she her it they them".split())
POSSESSIVES = frozenset("his hers its their theirs".split())
PLURALS = frozenset("they them their theirs".split())
PRONOUNS = (
    SUBJECTS_AND_OBJECTS
    | POSSESSIVES
    | frozenset(
        "i me my mine myself we us our ours ourselves you your yours yourself yourselves thou "
        "thee thy thine ye himself herself itself themselves themself this that these those who "
        "whom whose which there here one 'em 's".split()
    )
)
DEFINITES = frozenset("the this that these those".split())
INDEFINITES = frozenset("a an".split())
DETERMINERS = (
    DEFINITES
    | INDEFINITES
    | frozenset(
        "my our your his her its their some any each every all both no many most several few "
        "another other such one two three four five six seven eight nine ten".split()
    )
)
RELATIVES = frozenset("who whom whose which that where".split())
NAME_PARTICLES = frozenset("the of and for de del la le da di van von der den bin al".split())

# After one of these, "her" is an object rather than the start of a noun phrase.
AFTER_AN_OBJECT = (
    (DETERMINERS - frozenset("many most few other one two three four five six every".split()))
    | SUBJECTS_AND_OBJECTS
    | RELATIVES
    | frozenset(
        "about above across after again against alone along and around as at away because before "
        "behind below between but by down during for from here home how i if in inside into like "
        "later near nor not now of off on once onto or out outside over since so than then there "
        "through to today tomorrow tonight too twice under until up upon we what when while why "
        "with without yesterday yet you is was are were be been had has have will would".split()
    )
)
CONTRACTIONS = {"'re": "are", "'ve": "have", "'ll": "will"}
EQUATING = frozenset(", ( : -- \u2014 is was are were 's as became".split())
NOT_ADVERBS = frozenset(
    "ally belly daily early elderly family folly friendly holy jelly lily lonely lovely only "
    "reply silly supply ugly weekly".split()
)
