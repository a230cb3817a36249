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
        "whom whose which there here one em 'em 's".split()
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
NAME_SUFFIXES = frozenset("jr sr ii iii iv inc ltd llc llp plc co corp gmbh ag s.a n.a l.p".split())
POSSESSIVE_DETERMINERS = frozenset("my our your his her its their".split())
PREPOSITIONS = frozenset(
    "about above across after against along amid among around as at before behind below beneath "
    "beside besides between beyond by despite down during except for from in including inside into "
    "like near of off on onto out outside over per since than through throughout to toward towards "
    "under until unto up upon via with within without".split()
)
CLOSED = PRONOUNS | DETERMINERS | PREPOSITIONS
ROLES = frozenset(
    "actor actress agent analyst architect artist assistant attorney aunt author boss boyfriend "
    "brother captain chair chairman chairwoman chef chief client coach colleague composer cousin "
    "critic customer daughter designer director doctor driver economist editor engineer executive "
    "father founder co-founder friend girlfriend goalkeeper grandfather grandmother historian host "
    "husband journalist lawyer leader manager mayor midfielder minister mother neighbor neighbour "
    "nephew niece novelist nurse officer owner painter partner philosopher photographer physicist "
    "pilot player poet president producer professor reporter researcher resident scientist "
    "secretary senator singer sister son spokesman spokesperson spokeswoman striker student "
    "teacher uncle wife winner writer".split()
)

SPEAKING = frozenset("i me my we us our you your".split())
SUBJECTS = frozenset("i you he she it we they".split())
MODALS = frozenset(
    "will would shall should can cannot could may might must ca wo sha ai ought".split()
)
AUXILIARIES = MODALS | frozenset("am is are was were do does did have has had".split())
CLITICS = frozenset("'s 'd 'll 're 've 'm".split())
CONJUNCTIONS = frozenset("and or but nor yet".split())
SUBORDINATORS = RELATIVES | frozenset(
    "although because how if once so though unless what whatever when whenever whereas whether "
    "while why".split()
)
# Those that stand between a subject and its verb, and that a lexicon also lists as other things.
ADVERBS = frozenset(
    "again all almost already also always both each either even ever first indeed instead just "
    "later likewise long n't neither never not now often once only perhaps quite rather seldom "
    "so sometimes soon still then therefore thus too very yet".split()
)
# These take an object and a bare verb: "made her cry".
CAUSATIVES = frozenset("bid feel have hear help let make notice see watch".split())
EQUATING = frozenset(", ( : -- \u2014 is was are were 's as became".split())
