"""The closed classes of English that naming an entity and replacing a pronoun rely on."""

SUBJECTS_AND_OBJECTS = frozenset("he him she her it they them".split())
POSSESSIVES = frozenset("his hers its their theirs".split())
VAGUE = frozenset("it this that these those who whom whose which there here one 's".split())
PRONOUNS = (
    SUBJECTS_AND_OBJECTS
    | POSSESSIVES
    | VAGUE
    | frozenset(
        "i me my mine myself we us our ours ourselves you your yours yourself yourselves thou "
        "thee thy thine ye himself herself itself themselves themself em 'em".split()
    )
)
POSSESSIVE_DETERMINERS = frozenset("my our your his her its their".split())
SPEAKING = frozenset("i me my we us our you your".split())
DEFINITES = frozenset("the this that these those".split())
QUANTIFIERS = frozenset(
    "any anybody anyone anything each either every everybody everyone everything neither no nobody "
    "none nothing somebody someone something what whatever which whoever how".split()
)
AMOUNTS = frozenset("of few lot couple number dozen hundred thousand million".split())
DOUBTS = frozenset("not n't never no ? like".split())
NAME_PARTICLES = frozenset(
    "de del della degli la le da das di dos du van von zu der den ter bin bint ibn al el".split()
)
NAME_LINKS = frozenset("the of and for on".split())
NAME_SUFFIXES = frozenset("jr sr ii iii iv inc ltd llc llp plc co corp gmbh ag s.a n.a l.p".split())
PREPOSITIONS = frozenset(
    "about above across after against along amid among around as at before behind below beneath "
    "beside besides between beyond by despite down during except for from in including inside into "
    "like near of off on onto out outside over per since than through throughout to toward towards "
    "under until unto up upon via with within without".split()
)
AUXILIARIES = frozenset(
    "will would shall should can cannot could may might must ca wo sha ai ought am is are was were "
    "do does did have has had".split()
)
CLITICS = frozenset("'s 'd 'll 're 've 'm".split())
