"""From the working database, keep the targets that enough articles link to.

SQLite does the sorting and joining on disk, so memory does not grow with the dump.
"""

import sqlite3
import zlib
from pathlib import Path

from fairseq_coref.data.wikipedia.body import body_mentions

_REDIRECT_HOPS = 3  # Wikipedia allows one, but a dump catches some before they are mended
_HELD_OUT = 10  # one entity in this many

_FOLLOW_REDIRECTS = """
    UPDATE linked SET target = (SELECT target FROM redirects WHERE title = linked.target)
    WHERE target IN (SELECT title FROM redirects)
"""
_CHOOSE = """
    CREATE TABLE result.entities (id INTEGER PRIMARY KEY, title TEXT, held_out INTEGER);
    INSERT INTO result.entities (title, held_out)
        SELECT target, is_held_out(target) AS held FROM linked WHERE target IS NOT NULL
        GROUP BY target HAVING COUNT(DISTINCT article) >= {min_articles} ORDER BY held, target;
    CREATE INDEX result.entity_titles ON entities (title);
    CREATE TEMP TABLE found AS
        SELECT id AS entity, article, sentence, first, last, anchor
        FROM linked JOIN result.entities ON title = target;
    DROP TABLE linked;
    CREATE TEMP TABLE unlinked (entity, article, sentence, first, last);
"""
_STORE = """
    CREATE TABLE result.mentions (
        entity INTEGER, article INTEGER, sentence INTEGER, first INTEGER, last INTEGER
    );
    INSERT INTO result.mentions
        SELECT entity, article, sentence, first, last FROM found
        UNION ALL SELECT * FROM unlinked ORDER BY 1, 2, 3, 4;
    CREATE TABLE result.ranges (entity INTEGER PRIMARY KEY, first INTEGER, last INTEGER);
    INSERT INTO result.ranges
        SELECT entity, MIN(rowid), MAX(rowid) FROM result.mentions GROUP BY entity;
    CREATE TABLE result.sentences (id INTEGER PRIMARY KEY, words TEXT);
    INSERT INTO result.sentences
        SELECT id, words FROM main.sentences WHERE id IN (SELECT sentence FROM result.mentions);
    CREATE TABLE result.categories (article INTEGER, name TEXT, PRIMARY KEY (article, name))
        WITHOUT ROWID;
    INSERT INTO result.categories SELECT article, name FROM main.categories;
"""


def select(
    database: sqlite3.Connection, result: Path, min_articles: int, with_body: bool
) -> dict[str, int]:
    """Write the database `result`, leave the working one as it is, and return the counts."""
    database.create_function(
        "is_held_out", 1, lambda title: zlib.crc32(title.encode()) % _HELD_OUT == 0
    )
    database.execute("ATTACH ? AS result", (str(result),))
    database.execute("CREATE TEMP TABLE linked AS SELECT * FROM links")
    for _ in range(_REDIRECT_HOPS):
        database.execute(_FOLLOW_REDIRECTS)
    database.executescript(_CHOOSE.format(min_articles=min_articles))
    if with_body:
        database.executescript(
            "CREATE INDEX temp.by_entity ON found (entity); "
            "CREATE INDEX temp.by_article ON found (article);"
        )
        database.executemany("INSERT INTO unlinked VALUES (?, ?, ?, ?, ?)", body_mentions(database))
    database.executescript(_STORE)
    tables = {"articles": "articles", "entities": "result.entities", "links": "found"}
    tables |= {"body_mentions": "unlinked", "held_out": "result.entities WHERE held_out"}
    return {
        name: database.execute(f"SELECT COUNT(*) FROM {table}").fetchone()[0]
        for name, table in tables.items()
    }
