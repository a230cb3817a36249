"""The named entities of a row of `resolve`, each with what its document says around it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b
from itertools import chain, pairwise
from sys import intern
from typing import Any, NamedTuple

import numpy as np

from fairseq_coref.settling.across.forms import form_of, words_of
from fairseq_coref.settling.across.lexicon import Lexicon
from fairseq_coref.settling.across.proper import is_proper, names_of, whole

Row = Mapping[str, Any]

_MAX_COMPANY = 40
_MAX_DESCRIBING = 8  # words
_NEAR, _NEAR_MENTIONS = 15, 6  # words on each side, of so many mentions
_GENDERS = dict.fromkeys(("he", "him", "his"), 1) | dict.fromkeys(("she", "her", "hers"), -1)
_TOKEN = re.compile(r'\b(?:[A-Z]\.)+|\w+|["\u201c-]')
_OPENING = '"', "\u201c"


class Found(NamedTuple):
    """An entity as a row has it."""

    id: str  # its own, which it keeps unless it joins another
    names: Sequence[str]  # its best name first; none if it has no proper name
    type: str | None
    mentions: list[Sequence[str]]
    near: list[str]


class Sighting(NamedTuple):
    """One named entity of one document. It is small, since a collection has millions."""

    id: str
    document: str
    names: tuple[str, ...]
    type: str | None
    mentions: int
    gender: int
    described: tuple[str, ...]
    company: tuple[str, ...]  # what the document's names mean, the most mentioned first
    vectors: bytes  # [3, size] of int8: the words near it, the document's, and the other names


def id_of(*parts: object) -> str:
    """With a letter first, so that no spreadsheet takes it for a number."""
    return "e" + blake2b(ascii(parts).encode(), digest_size=8).hexdigest()


def own_ids(document: str, names: Sequence[str]) -> Iterator[str]:
    """By name rather than by place, so that most of them outlast a change of model."""
    seen = Counter[str]()
    for name in names:
        seen[name] += 1
        yield id_of(document, name, seen[name])


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(text)


def found_in(row: Row, document: str) -> list[Found]:
    """The clusters of a row, and then its `named_once`."""
    words, once = list(chain.from_iterable(row["sentences"])), row.get("named_once") or []
    given = [
        *zip(row["names"], row["aliases"], row["types"], row["clusters"], strict=True),
        *((own["name"], [own["name"]], own["type"], [own["tokens"]]) for own in once),
    ]
    found, ids = [], own_ids(document, [name for name, *_ in given])
    for own_id, (name, aliases, kind, spans) in zip(ids, given, strict=True):
        spans = spans if (names := names_of(name, aliases)) else []
        mentions: list[Sequence[str]] = [words[start : end + 1] for start, end in spans]
        around = near(words, [start for start, _ in spans])
        found.append(Found(own_id, names, kind, mentions, around))
    return found


def near(words: Sequence[str], positions: Sequence[int]) -> list[str]:
    windows = (words[max(0, own - _NEAR) : own + _NEAR] for own in positions[:_NEAR_MENTIONS])
    return list(chain.from_iterable(windows))


def sightings_of(
    document: str, found: Sequence[Found], words: Sequence[str], lexicon: Lexicon
) -> list[Sighting]:
    """Of the entities that have a proper name."""
    pairs = (mention for own in found for mention in own.mentions if len(mention) == 2)
    terms = {word for first, word in pairs if first.lower() in ("the", "this")}
    terms |= {word for before, word in pairwise(words) if before in _OPENING}
    named = []
    for own in found:
        names = dict.fromkeys(whole(name, own.type, own.mentions) for name in own.names)
        if proper := [name for name in names if is_proper(name, own.type, terms, lexicon)]:
            named.append(own._replace(names=proper))
    named.sort(key=lambda own: (-len(own.mentions), own.id))
    forms = [form_of(own.names[0], own.type, lexicon) for own in named]
    meanings = (intern(form.meaning) for form in forms if not form.text.islower())
    company = tuple(dict.fromkeys(meanings))[:_MAX_COMPANY]
    capitalised = dict.fromkeys(word.lower() for word in words if word[:1].isupper())
    topic, all_names = lexicon.meaning(words), lexicon.meaning(capitalised)
    sightings = []
    for own, form in zip(named, forms, strict=True):
        parts = dict.fromkeys(word for name in own.names for word in words_of(name))
        others = all_names - lexicon.meaning(word for word in parts if word in capitalised)
        pronouns = sum(_GENDERS.get(m[0].lower(), 0) for m in own.mentions if len(m) == 1)
        sightings.append(
            Sighting(
                own.id,
                document,
                tuple(map(intern, own.names)),
                own.type and intern(own.type),
                len(own.mentions),
                (form.person and form.person.gender) or (pronouns > 0) - (pronouns < 0),
                _described(own, lexicon),
                company,
                packed(unit(np.stack([lexicon.meaning(own.near), topic, others]))),
            )
        )
    return sightings


def combined(parts: Sequence[Sighting]) -> Sighting:
    """One entity's, from each chunk that mentions it."""
    gender = sum(own.gender for own in parts)
    return parts[0]._replace(
        mentions=sum(own.mentions for own in parts),
        gender=(gender > 0) - (gender < 0),
        described=tuple(dict.fromkeys(chain(*(own.described for own in parts))))[:_MAX_DESCRIBING],
        company=tuple(dict.fromkeys(chain(*(own.company for own in parts))))[:_MAX_COMPANY],
        vectors=packed(unit(np.sum([unpacked(own.vectors) for own in parts], axis=0))),
    )


def _described(found: Found, lexicon: Lexicon) -> tuple[str, ...]:
    words = (w for own in found.mentions for w in own if w in lexicon.rows and w not in _GENDERS)
    return tuple(map(intern, dict.fromkeys(words)))[:_MAX_DESCRIBING]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.sqrt((vectors * vectors).sum(-1, keepdims=True)) + 1e-3)


def packed(vectors: np.ndarray) -> bytes:
    return (127 * vectors).astype(np.int8).tobytes()


def unpacked(vectors: bytes) -> np.ndarray:
    return np.frombuffer(vectors, np.int8).reshape(3, -1) / np.float32(127)
