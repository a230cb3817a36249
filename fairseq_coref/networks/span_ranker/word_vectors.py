"""Fixed word vectors, from the files of GloVe and word2vec."""

import logging
import re
import zlib
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import opened

logger = logging.getLogger(__name__)

Vector = NDArray[np.float32]

_MAX_LINE_BYTES = 2**20
_MAX_SIZE = 10_000
_HEADER = re.compile(rb"(\d+)\s+(\d+)")


def read_vectors(path: Path, words: Collection[str] | None, limit: int) -> dict[str, Vector]:
    """The vectors of `words` and their lower case or, with None, the first `limit` of the file.

    Only those are parsed and kept, as a file may have millions.
    """
    wanted = None if words is None else {form for w in words for form in (w, w.lower())}
    with opened(path) as stream:
        header = stream.readline(_MAX_LINE_BYTES).removeprefix(b"\xef\xbb\xbf").strip()
        sizes = _HEADER.fullmatch(header)
        size = int(sizes[2]) if sizes else len(header.split()) - 1
        if not 0 < size <= _MAX_SIZE:
            raise InputError(f"{path}:1: not the word vectors of GloVe or word2vec.")
        if sizes and ".bin" in map(str.lower, path.suffixes):
            entries = _binary(path, stream, int(sizes[1]), size, wanted)
        else:
            lines = iter(lambda: stream.readline(_MAX_LINE_BYTES), b"")
            rows = chain([b"" if sizes else header], lines)
            entries = _text(path, rows, int(sizes[1]) if sizes else 0, size, wanted)
        vectors = dict(entries if wanted is not None else islice(entries, limit))
    if not vectors:
        raise InputError(f"{path}: has a vector for none of the training words.")
    return vectors


def _text(
    path: Path, lines: Iterable[bytes], promised: int, size: int, wanted: set[str] | None
) -> Iterator[tuple[str, Vector]]:
    found = 0
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        found += 1
        spelled, *values = line.strip().rsplit(None, size)  # some of GloVe's words hold spaces
        try:
            word = spelled.decode()
            if len(values) != size:
                raise ValueError
            if wanted is None or word in wanted:
                yield word, np.asarray_chkfinite(values, np.float32)
        except ValueError:
            raise InputError(
                f"{path}:{number}: expected a word in UTF-8 and {size} numbers. Unpack a zip or "
                "bz2 file first. The name of a binary file must end in .bin or .bin.gz."
            ) from None
    if found < promised:  # no error, as people cut these files with `head`
        logger.warning(f"{path}: holds {found:,} words, where its first line says {promised:,}.")


def _binary(
    path: Path, stream: BinaryIO, words: int, size: int, wanted: set[str] | None
) -> Iterator[tuple[str, Vector]]:
    for number in range(1, words + 1):
        spelled = bytearray()
        while (byte := stream.read(1)) not in (b" ", b""):
            spelled += byte
        data = stream.read(4 * size)
        if len(data) < 4 * size:
            raise InputError(f"{path}: ends at word {number:,} of {words:,}.")
        # word2vec cuts a long word in the middle of a character.
        word = spelled.lstrip(b"\n").decode(errors="replace")
        if wanted is None or word in wanted:
            vector = np.frombuffer(data, "<f4")
            if not np.isfinite(vector).all():
                raise InputError(f"{path}: word {number:,} has a value that is no finite number.")
            yield word, vector


def random_vectors(words: Iterable[str], size: int) -> dict[str, Vector]:
    """A word has the same vector in every corpus, so that pretraining carries over."""
    return {
        word: np.random.default_rng(zlib.crc32(word.encode())).standard_normal(size, np.float32)
        for word in words
    }
