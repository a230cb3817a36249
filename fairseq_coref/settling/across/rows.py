"""The rows of `resolve`, of whole documents or of chunks: their entities out, and the ids in."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any, NamedTuple

from fairseq_coref.core.errors import InputError
from fairseq_coref.settling.across.lexicon import load_lexicon
from fairseq_coref.settling.across.predicates import predicated
from fairseq_coref.settling.across.proper import names_of
from fairseq_coref.settling.across.sightings import (
    Found,
    Row,
    Sighting,
    combined,
    found_in,
    id_of,
    near,
    own_ids,
    sightings_of,
    tokens_of,
)


class RowIds(NamedTuple):
    entities: list[str]
    named_once: list[str]


class Collection:
    def __init__(self) -> None:
        self._sightings: list[Sighting] = []
        self._in_chunks: dict[str, list[tuple[int, Sighting]]] = defaultdict(list)
        self._copies, self._chunks = Counter[str](), dict[tuple[str, int], int]()
        self._own_ids: list[tuple[str, int]] = []  # of each row, joined; and how many are linked

    def read(self, row: Row, place: str) -> None:
        try:
            is_chunk = "chunk" in row and "clusters" not in row
            ids = self._read_chunk(row, place) if is_chunk else self._read_document(row)
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            lack = (
                f"lacks {error}" if isinstance(error, KeyError) else "has a field of another shape"
            )
            raise InputError(
                f"{place}: is not a row of `resolve`, as it {lack}. Resolve the text first."
            ) from None
        self._own_ids.append((" ".join(ids), len(row["entities" if is_chunk else "clusters"])))

    def _read_document(self, row: Row) -> list[str]:
        """It is known by what it holds, since keys repeat from run to run."""
        content = id_of(row.get("doc_key"), row["sentences"])
        self._copies[content] += 1
        document = id_of(content, self._copies[content])
        found, words = found_in(row, document), list(chain.from_iterable(row["sentences"]))
        self._sightings += sightings_of(document, found, words, load_lexicon())
        ids = [own.id for own in found]
        for predicate, subject in predicated(row, words):
            ids[predicate] = ids[subject]
        return ids

    def _read_chunk(self, row: Row, place: str) -> list[str]:
        document, words = id_of(row["doc_key"]), tokens_of(row["text"])
        number, content = int(row["chunk"]), hash(row["text"])
        if self._chunks.setdefault((document, number), content) != content:
            raise InputError(
                f"{place}: another document has the key {row['doc_key']!r} too, so that their "
                "chunks cannot be told apart. Give each its own."
            )
        found = _found_in_chunk(row, document, words)
        for own in sightings_of(document, found, words, load_lexicon()):
            self._in_chunks[own.id].append((number, own))
        return [own.id for own in found]

    def sightings(self) -> list[Sighting]:
        """A name in lower case counts only if some document gives it a capital."""
        in_order = (sorted(own) for own in self._in_chunks.values())
        found = self._sightings + [combined([own for _, own in parts]) for parts in in_order]
        proper = {(own.names[0].lower(), own.type) for own in found if not own.names[0].islower()}
        return [own for own in found if (own.names[0].lower(), own.type) in proper]

    def ids(self, joined: Mapping[str, str]) -> Iterator[RowIds]:
        """For each row that was read. An entity with no proper name keeps an id of its own."""
        for own, linked in self._own_ids:
            ids = [joined.get(own_id, own_id) for own_id in own.split()]
            yield RowIds(ids[:linked], ids[linked:])


def with_ids(row: Row, ids: RowIds) -> dict[str, Any]:
    pairs = zip(row.get("named_once") or [], ids.named_once, strict=True)
    once = [entity | {"entity_id": own_id} for entity, own_id in pairs]
    return {**row, "entity_ids": ids.entities} | ({"named_once": once} if once else {})


def _found_in_chunk(row: Row, document: str, words: list[str]) -> list[Found]:
    names = [own["name"] for own in row["named_once"]]
    once = (own | {"aliases": [own["name"]]} for own in row["named_once"])
    ids = [id_of(document, own["id"], own["name"]) for own in row["entities"]]
    ids += own_ids(f"{document} {row['chunk']}", names)
    places = {word: place for place, word in reversed(list(enumerate(words)))}
    found = []
    for own_id, own in zip(ids, [*row["entities"], *once], strict=True):
        mentions: list[Any] = list(map(tokens_of, own["mentions"]))
        # A chunk does not say where its mentions are, so their last words are looked for.
        lasts = {places[word] for mention in mentions for word in mention[-1:] if word in places}
        around = near(words, sorted(lasts))
        found.append(
            Found(own_id, names_of(own["name"], own["aliases"]), own["type"], mentions, around)
        )
    return found
