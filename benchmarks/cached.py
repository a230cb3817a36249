"""Keep a model's predictions in a folder, so that what comes after them is cheap to measure again.

    python benchmarks/cached.py CACHE resolve corpus.conllu --out rows.jsonl

runs any command so, and `CACHE script.py ARGUMENTS` any script.
Delete the folder when a model changes.
"""

import pickle
import runpy
import sys
from collections.abc import Callable, Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from fairseq_coref import cli
from fairseq_coref.core.document import Document
from fairseq_coref.resolving import pipeline
from fairseq_coref.resolving.architectures import load_predictor
from fairseq_coref.resolving.predictors import ModelChoice, Predictor


class _Cached:
    def __init__(self, model: ModelChoice, cache: Path) -> None:
        self._model, self._folder = model, cache / f"{model.folder.name}-{model.scheme}"
        self._folder.mkdir(parents=True, exist_ok=True)

    @cached_property
    def _predictor(self) -> Predictor:
        return load_predictor(self._model)

    def __getattr__(self, name: str) -> object:
        return getattr(self._predictor, name)

    def predict(
        self, batch: Sequence[Document], on_words: Callable[[int], None] = lambda _: None
    ) -> list[Document]:
        paths = [self._path(document) for document in batch]
        new = {path: own for path, own in zip(paths, batch, strict=True) if not path.exists()}
        predicted = self._predictor.predict(list(new.values()), on_words) if new else []
        for path, document in zip(new, predicted, strict=True):
            path.write_bytes(pickle.dumps(document))
        return [pickle.loads(path.read_bytes()) for path in paths]

    def _path(self, document: Document) -> Path:
        words = [[(word.text, word.speaker) for word in own] for own in document.sentences]
        return (
            self._folder / sha256(repr((document.key, document.text, words)).encode()).hexdigest()
        )


def use_cache(cache: Path) -> None:
    pipeline.load_predictor = lambda model: _Cached(model, cache)


if __name__ == "__main__":
    use_cache(Path(sys.argv[1]))
    if not sys.argv[2].endswith(".py"):
        sys.exit(cli.main(sys.argv[2:]))
    sys.argv = sys.argv[2:]
    runpy.run_path(sys.argv[0], run_name="__main__")
