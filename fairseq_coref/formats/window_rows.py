"""The rows of preprocess/chunk_documents.py and apply_bpe.py. Each window is a document."""

import logging
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

from fairseq_coref.core.document import Document, Word
from fairseq_coref.core.pieces import gather_tags, joined_words
from fairseq_coref.core.tags import decode_tags
from fairseq_coref.formats.corpus_file import CorpusFile
from fairseq_coref.formats.jsonlines import has_tokens

WINDOW = "window"

_warn_once = cache(logging.getLogger(__name__).warning)


def is_window(row: dict[str, Any]) -> bool:
    return row.keys() >= {"tokens", "tags", "sentences"} and not has_tokens(row)


def read_window(file: CorpusFile, index: int, row: dict[str, Any]) -> Document:
    """Its part is the number of its first sentence, from 1."""
    words, tags, window = row["tokens"], row["tags"], _whole_numbers(row["sentences"])
    if not window or window[0] < 0:
        raise file.error(index, "a window's 'sentences' must be [first, stop], counted from 0.")
    if not (_are(words, str) and _are(tags, str) and all(words)):
        raise file.error(index, "'tokens' and 'tags' must be lists of strings, and no token empty.")
    lengths = _lengths(file, index, row, "lengths", len(words)) or [1] * len(words)
    if len(tags) not in (len(words), len(lengths)):
        raise file.error(index, f"has {len(words)} tokens, and {len(tags)} tags. Give one each.")
    try:
        entities, unmatched = decode_tags(
            gather_tags(tags, lengths) if len(tags) == len(words) else tags
        )
    except ValueError as error:
        raise file.error(index, f"{str(error)[:40]!r} is no tag, such as (1, 1) or _.") from None
    if len(lengths) < len(words):
        _warn_once(f"{file.path}: its pieces are joined into words. --bpe splits those again.")
        words = joined_words(words, lengths)
    sizes = _lengths(file, index, row, "sentence_lengths", len(words)) or [len(words)]
    sentences = (list(map(Word, words[a:b])) for a, b in pairwise(accumulate(sizes, initial=0)))
    name = str(row.get("doc_key") or "")
    document = replace(file, format=WINDOW).document(
        name or file.default_name(), range(index, index + 1), sentences, window[0] + 1
    )
    file.reject_unmatched(document, unmatched)
    return file.annotate(document, entities, bool(unmatched))


def _lengths(
    file: CorpusFile, index: int, row: dict[str, Any], field: str, total: int
) -> list[int] | None:
    if row.get(field) is None:
        return None
    lengths = _whole_numbers(row[field])
    if not lengths or min(lengths) < 1 or sum(lengths) != total:
        raise file.error(index, f"{field!r} must be numbers above 0 that add up to {total}.")
    return lengths


def _whole_numbers(values: Any) -> list[int] | None:
    """Data frames write them as 3.0."""
    are_whole = _are(values, int, float) and all(own % 1 == 0 for own in values)
    return list(map(int, values)) if are_whole else None


def _are(values: Any, *kinds: type) -> bool:
    return isinstance(values, list) and bool(values) and all(type(own) in kinds for own in values)
