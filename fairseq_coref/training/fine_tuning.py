"""The end of training on from a model, which never gives a worse score than it began with."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fairseq_coref.core.document import Document
from fairseq_coref.data.folder import PreparedData
from fairseq_coref.data.sampling import CHUNK_WORDS
from fairseq_coref.networks.model_folder import WEIGHTS
from fairseq_coref.networks.weights import read_weights
from fairseq_coref.plugin.tex2kor.folder import Tex2korFolder
from fairseq_coref.training.request import Request
from fairseq_coref.training.run_folder import RunFolder
from fairseq_coref.training.schedule import passed_on

logger = logging.getLogger(__name__)


def finish_fine_tuning(
    request: Request, run: RunFolder, dev: Sequence[Document], folder: Path
) -> bool:
    """Let dev have its say on the model in `folder`. Returns whether it chose the start."""
    start, *later = run.record["history"] or [{}]
    if start.get("epoch") != 0:  # the start was not scored, so dev is to choose nothing
        return False
    if keeps_start := bool(later) and all(start["conll"] > point["conll"] for point in later):
        logger.warning(
            "no epoch beat the starting model on dev, so the new model has the same weights. "
            "More documents may help, to train on and for --valid."
        )
        _restore_start(request, PreparedData.open(run.data), folder)
    if request.architecture().name == "pointer":
        from fairseq_coref.training.biases import fit_biases

        fit_biases(folder, dev, request)
    return keeps_start


def _restore_start(request: Request, data: PreparedData, folder: Path) -> None:
    """Put the starting model in the place of the one that was trained from it, in `folder`."""
    start, arch = Path(request.init or ""), request.architecture().name
    if arch == "tex2kor":
        tagger = Tex2korFolder.load(start)
        _stored(tagger.model, request)
        tagger.save(folder)
    elif arch == "span_ranker":
        from fairseq_coref.networks.span_ranker.folder import load_span_ranker, save_span_ranker

        save_span_ranker(_stored(load_span_ranker(start), request), folder)
    else:
        from fairseq_coref.networks.pointer.folder import load_pointer, save_pointer
        from fairseq_coref.plugin.models.inheriting import inherit_schemes

        network = load_pointer(start)
        words = passed_on(request.fairseq_flags).chunk_words or CHUNK_WORDS
        passages = [own for group in data.training_chunks("train", words) for own in group]
        linked = data.subset("train").schemes_without_singletons()
        inherit_schemes(
            network, data.schemes, passages, linked, request.given_mentions, keeps_others=True
        )
        network.marks_singletons = read_weights(folder / WEIGHTS)["marks_singletons"]
        save_pointer(_stored(network, request), folder)


def _stored(network: Any, request: Request) -> Any:
    return network.half() if request.compact else network
