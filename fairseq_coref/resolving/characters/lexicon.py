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

MALE_TITLES = _words(
    "mr mister master sir lord king prince duke count earl baron emperor uncle father brother "
    "monsieur herr signor señor don"
)
FEMALE_TITLES = _words(
    "mrs miss ms madam madame mme mademoiselle mlle lady dame queen princess duchess countess "
    "baroness empress aunt auntie mother sister frau fräulein signora signorina señora doña"
)
TITLES = (
    MALE_TITLES
    | FEMALE_TITLES
    | _words(
        "mx dr doctor prof professor rev reverend captain capt colonel col major general gen "
        "lieutenant lt sergeant sgt admiral inspector detective officer constable judge justice "
        "president senator sen governor gov mayor chancellor bishop pope rabbi squire cousin"
    )
)
