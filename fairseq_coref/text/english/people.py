"""The English words that say who is meant. No occupation has a gender here."""

from fairseq_coref.text.english.titles import TITLES


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ME = _words("i me my mine myself")
WE = _words("we us our ours ourselves")
YOU = _words("you your yours yourself thou thee thy thine thyself ye")
HE = _words("he him his himself")
SHE = _words("she her hers herself")
IT = _words("it its itself")
THEY = _words("they them their theirs themselves")
PERSONAL = ME | YOU | HE | SHE

NO_NAMES = _words("oh ah o yes no well hi hello hey thanks ok okay sorry please sir madam ma'am")

MEN = _words(
    "man boy gentleman lad guy father dad papa son brother husband uncle nephew grandfather "
    "grandson boyfriend widower sir"
)
WOMEN = _words(
    "woman girl lady lass mother mom mum mamma mama daughter sister wife aunt niece grandmother "
    "granddaughter girlfriend widow madam ma'am"
)
KIN = {  # each word, with the plainest for its relation
    word: own.split()[0]
    for own in (
        *("father dad papa", "mother mom mum mamma mama", "husband", "wife", "son", "daughter"),
        *("brother", "sister", "uncle", "aunt", "nephew", "niece", "grandson", "granddaughter"),
        *("grandfather grandpa", "grandmother grandma"),
    )
    for word in own.split()
}
FORMS_OF_ADDRESS = MEN | WOMEN | TITLES | _words("dear love darling child friend fellow boss")
PLACES = _words("house hall park street road lane square lodge place court hotel school college")
GREETINGS = _words("hi hello hey dear thanks oh o ah well yes no morning @")
# Those who speak under a role, which the text's own "user" or "host" need not mean.
ROLE_LABELS = _words(
    "user assistant system human ai bot agent customer interviewer interviewee host guest speaker "
    "moderator narrator tool q a"
)
SPEECH_VERBS = _words(
    "said says say saying asked asks asking answered answers replied replies cried cries told "
    "tells added adds adding continued continues exclaimed returned remarked observed whispered "
    "murmured muttered shouted called began repeated demanded inquired enquired declared explained "
    "retorted rejoined responded resumed interrupted suggested insisted protested admitted agreed "
    "announced urged pleaded begged sighed laughed snapped growled gasped stammered screamed "
    "yelled roared sobbed groaned grumbled ejaculated interposed pursued persisted concluded "
    "commented stated warned wrote writes noted notes argued recalled thought mused reflected went "
    "spoke quoth queried ventured assented faltered breathed echoed commanded ordered promised "
    "offered objected confessed complained explains put broke"
)
AUXILIARIES = _words("had has have would will was is 'd then only now again at last once also just")
RENAMINGS = (
    *("born", "née", "nee", "né", "formerly", "alias", "aka", "a.k.a.", "known as", "nicknamed"),
    *("also known as", "better known as", "formerly known as", "now known as", "later known as"),
    *("was born", "is known as", "was known as", "is better known as", "is also known as"),
    *("is nicknamed", "was nicknamed", "whom everyone calls", "whom everyone called"),
    *(f"{verb} by the name{of}" for verb in ("goes", "went") for of in ("", " of")),
    *(f"{verb} the {kind} name" for verb in ("took", "under") for kind in ("pen", "stage")),
    *(f"changed {own} name to" for own in ("his", "her", "their", "its")),
)
# Common in English, and no common word of a language that is written like it.
ENGLISH = _words(
    "the and you that with she his they this have from it your my what would there were not are "
    "him will said"
)
NUMBERED = _words("chapter part book volume war act section article phase")  # before a Roman "I"
MONTHS = _words(
    "january february march april may june july august september october november december"
)
