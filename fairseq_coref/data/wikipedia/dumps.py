"""The articles and redirects of a dump, one at a time."""

import bz2
import io
import logging
import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError

from mwxml import Dump
from mwxml.element_iterator import ElementIterator
from mwxml.errors import MalformedXML

from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import bare_lines, opened
from fairseq_coref.data.wikipedia.site import ARTICLE, Site
from fairseq_coref.formats import jsonlines
from fairseq_coref.formats.corpus_file import CorpusFile

logger = logging.getLogger(__name__)

MAX_PAGE_CHARACTERS = 4 * 2**20  # MediaWiki's own limit is half of this
_MAX_ROW_CHARACTERS = 8 * MAX_PAGE_CHARACTERS  # JSON's escapes lengthen a page
_UNDECODED = re.compile("[\udc80-\udcff]")
_REDIRECT = re.compile(r"\s*#redirect\s*:?\s*\[\[([^\]|]*)", re.IGNORECASE)
_XML_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_ENDS_EARLY = (3, 5, 6)  # expat's codes: no element found, unclosed token, partial character


class Page(NamedTuple):
    site: Site
    title: str
    wikitext: str
    redirect: str | None  # a link, as it is written


def read_pages(
    path: Path, language: str = "en", on_position: Callable[[int], None] = lambda _: None
) -> Iterator[Page]:
    """From MediaWiki XML or jsonlines, plain, bz2 or gzip.

    `language` is for jsonlines. `on_position` hears how many bytes of the file have been read.
    """
    count = 0
    with opened(path) as file:
        stream: Any = file
        try:
            if stream.peek(3)[:3] == b"BZh":
                stream = bz2.BZ2File(stream)
            start = stream.peek(64).lstrip(b"\xef\xbb\xbf \t\r\n")[:1]
            pages = _xml(stream, language) if start == b"<" else _rows(path, stream, language)
            for page in pages:
                if len(page.wikitext) > MAX_PAGE_CHARACTERS:
                    raise InputError(
                        f"{path}: {page.title!r} is over the limit of {MAX_PAGE_CHARACTERS:,} "
                        "characters."
                    )
                count += 1
                if path.is_file():
                    on_position(os.lseek(file.fileno(), 0, os.SEEK_CUR))
                yield page
        except (EOFError, ParseError, MalformedXML, OSError, ValueError) as error:
            if not isinstance(error, EOFError) and getattr(error, "code", 0) not in _ENDS_EARLY:
                raise InputError(f"{path}: damaged, or not a MediaWiki dump ({error}).") from None
            logger.warning("%s: ends early. Its %d whole page(s) are used.", path, count)


def _xml(stream: Any, language: str) -> Iterator[Page]:
    # `read` would lose what it had unpacked, on meeting the end of a file that was cut.
    root = ElementIterator.from_file(SimpleNamespace(read=stream.read1))
    if root.tag != "mediawiki":
        raise MalformedXML(f"it starts with <{root.tag}>")
    # A few wikis have a name for a code, as "simple" does.
    language = (
        root.attr(_XML_LANGUAGE)
        if re.fullmatch("[a-z]{2,3}(-.+)?", root.attr(_XML_LANGUAGE, ""))
        else language
    )
    dump = Dump.from_element(root)
    names = {space.name.lower(): space.id for space in dump.site_info.namespaces or () if space.id}
    site = Site(language, names, dump.site_info.case != "case-sensitive")
    for page in dump.pages:
        if page.namespace == ARTICLE:
            latest = deque(page, maxlen=1)
            yield _page(site, page.title, (latest and latest[0].text) or "", page.redirect)
        root.element.clear()  # mwxml leaves an empty element behind for every page
    next(root.pointer, None)  # mwxml stops at the end tag, and would miss a second dump after it


def _rows(path: Path, stream: Any, language: str) -> Iterator[Page]:
    site, file = Site(language), CorpusFile(path, [], "jsonl")
    text = io.TextIOWrapper(stream, "utf-8", "surrogateescape")
    for number, raw in enumerate(iter(lambda: text.readline(_MAX_ROW_CHARACTERS), "")):
        file.lines, file.lines_before = list(bare_lines([raw])), number
        if len(raw) == _MAX_ROW_CHARACTERS:
            raise file.error(0, f"reaches the limit of {_MAX_ROW_CHARACTERS:,} characters.")
        if not file.lines[0].strip():
            continue
        try:
            row = jsonlines.parse_row(file, 0)
        except InputError:
            if file.lines[0].startswith("{") and not raw.endswith("\n"):
                raise EOFError from None
            if _UNDECODED.search(raw):
                raise file.error(0, "not valid UTF-8, as a dump must be.") from None
            raise
        title, wikitext = row.get("title"), row.get("text", row.get("wikitext"))
        if not isinstance(title, str) or not isinstance(wikitext, str):
            raise file.error(0, "expected strings in 'title' and 'text'.")
        if site.target(title).namespace == ARTICLE:
            yield _page(site, title, wikitext, None)


def _page(site: Site, title: str, wikitext: str, redirect: str | None) -> Page:
    written = _REDIRECT.match(wikitext)
    return Page(site, site.title(title), wikitext, redirect or (written[1] if written else None))
