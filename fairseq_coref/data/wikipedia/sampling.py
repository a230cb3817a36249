"""Draw pairs of masked anchors from a folder of links."""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fairseq_coref.core.document import MASK, Document, Mention, Word
from fairseq_coref.core.errors import InputError
from fairseq_coref.data.wikipedia.folder import open_links

_CONTEXT = 40  # words on each side of an anchor
_TRIES = 20_000
_SHARES_CATEGORY = """
    SELECT rowid FROM mentions WHERE rowid BETWEEN :first AND :last AND article != :article
    AND EXISTS (
        SELECT 1 FROM categories own JOIN categories other USING (name)
        WHERE own.article = :article AND other.article = mentions.article
    )
"""
_SEARCHED = 200  # of a target's mentions, for one in a shared category


class Pair(NamedTuple):
    """Two sentences, each with one mention: the mask in its anchor's place."""

    later: Document
    earlier: Document
    corefer: bool


class _Link(NamedTuple):
    entity: int
    article: int
    sentence: int
    first: int
    last: int


class PairSampler:
    def __init__(self, folder: Path, held_out: bool, same_category: bool = False) -> None:
        self._folder, self._same_category = folder, same_category
        self._database = open_links(folder)
        query = "SELECT MIN(id), MAX(id) FROM entities WHERE held_out = ?"
        self._entities = self._database.execute(query, (held_out,)).fetchone()
        if self._entities[0] == self._entities[1]:
            raise InputError(
                f"{folder}: has under two entities to {'validate' if held_out else 'train'} on. "
                "Give `links` more dumps, or a lower --min-articles."
            )

    def draw(self, corefer: bool, generator: random.Random) -> Pair:
        """From two articles, always. Entities are equally likely, however often they are linked."""
        for _ in range(_TRIES):
            link = self._link_to(generator.randint(*self._entities), generator)
            if not corefer:
                other = self._link_to(generator.randint(*self._entities), generator)
            elif self._same_category:
                other = self._in_shared_category(link, generator)
            else:
                other = self._link_to(link.entity, generator)
            if other.article != link.article and (other.entity == link.entity) == corefer:
                return Pair(self._masked(link), self._masked(other), corefer)
        shared = " that share a category" if self._same_category else ""
        raise InputError(f"{self._folder}: too few targets are linked from two articles{shared}.")

    def words(self, sentences: int) -> Iterator[str]:
        rows = self._database.execute("SELECT words FROM sentences LIMIT ?", (sentences,))
        return (word for (stored,) in rows for word in json.loads(stored))

    def _rows_of(self, entity: int) -> tuple[int, int]:
        query = "SELECT first, last FROM ranges WHERE entity = ?"
        return self._database.execute(query, (entity,)).fetchone()

    def _link(self, row: int) -> _Link:
        query = "SELECT * FROM mentions WHERE rowid = ?"
        return _Link(*self._database.execute(query, (row,)).fetchone())

    def _link_to(self, entity: int, generator: random.Random) -> _Link:
        return self._link(generator.randint(*self._rows_of(entity)))

    def _in_shared_category(self, link: _Link, generator: random.Random) -> _Link:
        """Or the link itself, where there is none."""
        first, last = self._rows_of(link.entity)
        first = generator.randint(first, max(first, last - _SEARCHED))
        bounds = {"first": first, "last": min(last, first + _SEARCHED), "article": link.article}
        rows = self._database.execute(_SHARES_CATEGORY, bounds).fetchall()
        return self._link(*generator.choice(rows)) if rows else link

    def _masked(self, link: _Link) -> Document:
        """One mask for the whole anchor, so that not even its length shows."""
        query = "SELECT words FROM sentences WHERE id = ?"
        words = json.loads(self._database.execute(query, (link.sentence,)).fetchone()[0])
        before, after = words[: link.first][-_CONTEXT:], words[link.last + 1 :][:_CONTEXT]
        mention = Mention(len(before), len(before))
        return Document("link", (tuple(map(Word, [*before, MASK, *after])),), ((mention,),))
