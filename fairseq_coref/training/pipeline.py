"""Prepare the data, run fairseq's trainer, and keep its best checkpoint as a model folder."""

import logging
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import whole_folder, write_lines
from fairseq_coref.data.folder import PreparedData, prepare
from fairseq_coref.data.sequences.encoding import Encoding
from fairseq_coref.data.splits import hold_out
from fairseq_coref.networks.devices import choose_device
from fairseq_coref.networks.model_folder import read_config
from fairseq_coref.plugin import fairseq_compat
from fairseq_coref.scoring.reports.fold_table import FoldScores, SeedScores
from fairseq_coref.scoring.scores import Scores
from fairseq_coref.text.intake import check_size
from fairseq_coref.training.calibration import calibrate
from fairseq_coref.training.card import CURVE, card_lines
from fairseq_coref.training.checkpoints import export_checkpoints
from fairseq_coref.training.evaluation import evaluate
from fairseq_coref.training.fine_tuning import finish_fine_tuning
from fairseq_coref.training.recipes import TEX2KOR_SENTENCES, plan_training
from fairseq_coref.training.request import Request
from fairseq_coref.training.run_folder import RunFolder, check_out, is_written, open_run
from fairseq_coref.training.running import run_fairseq

logger = logging.getLogger(__name__)

Subsets = dict[str, list[Document]]


def train(
    request: Request,
    subsets: Subsets,
    schemes: Sequence[str],
    out: Path,
    command: Sequence[str],
    folds: FoldScores | None = None,
    other_seeds: SeedScores | None = None,
) -> dict[str, dict[str, Scores]]:
    """Write the model folder `out`, and return its scores by subset and scheme."""
    check_input(request, subsets, schemes)
    identity = request.identity(subsets)
    if "valid" not in subsets:
        kept, held = hold_out(subsets["train"], check_out(out, identity).hold_out_seed(out))
        subsets = {"train": kept, "valid": held} | {
            k: v for k, v in subsets.items() if k != "train"
        }
        logger.info("No --valid: holding out %d of the training documents.", len(held))

    with open_run(out, identity) as run:
        if is_written(out):
            logger.info("This run has finished already, and its model is in %s.", out)
            return evaluate(out, subsets, request)
        plan = run.plan
        if plan is None:
            plan = plan_training(request, _prepare(request, subsets, schemes, run), run.checkpoints)
            run.update(plan=plan._asdict())
        elif not run.record["trained"]:
            logger.info("Resuming from the last checkpoint in %s.", run.checkpoints)
        print(shlex.join(plan.command), flush=True)
        if not run.record["trained"]:
            run_fairseq(run, plan, request)
            run.update(trained=True)

        with whole_folder(out) as draft:
            _export(run, draft, request.compact)
            kept_start = finish_fine_tuning(request, run, subsets["valid"], draft)
            calibrate(draft, subsets["valid"], request)
            scores = evaluate(draft, subsets, request)
            shutil.copyfile(run.curve, draft / CURVE)
            card = card_lines(
                read_config(draft),
                subsets,
                scores,
                [command, plan.command],
                folds or {},
                request.given_mentions,
                {request.preparation.seed: scores} | other_seeds if other_seeds else {},
                kept_start,
            )
            write_lines(draft / "README.md", card)
    logger.info("The model is in %s. %s is needed only to resume.", out, run.folder)
    return scores


def check_input(request: Request, subsets: Subsets, schemes: Sequence[str]) -> None:
    if choose_device(request.device).type != "cpu" and (request.processes or 1) > 1:
        raise InputError("--processes is for a CPU. Add --device cpu, or use torchrun for GPUs.")
    if fairseq_compat.is_one_of_torchrun():
        raise InputError(
            "train has its own --processes. Give torchrun the fairseq-train line it prints."
        )
    request.preparation.check_schemes(schemes)
    for name, documents in subsets.items():
        annotated = {document.scheme for document in documents if document.entities}
        for document in documents:
            check_size(document)
            if document.scheme not in annotated:
                raise InputError(
                    f"{document.place()}: no document of this --{name} corpus has an entity. "
                    "Check that it holds coreference annotation."
                )


def _prepare(
    request: Request, subsets: Subsets, schemes: Sequence[str], run: RunFolder
) -> PreparedData:
    choices = request.preparation
    if not request.architecture().reads_windows:
        return prepare(run.data, subsets, schemes, choices)
    from fairseq_coref.plugin.tex2kor.network import check_window_lengths

    start = Path(request.init) if request.init else None
    like = Encoding.load(start, read_config(start).settings) if start else None
    choices = replace(choices, sentences=choices.sentences or TEX2KOR_SENTENCES)
    data = prepare(run.data, subsets, schemes, choices, like)
    for name in subsets:
        check_window_lengths(data.subset(name))
    return data


def _export(run: RunFolder, folder: Path, compact: bool) -> None:
    best = run.checkpoints / "checkpoint_best.pt"
    if not best.is_file():
        raise InputError(f"{best}: missing. Did a flag after -- turn validation or saving off?")
    export_checkpoints([best], folder, compact, run.data)
