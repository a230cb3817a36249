"""Two files with a line for each window: its words in one, and their tags in the other."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from fairseq_coref.core.document import Document, Entity, Word
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import read_lines
from fairseq_coref.core.pieces import CONTINUES
from fairseq_coref.core.tags import decode_tags, without_repeats

logger = logging.getLogger(__name__)


def tokens_of(line: str) -> list[str]:
    """A no-break space stays inside its token."""
    return re.findall(r"\S+", line, re.ASCII)


def read_parallel(words: Path, tags: Path | None) -> list[Document]:
    """Each line is a document, named after its number. With no `tags`, none has entities."""
    documents = list(_documents(words, tags))
    if not documents:
        raise InputError(f"{words}: holds no words.")
    if any(word.text.endswith(CONTINUES) for document in documents for word in document.words):
        logger.warning(
            "%s: its BPE pieces are taken as words, so the model will read only text that is "
            "split the same way. `fairseq-coref prepare --bpe` has no such limit.",
            words,
        )
    return documents


def _documents(words: Path, tags: Path | None) -> Iterator[Document]:
    lines, tagged = _lines(words), _lines(tags) if tags else []
    if tags and len(lines) != len(tagged):
        raise InputError(f"{words} has {len(lines)} line(s), and {tags} has {len(tagged)}.")
    for number, tokens in enumerate(lines, 1):
        entities = _entities(tagged[number - 1], len(tokens), f"{tags}:{number}") if tags else []
        if tokens:
            yield Document(f"line-{number}", (tuple(map(Word, tokens)),)).with_entities(entities)


def _lines(path: Path) -> list[list[str]]:
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    lines = list(map(tokens_of, read_lines(path)))
    while lines and not lines[-1]:
        lines.pop()
    return lines


def _entities(tags: list[str], words: int, place: str) -> list[Entity]:
    if len(tags) != words:
        raise InputError(f"{place}: has {len(tags)} tag(s) for {words} word(s). Give one each.")
    try:
        entities, unmatched = decode_tags(tags)
    except ValueError as error:
        raise InputError(f"{place}: {str(error)[:40]!r} is no tag, such as (1, 1) or _.") from None
    if unmatched:
        position, bracket = unmatched[0]
        raise InputError(f"{place}: the bracket {bracket} of word {position + 1} has no partner.")
    return without_repeats(entities)[0]
