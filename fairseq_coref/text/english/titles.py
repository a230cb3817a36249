"""The English words that stand before and after a person's name."""

MALE_TITLES = frozenset(
    "mr mister master sir lord king prince duke count earl baron emperor uncle father brother "
    "monsieur herr signor señor don".split()
)
FEMALE_TITLES = frozenset(
    "mrs miss ms madam madame mme mademoiselle mlle lady dame queen princess duchess countess "
    "baroness empress aunt auntie mother sister frau fräulein signora signorina señora doña".split()
)
TITLES = (
    MALE_TITLES
    | FEMALE_TITLES
    | frozenset(
        "mx dr doctor prof professor rev reverend captain capt colonel col major general gen "
        "lieutenant lt sergeant sgt admiral inspector detective officer constable judge justice "
        "president senator sen governor gov mayor chancellor bishop pope rabbi squire "
        "cousin vice deputy".split()
    )
)
ONLY_TITLES = frozenset("mr mrs ms miss mx".split())  # "Duke" may start the name of a firm
# One person has one of these at a time, and those of the second kind are seldom left off.
RANKS = frozenset("mr mrs miss sir lord lady dame".split())
NOBLE_TITLES = frozenset("sir lord lady dame".split())
BEFORE_GIVEN_NAMES = frozenset(
    "sir dame king queen prince princess uncle aunt auntie cousin pope".split()
)
BEFORE_EITHER_NAME = frozenset(
    "miss master lord lady don doña brother sister father mother".split()
)
SAME_TITLES = {
    **{"mister": "mr", "doctor": "dr", "prof": "professor", "rev": "reverend", "capt": "captain"},
    **{"col": "colonel", "gen": "general", "lt": "lieutenant", "sgt": "sergeant", "mme": "madame"},
}
GENERATIONS = {"jr": "jr", "junior": "jr", "sr": "sr", "senior": "sr"}
ENDEARMENTS = frozenset("my our dear dearest poor little old young good sweet own darling".split())
