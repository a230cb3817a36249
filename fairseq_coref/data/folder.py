"""Write and open a DATA folder."""

import json
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from fairseq_coref.core import versions
from fairseq_coref.core.document import Document, count_mentions
from fairseq_coref.core.errors import InputError, reported_as_damaged
from fairseq_coref.core.files import read_json, stream_lines, whole_folder, write_json, write_lines
from fairseq_coref.core.garbage import without_collections
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.core.windows import Window
from fairseq_coref.data import stored_document
from fairseq_coref.data.preparation import Preparation
from fairseq_coref.data.sampling import training_chunks
from fairseq_coref.data.sequences.encoding import Encoding
from fairseq_coref.data.sequences.vocabulary import Vocabulary
from fairseq_coref.data.subset import Example, Layout, Subset

logger = logging.getLogger(__name__)

_MANIFEST = "manifest.json"


@dataclass(frozen=True)
class PreparedData:
    folder: Path
    encoding: Encoding
    schemes: tuple[str, ...]
    sizes: dict[str, dict[str, int]]  # documents, words, mentions and windows of each subset
    split_multiwords: bool

    @classmethod
    def open(cls, folder: Path) -> "PreparedData":
        if not (folder / _MANIFEST).is_file():
            raise InputError(f"{folder}: not prepared data. Make it with `fairseq-coref prepare`.")
        manifest = read_json(folder / _MANIFEST)
        versions.check_stamp(manifest, versions.DATA, folder / _MANIFEST)
        with reported_as_damaged(folder):
            encoding = Encoding.load(folder, manifest)
            split = manifest.get("split_multiwords", False)
            return cls(folder, encoding, tuple(manifest["schemes"]), manifest["subsets"], split)

    @without_collections()
    def subset(self, name: str) -> Subset:
        if name not in self.sizes:
            raise InputError(f"{self.folder}: has no {name!r}, only: {', '.join(self.sizes)}.")
        with reported_as_damaged(self.folder):
            documents = list(map(stored_document.from_json, self._rows(f"{name}.documents")))
            examples = [
                Example(
                    r["document"], Window(*r["sentences"]), r["pieces"], r["lengths"], r["tags"]
                )
                for r in self._rows(f"{name}.windows")
            ]
        return Subset(name, documents, examples, self.sizes[name].get("pairs", 0))

    def training_chunks(self, name: str, words: int) -> list[tuple[Document, ...]]:
        """Cut once in a process: `train` plans its schedule from the chunks that it trains on."""
        written = (self.folder / _MANIFEST).stat().st_mtime_ns
        return _training_chunks(self.folder.resolve(), written, name, words)

    def _rows(self, stem: str) -> Iterator[dict[str, Any]]:
        return map(json.loads, stream_lines(self.folder / f"{stem}.jsonl.gz"))


@lru_cache(maxsize=1)
@without_collections()
def _training_chunks(folder: Path, _: int, name: str, words: int) -> list[tuple[Document, ...]]:
    return training_chunks(PreparedData.open(folder).subset(name).passages(), words)


def check_replaceable(folder: Path) -> None:
    """Only earlier data is ever overwritten, and only while nothing else is kept in it."""
    ours = (
        "manifest.json",
        "dict.*.txt",
        "bpe.codes",
        "*.documents.jsonl.gz",
        "*.windows.jsonl.gz",
    )
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give --out a folder.")
    for entry in folder.iterdir() if folder.exists() else ():
        if not any(map(entry.match, ours)):
            raise InputError(
                f"{folder}: holds {entry.name}, which is not prepared data, and would be lost. "
                "Give --out a new folder."
            )


@without_collections()
def prepare(
    folder: Path,
    documents: Mapping[str, Sequence[Document]],
    schemes: Sequence[str],
    choices: Preparation,
    like: Encoding | None = None,
    split_multiwords: bool = False,
) -> PreparedData:
    """Write DATA. Its encoding is that of `like`, or else learned from the `train` documents.

    `split_multiwords` only records that the documents were split, for later data to be too.
    """
    check_replaceable(folder)
    choices.check_schemes(schemes)
    layout = like.layout if like else Layout(*(getattr(choices, name) for name in Layout._fields))
    added = {"train": choices.added_documents(documents.get("train", ()), layout.sentences)}
    bpe = like.vocabulary.bpe if like else choices.learn_bpe(documents["train"])
    subsets = {}
    for name, own in documents.items():
        omissions = Omissions()
        subsets[name] = Subset.split(name, own, layout, bpe, omissions, added.get(name, ()))
        omissions.warn(f"{name}: a model")
    if like:
        vocabulary = like.vocabulary
        if "train" in subsets:
            vocabulary.warn_of_unknown(subsets["train"].examples)
    else:
        vocabulary = Vocabulary.count(subsets["train"].examples, bpe, choices.vocabulary)

    with whole_folder(folder) as draft:
        vocabulary.save(draft)
        sizes = {name: _write_subset(draft, subset) for name, subset in subsets.items()}
        settings = layout._asdict() | {"schemes": list(schemes), "subsets": sizes}
        settings["split_multiwords"] = split_multiwords
        write_json(draft / _MANIFEST, versions.stamp(versions.DATA) | settings)
    for name, size in sizes.items():
        logger.info("%s: %s", name, ", ".join(f"{n:,} {unit}" for unit, n in size.items()))
    if len(schemes) > 1:
        logger.info("annotation schemes: %s", ", ".join(schemes))
    return PreparedData(
        folder, Encoding(layout, vocabulary), tuple(schemes), sizes, split_multiwords
    )


def _write_subset(folder: Path, subset: Subset) -> dict[str, int]:
    def write(stem: str, rows: Iterable[dict[str, Any]]) -> None:
        write_lines(folder / f"{subset.name}.{stem}.jsonl.gz", map(json.dumps, rows))

    write("documents", map(stored_document.to_json, subset.documents))
    keys = ("document", "sentences", "pieces", "lengths", "tags")
    write("windows", (dict(zip(keys, example, strict=True)) for example in subset.examples))
    return {
        "documents": len(subset.originals),
        "words": sum(len(document.words) for document in subset.originals),
        "mentions": sum(count_mentions(document.entities) for document in subset.originals),
        "windows": len(subset.examples),
    } | ({"pairs": subset.added} if subset.added else {})
