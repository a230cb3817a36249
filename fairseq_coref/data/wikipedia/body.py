"""Mentions that links miss, since Wikipedia links a thing once, and never to the page itself."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

_ANCHORS_OF_SUBJECT = 20

Name = tuple[str, ...]


def body_mentions(database: sqlite3.Connection) -> Iterator[tuple[int, int, int, int, int]]:
    """Entity, article, sentence, and first and last word."""
    # Both tables were written in the order of their articles and sentences.
    links = database.execute("SELECT sentence, first, last FROM main.links ORDER BY rowid")
    link = links.fetchone()
    sentences = database.execute("SELECT article, id, words FROM main.sentences ORDER BY id")
    for article, own in groupby(sentences, lambda row: row[0]):
        names = _known_names(database, article)
        lengths = sorted(set(map(len, names)), reverse=True)
        for _, sentence, stored in own:
            words = json.loads(stored)
            while link and link[0] == sentence:
                words[link[1] : link[2] + 1] = [None] * (link[2] + 1 - link[1])
                link = links.fetchone()
            for entity, first, last in _occurrences(words, names, lengths):
                yield entity, article, sentence, first, last


def _known_names(database: sqlite3.Connection, article: int) -> dict[Name, int]:
    """The anchors of its own links, and its subject's title, bold names and commonest anchors."""
    meanings: dict[Name, set[int]] = defaultdict(set)
    for entity, anchor in database.execute(
        "SELECT entity, anchor FROM found WHERE article = ?", (article,)
    ):
        meanings[tuple(json.loads(anchor))].add(entity)
    for subject, names in database.execute(
        "SELECT e.id, names FROM articles a JOIN result.entities e USING (title) WHERE a.id = ?",
        (article,),
    ):
        anchors = database.execute(
            "SELECT anchor FROM found WHERE entity = ? "
            "GROUP BY 1 ORDER BY COUNT(*) DESC, 1 LIMIT ?",
            (subject, _ANCHORS_OF_SUBJECT),
        )
        for name in (*json.loads(names), *(json.loads(anchor) for (anchor,) in anchors)):
            meanings[tuple(name)].add(subject)
    return {name: entities.pop() for name, entities in meanings.items() if len(entities) == 1}


def _occurrences(
    words: Sequence[str], names: Mapping[Name, int], lengths: Sequence[int]
) -> Iterator[tuple[int, int, int]]:
    """The longest name at each place, with no overlap."""
    position = 0
    while position < len(words):
        runs = (tuple(words[position : position + length]) for length in lengths)
        name = next((run for run in runs if run in names), ())
        if name:
            yield names[name], position, position + len(name) - 1
        position += len(name) or 1
