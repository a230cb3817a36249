"""The English words that say who is meant. No occupation has a gender here."""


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

MEN = _words(
    "man boy gentleman lad guy father dad papa son brother husband uncle nephew grandfather "
    "grandson boyfriend widower sir"
)
WOMEN = _words(
    "woman girl lady lass mother mom mum mamma mama daughter sister wife aunt niece grandmother "
    "granddaughter girlfriend widow madam ma'am"
)
# Those who speak under a role, which the text's own "user" or "host" need not mean.
ROLE_LABELS = _words(
    "user assistant system human ai bot agent customer interviewer interviewee host guest speaker "
    "moderator narrator tool q a"
)
CHAT_ROLES = _words("user assistant system")
RENAMINGS = (
    *("born", "née", "nee", "né", "formerly", "alias", "aka", "a.k.a.", "known as", "nicknamed"),
    *("also known as", "better known as", "formerly known as", "now known as", "later known as"),
    *("was born", "is known as", "was known as", "is better known as", "is also known as"),
    *("is nicknamed", "was nicknamed", "whom everyone calls", "whom everyone called"),
    *(f"{verb} by the name{of}" for verb in ("goes", "went") for of in ("", " of")),
    *(f"{verb} the {kind} name" for verb in ("took", "under") for kind in ("pen", "stage")),
    *(f"changed {own} name to" for own in ("his", "her", "their", "its")),
)
MONTHS = _words(
    "january february march april may june july august september october november december"
)
