"""Score a model folder as `resolve` runs it, and say what each score was given."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from fairseq_coref.core.document import Document
from fairseq_coref.core.zeros import is_zero, without_empty_nodes
from fairseq_coref.formats.inputs import Input
from fairseq_coref.networks.model_folder import read_config
from fairseq_coref.resolving.pipeline import Pipeline
from fairseq_coref.resolving.predictors import ModelChoice
from fairseq_coref.scoring.by_scheme import score_by_scheme
from fairseq_coref.scoring.scores import Scores
from fairseq_coref.scoring.settings import Settings
from fairseq_coref.training.request import Request

_PROPOSED = ", with its zeros proposed"  # after a subset's name


def evaluate(
    folder: Path, subsets: Mapping[str, Sequence[Document]], request: Request
) -> dict[str, dict[str, Scores]]:
    """By subset and scheme. A corpus with zeros is scored with them given, and then proposed."""
    model = ModelChoice(folder, given_mentions=request.given_mentions, device=request.device)
    scored = {name: own for name, own in subsets.items() if name != "train"}
    pipeline = Pipeline(model)
    scores = {name: score_by_scheme(own, _resolved(pipeline, own)) for name, own in scored.items()}
    if read_config(folder).settings.get("zero_relations") and not request.given_mentions:
        pipeline = Pipeline(replace(model, zeros=True))
        for name, documents in scored.items():
            schemes = _schemes_with_zeros(documents)
            if key := [document for document in documents if document.scheme in schemes]:
                response = _resolved(pipeline, list(map(without_empty_nodes, key)))
                scores[name + _PROPOSED] = score_by_scheme(
                    key, response, Settings(zeros="dependency")
                )
    return scores


def noting_given_zeros(
    scores: Mapping[str, Mapping[str, Scores]], subsets: Mapping[str, Sequence[Document]]
) -> Iterator[tuple[str, str, str, Scores]]:
    """Each subset and scheme, what became of its zeros as a clause, and its scores."""
    for name, by_scheme in scores.items():
        with_zeros = _schemes_with_zeros(subsets.get(name, subsets["train"]))  # if held out of it
        for scheme, own in by_scheme.items():
            given = ", with its zeros given" * (scheme in with_zeros)
            note = _PROPOSED if name.endswith(_PROPOSED) else given
            yield name.removesuffix(_PROPOSED), scheme, note, own


def _schemes_with_zeros(documents: Sequence[Document]) -> set[str | None]:
    return {d.scheme for d in documents if any(is_zero(mention, d) for mention in d.mentions)}


def _resolved(pipeline: Pipeline, documents: Sequence[Document]) -> list[Document]:
    return list(pipeline.documents(Input(document.key, document) for document in documents))
