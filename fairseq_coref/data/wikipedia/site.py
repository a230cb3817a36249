"""What a link's target means on one wiki."""

import html
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

MEDIA, ARTICLE, FILE, CATEGORY = -2, 0, 6, 14
OTHER_LANGUAGE, OTHER_PROJECT = -100, -101

# These names hold on every wiki, beside its own.
_CANONICAL = {"media": MEDIA, "special": -1, "talk": 1, "user": 2, "user talk": 3, "project": 4}
_CANONICAL |= {"wikipedia": 4, "wp": 4, "file": FILE, "image": FILE, "mediawiki": 8}
_CANONICAL |= {"template": 10, "help": 12, "category": CATEGORY, "portal": 100}
# A dump lists neither the prefixes of other wikis nor the older names of its file namespace.
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")
_PROJECTS = frozenset(
    "b bugzilla c commons d doi foundation hdl iarchive m meta mw n phab q s species v voy w "
    "wikibooks wikidata wikinews wikiquote wikisource wikispecies wikiversity wikivoyage wikt "
    "wiktionary wmf".split()
)
_MEDIA_FILE = re.compile(r"\.(jpe?g|png|svg|gif|tiff?|og[gav]|web[mp]|pdf|mid|wav)$", re.IGNORECASE)


class Target(NamedTuple):
    namespace: int
    title: str


@dataclass(frozen=True)
class Site:
    language: str = "en"
    namespaces: Mapping[str, int] = field(default_factory=dict)  # by name, in lower case
    capitalises: bool = True

    def target(self, link: str) -> Target:
        """A link to a section is one to its page. Within the page, the title is empty."""
        title = _spaced(html.unescape(unquote(link)).partition("#")[0]).removeprefix(":").strip()
        prefix, colon, rest = (part.strip() for part in title.partition(":"))
        if colon:
            name = prefix.lower()
            if (namespace := self.namespaces.get(name, _CANONICAL.get(name))) is not None:
                return Target(namespace, self.title(rest))
            if name in _PROJECTS:
                return Target(OTHER_PROJECT, rest)
            if _LANGUAGE.fullmatch(prefix):
                return Target(OTHER_LANGUAGE, rest)
            if _MEDIA_FILE.search(rest):
                return Target(FILE, rest)
        return Target(ARTICLE, self.title(title))

    def title(self, text: str) -> str:
        title = _spaced(text)
        first = title[:1].upper()
        return first + title[1:] if self.capitalises and len(first) == 1 else title


def _spaced(text: str) -> str:
    visible = re.sub("[\u200e\u200f\u202a-\u202e]", "", unicodedata.normalize("NFC", text))
    return " ".join(visible.replace("_", " ").split())
