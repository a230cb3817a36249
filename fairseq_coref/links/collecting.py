"""Parse dumps on every core into a working database, one whole file at a time."""

import json
import logging
import signal
import sqlite3
from collections import deque
from collections.abc import Iterable, Iterator
from multiprocessing.pool import AsyncResult, Pool
from pathlib import Path

from fairseq_coref.links.articles import Article, read_article
from fairseq_coref.render.progress import ProgressDisplay
from fairseq_coref.wikipedia.dumps import Page, read_pages
from fairseq_coref.wikipedia.site import ARTICLE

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

    def add_dump(self, path: Path, language: str) -> None:
        """The caller commits, so that a killed run holds no part of a file."""
        size = path.stat().st_size
        with (
            Pool(self._workers, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool,
            ProgressDisplay("reading") as display,
        ):

            def report(position: int) -> None:
                display.update(position, size, f"{self.pages:,} pages")

            for article in self._parsed(read_pages(path, language, report), pool):
                self._add_article(article)

    def _parsed(self, pages: Iterable[Page], pool: Pool) -> Iterator[Article]:
        """In order, with few pages held at once. `Pool.imap` would read the whole dump ahead."""
        pending: deque[AsyncResult[Article]] = deque()
        for page in pages:
            self.pages += 1
            if page.redirect is None:
                pending.append(pool.apply_async(read_article, (page, self._all_sentences)))
            else:
                namespace, target = page.site.target(page.redirect)
                row = page.title, target if namespace == ARTICLE else None
                self._database.execute("INSERT OR IGNORE INTO redirects VALUES (?, ?)", row)
            if len(pending) > _PAGES_IN_FLIGHT * self._workers:
                yield pending.popleft().get()
        yield from (result.get() for result in pending)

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
