"""Parse dumps on every core into a working database, one whole file at a time."""

import json
import logging
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

from fairseq_coref.core.processes import map_in_order
from fairseq_coref.core.progress import ProgressDisplay
from fairseq_coref.data.wikipedia.articles import Article, read_article
from fairseq_coref.data.wikipedia.dumps import Page, read_pages
from fairseq_coref.data.wikipedia.site import ARTICLE

logger = logging.getLogger(__name__)

WORKING_TABLES = """
    CREATE TABLE IF NOT EXISTS dumps (identity TEXT PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS redirects (title TEXT PRIMARY KEY, target TEXT) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS articles (id INTEGER PRIMARY KEY, title TEXT UNIQUE, names TEXT);
    CREATE TABLE IF NOT EXISTS categories (article INTEGER, name TEXT);
    CREATE TABLE IF NOT EXISTS sentences (id INTEGER PRIMARY KEY, article INTEGER, words TEXT);
    CREATE TABLE IF NOT EXISTS links (
        article INTEGER, sentence INTEGER, first INTEGER, last INTEGER, target TEXT, anchor TEXT
    );
"""
_PAGES_IN_FLIGHT = 8  # for each worker


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


class Collector:
    def __init__(self, database: sqlite3.Connection, workers: int, all_sentences: bool) -> None:
        self._database, self._workers, self._all_sentences = database, workers, all_sentences
        self.pages = 0

    def add_dumps(self, by_identity: Mapping[str, Path], language: str) -> None:
        """Each is committed whole, so that a killed run holds no part of a file."""
        unread = dict(by_identity)
        for (identity,) in self._database.execute("SELECT identity FROM dumps").fetchall():
            logger.info("%s: read already.", unread.pop(identity))
        finished, total = 0, sum(path.stat().st_size for path in unread.values())
        with ProgressDisplay("reading") as display:

            def report(position: int) -> None:
                display.update(finished + position, total, f"{self.pages:,} pages")

            for identity, path in unread.items():
                with self._database:
                    self._database.execute("INSERT INTO dumps VALUES (?)", (identity,))
                    self._add_pages(read_pages(path, language, report))
                finished += path.stat().st_size

    def _add_pages(self, pages: Iterable[Page]) -> None:
        parse = partial(read_article, all_sentences=self._all_sentences)
        articles = self._without_redirects(pages)
        for article in map_in_order(parse, articles, self._workers, _PAGES_IN_FLIGHT):
            self._add_article(article)

    def _without_redirects(self, pages: Iterable[Page]) -> Iterator[Page]:
        for page in pages:
            self.pages += 1
            if page.redirect is None:
                yield page
            else:
                namespace, target = page.site.target(page.redirect)
                row = page.title, target if namespace == ARTICLE else None
                self._database.execute("INSERT OR IGNORE INTO redirects VALUES (?, ?)", row)

    def _add_article(self, article: Article) -> None:
        run, many = self._database.execute, self._database.executemany
        row = article.title, as_json(article.names)
        added = run("INSERT OR IGNORE INTO articles VALUES (NULL, ?, ?)", row)
        if not added.rowcount:
            return  # an earlier dump had it
        number = added.lastrowid
        many("INSERT INTO categories VALUES (?, ?)", ((number, c) for c in article.categories))
        for words, anchors in article.sentences:
            sentence = run("INSERT INTO sentences VALUES (NULL, ?, ?)", (number, as_json(words)))
            rows = [
                (number, sentence.lastrowid, first, last, target, as_json(words[first : last + 1]))
                for first, last, target in anchors
            ]
            many("INSERT INTO links VALUES (?, ?, ?, ?, ?, ?)", rows)
